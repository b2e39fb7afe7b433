"""Assembling a Gemini stream. Vertex AI can send a call's arguments in pieces, each with a path."""

import re
from itertools import groupby

from toolschema.files.limits import MAX_DEPTH
from toolschema.targets.vendors.access import entries, mapping, member
from toolschema.targets.vendors.stop_reasons import final_reason
from toolschema.targets.vendors.streams import index_of, latest_fields, merge_deltas, require_stream
from toolschema.values import Json, KeyPath

_CALL = ("functionCall", "function_call")
_PIECES = ("partialArgs", "partial_args")
_CONTINUES = ("willContinue", "will_continue")
_FINISH_REASON = ("finishReason", "finish_reason")
_STRING = ("stringValue", "string_value")
_OTHER_VALUES = ("numberValue", "number_value", "boolValue", "bool_value")
# As `to_dict()` of a proto gives them. The two back ends number the later ones differently.
_NUMBERED_REASONS = {0: None, 1: "STOP", 2: "MAX_TOKENS", 3: "SAFETY", 4: "RECITATION"}
# One step of a JSONPath: [0], .name, ['name'] or ["name"].
_STEP = r"""\[(\d{1,9})\]|\.([^.\[]+)|\['([^'\\]*)'\]|\["([^"\\]*)"\]"""


def finish_reason(candidate: Json) -> str | None:
    """Give a candidate's finish reason by name, or None if it has none."""
    reason = member(candidate, *_FINISH_REASON)
    if isinstance(reason, int):
        message = str(member(candidate, "finishMessage", "finish_message"))
        if message.startswith("Malformed function call"):
            return "MALFORMED_FUNCTION_CALL"
        return _NUMBERED_REASONS.get(reason, str(reason))
    name = getattr(reason, "value", reason)  # the SDK has an enum
    return None if name in (None, "", "FINISH_REASON_UNSPECIFIED") else str(name)


def is_partial(function_call: Json) -> bool:
    """Whether this is only a piece of a call."""
    return bool(member(function_call, *_CONTINUES) or member(function_call, *_PIECES))


def assemble(events: list[Json]) -> dict[str, Json]:
    known = ("candidates", "promptFeedback", "prompt_feedback")
    require_stream(events, any(member(event, *known) is not None for event in events), "Gemini")
    candidates: dict[int, list[Json]] = {} if events else {0: []}
    for event in events:
        for piece in entries(member(event, "candidates")):
            candidates.setdefault(index_of(piece) or 0, []).append(piece)
    return {
        **latest_fields(events, without=("sdkHttpResponse", "sdk_http_response")),
        "candidates": [_candidate(candidates[index]) for index in sorted(candidates)],
    }


def _candidate(pieces: list[Json]) -> dict[str, Json]:
    parts, reasons = [], []
    for piece in pieces:
        its_parts = [mapping(part) for part in entries(member(member(piece, "content"), "parts"))]
        parts += its_parts
        has_call = any(member(part, *_CALL) is not None for part in its_parts)
        reasons.append((finish_reason(piece), has_call))
    return {
        **latest_fields(pieces, without=_FINISH_REASON),
        "content": {"role": "model", "parts": _join_text(_join_calls(parts))},
        "finishReason": final_reason(reasons),
    }


def _join_text(parts: list[dict[str, Json]]) -> list[dict[str, Json]]:
    """Join each run of plain text. A part with more, such as a signature, must go back as it is."""
    joined: list[dict[str, Json]] = []
    for is_text, run in groupby(parts, key=lambda part: latest_fields([part]).keys() == {"text"}):
        adjacent = list(run)
        joined += [merge_deltas(adjacent)] if is_text else adjacent
    return joined


def _join_calls(parts: list[dict[str, Json]]) -> list[dict[str, Json]]:
    """Replace the parts of each call that came in pieces with one part."""
    groups: list[list[dict[str, Json]]] = []
    unfinished: list[dict[str, Json]] = []
    for part in parts:
        call = member(part, *_CALL)
        if call is None:
            groups.append([part])
            continue
        if not unfinished or _is_another_call(call, member(unfinished[0], *_CALL)):
            unfinished = []
            groups.append(unfinished)
        unfinished.append(part)
        if not member(call, *_CONTINUES):
            unfinished = []
    return [
        _whole_call(group) if is_partial(member(group[0], *_CALL)) else group[0] for group in groups
    ]


def _is_another_call(call: Json, first: Json) -> bool:
    """Whether a piece names another call than the unfinished one. It may repeat the same name."""
    return any(
        member(call, key) and member(first, key) and call[key] != first[key]
        for key in ("name", "id")
    )


def _whole_call(parts: list[dict[str, Json]]) -> dict[str, Json]:
    """Give one part for a call's pieces. It stays marked as partial if any of it is missing."""
    calls = [member(part, *_CALL) for part in parts]
    whole = latest_fields(calls, without=(*_PIECES, *_CONTINUES))
    pieces = [piece for call in calls for piece in entries(member(call, *_PIECES))]
    try:
        whole["args"] = mapping(whole.get("args")) | _arguments(pieces)
    except ValueError:
        whole["willContinue"] = True
    if member(calls[-1], *_CONTINUES):
        whole["willContinue"] = True
    return latest_fields(parts, without=_CALL) | {"functionCall": whole}


def _arguments(pieces: list[Json]) -> dict[str, Json]:
    """Build the arguments from their pieces. Raises `ValueError` if these do not fit together."""
    values: dict[str, list[Json]] = {}
    for piece in pieces:
        path = str(member(piece, "jsonPath", "json_path"))
        values.setdefault(path, []).append(piece)
    arguments: dict[str, Json] = {}
    for path, its_pieces in values.items():
        texts = [str(text) for piece in its_pieces if (text := member(piece, *_STRING)) is not None]
        # A piece with no value is a null, which the SDK does not tell from an absent `nullValue`.
        value = "".join(texts) if texts else member(its_pieces[-1], *_OTHER_VALUES)
        _put(arguments, _steps(path), value)
    return arguments


def _steps(path: str) -> KeyPath:
    matches = list(re.finditer(_STEP, path))
    if not 0 < len(matches) <= MAX_DEPTH or path != "$" + "".join(match[0] for match in matches):
        raise ValueError(f"not a path to one value: {path}")
    return tuple(int(match[1]) if match[1] else match[match.lastindex or 0] for match in matches)


def _put(holder: Json, path: KeyPath, value: Json) -> None:
    """Set the value at `path`, making the lists and objects on the way."""
    for position, step in enumerate(path, 1):
        new = value
        if position < len(path):
            new = [] if isinstance(path[position], int) else {}
        if isinstance(step, str) and isinstance(holder, dict):
            holder = holder.setdefault(step, new)
        elif isinstance(step, int) and isinstance(holder, list) and step <= len(holder):
            if step == len(holder):
                holder.append(new)
            holder = holder[step]
        else:
            raise ValueError(f"no place for {path}")
