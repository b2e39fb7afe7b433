"""Assembling a Chat Completions stream, from OpenAI or from a server that imitates it loosely."""

from toolschema.targets.vendors.access import entries, mapping, member
from toolschema.targets.vendors.stop_reasons import final_reason, is_json_object
from toolschema.targets.vendors.streams import index_of, latest_fields, merge_deltas, require_stream
from toolschema.values import Json, compact

_SET_ONCE = ("role", "id", "type", "name", "channel", "extra_content")
_NO_ID = (None, "", "null")  # the last is the default in Mistral's SDK


def assemble(events: list[Json]) -> dict[str, Json]:
    # OpenAI's `stream()` helper and Mistral's SDK wrap each chunk in an event.
    chunks = [member(event, "chunk", "data") or event for event in events]
    error = latest_fields(chunks).get("error")
    if member(error, "code") == "tool_use_failed":
        return {"error": error}
    chunks = [chunk for chunk in chunks if isinstance(member(chunk, "choices"), list)]
    choices: dict[int, list[Json]] = {0: []}
    for chunk in chunks:
        for piece in entries(chunk["choices"]):
            choices.setdefault(index_of(piece) or 0, []).append(piece)
    keys = latest_fields(choices[0]).keys()
    is_whole_response = "message" in keys and "delta" not in keys
    require_stream(events, bool(chunks) and not is_whole_response, "Chat Completions")
    return {
        **latest_fields([*chunks, {"error": error}]),
        "object": "chat.completion",
        "choices": [_choice(index, choices[index], error) for index in sorted(choices)],
    }


def _choice(index: int, pieces: list[Json], error: Json) -> dict[str, Json]:
    deltas = [mapping(member(piece, "delta")) for piece in pieces]
    calls = _CallAssembler()
    reason = final_reason(
        (member(piece, "finish_reason"), bool(member(delta, "tool_calls", "function_call")))
        for piece, delta in zip(pieces, deltas, strict=True)
    )
    for delta in deltas:
        for entry in entries(delta.pop("tool_calls", None)):
            calls.add(mapping(entry))
    if any(isinstance(delta.get("content"), list) for delta in deltas):
        deltas = [_with_content_parts(delta) for delta in deltas]
    message = {"role": "assistant", "content": None, **merge_deltas(deltas, _SET_ONCE)}
    if calls.calls:
        message["tool_calls"] = [call.whole() for call in calls.calls]
    return {
        **latest_fields(pieces, without=("delta", "logprobs")),
        **merge_deltas({"logprobs": member(piece, "logprobs")} for piece in pieces),
        "index": index,
        "message": message,
        "finish_reason": "error" if error else reason,
    }


def _with_content_parts(delta: dict[str, Json]) -> dict[str, Json]:
    """Give a delta's text as a list of parts. Mistral sends thinking so, then plain text."""
    text = delta.get("content")
    if not isinstance(text, str):
        return delta
    return delta | {"content": [{"type": "text", "text": text}] if text else []}


class _StreamedCall:
    """The pieces of one call so far."""

    def __init__(self) -> None:
        self.id: str | None = None
        self.name: Json = None
        self._entries: list[dict[str, Json]] = []
        self._arguments: list[str] = []

    def add(self, entry: dict[str, Json], id: str | None, name: Json, text: str) -> None:
        self.id, self.name = self.id or id, self.name or name
        self._entries.append(entry)
        if self._arguments == ["{}"] and text.lstrip().startswith("{"):
            self._arguments.clear()  # it was a placeholder
        if text:
            self._arguments.append(text)

    def is_followed_by(self, name: Json, text: str) -> bool:
        """Whether a piece starts another call, where neither an id nor an index says so."""
        if not name or not self.name:
            return False
        if name != self.name:
            return True
        return not self.id and text.startswith("{") and is_json_object("".join(self._arguments))

    def whole(self) -> dict[str, Json]:
        call = {"type": "function", **merge_deltas(self._entries, _SET_ONCE), "id": self.id or ""}
        call.pop("index", None)
        if "custom" not in call:
            call["function"] = {"name": self.name or "", "arguments": "".join(self._arguments)}
        return call


class _CallAssembler:
    """Sorts `tool_calls` entries into calls.

    OpenAI numbers the calls with `index`. Other servers leave it out, send 0 for every call, start
    at 1, leave the id out, or repeat the id and name in every piece.
    """

    def __init__(self) -> None:
        self.calls: list[_StreamedCall] = []
        self._latest: dict[int | None, _StreamedCall] = {}  # by index; under None, of any index
        self._by_id: dict[tuple[int | None, str], _StreamedCall] = {}

    def add(self, entry: dict[str, Json]) -> None:
        index, function = index_of(entry), entry.pop("function", None)
        id = None if entry.get("id") in _NO_ID else str(entry["id"])
        name, arguments = member(function, "name"), member(function, "arguments")
        text = arguments if isinstance(arguments, str) else ""
        if isinstance(arguments, dict | list):
            text = compact(arguments)
        call = self._latest.get(index)
        if id and call and call.id:
            call = self._by_id.get((index, id), call if call.id == id else None)
        if call is None or call.is_followed_by(name, text):
            call = _StreamedCall()
            self.calls.append(call)
        call.add(entry, id, name, text)
        self._latest[index] = self._latest[None] = call
        if id:
            self._by_id[index, id] = call
