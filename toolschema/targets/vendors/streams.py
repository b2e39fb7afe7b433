"""What the vendors' stream assemblers share."""

from collections.abc import Container, Iterable, Mapping
from contextlib import suppress

from toolschema.errors import InputError
from toolschema.files.limits import ParseError
from toolschema.files.parse.json_values import parse_json
from toolschema.targets.vendors.access import RESPONSE, entries, member
from toolschema.targets.vendors.shapes import RawCall
from toolschema.targets.vendors.stop_reasons import explanation
from toolschema.values import Json

_INVALID_JSON = "INVALID_JSON"
_FIRST_EVENTS = ("message_start", "response.created", "interaction.created")


def split_streams(events: list[Json]) -> list[list[Json]]:
    """Split events where another response starts, as in a log or after a retry.

    Joined into one, the end of a later response would vouch for the calls of a dropped one.
    """
    streams: list[list[Json]] = []
    has_started = False  # a session's own events may come before the first response
    for event in events:
        is_first = member(event, "type", "event_type") in _FIRST_EVENTS
        is_first = is_first or member(event, "messageStart") is not None
        if not streams or (is_first and has_started) or _is_another_response(event, streams[-1]):
            streams.append([])
        streams[-1].append(event)
        has_started = has_started or is_first
    return streams


def _is_another_response(chunk: Json, earlier: list[Json]) -> bool:
    """Whether a chunk starts another response, in a format that has no first event."""
    if member(earlier[-1], "done") is True:  # Ollama
        return True
    id, last_id = (member(each, "responseId", "id") for each in (chunk, earlier[-1]))
    if not id or not last_id or id == last_id:
        return False
    if member(chunk, "candidates"):  # Gemini
        return True
    # Some Chat Completions servers give each chunk an id of its own.
    had_one_id = len(earlier) > 1 and member(earlier[-2], "id") == last_id
    deltas = (member(choice, "delta") for choice in entries(member(chunk, "choices")))
    return had_one_id and any(member(delta, "role") for delta in deltas)


def merge_deltas(deltas: Iterable[Json], set_once: Container[str] = ()) -> dict[str, Json]:
    """Merge the pieces of one object: join its strings and lists, and merge its objects in turn.

    A key in `set_once` keeps its first value, since some servers repeat it in every piece.
    """
    pieces: dict[str, list[Json]] = {}
    for delta in deltas:
        if isinstance(delta, Mapping):
            for key, value in delta.items():
                if value is not None:
                    pieces.setdefault(key, []).append(value)
    return {
        key: next(filter(None, values), values[0]) if key in set_once else _join(values, set_once)
        for key, values in pieces.items()
    }


def _join(values: list[Json], set_once: Container[str]) -> Json:
    for kind in (str, bytes):
        if all(isinstance(value, kind) for value in values):
            return kind().join(values)
    if all(isinstance(value, list) for value in values):
        return [item for value in values for item in value]
    if all(isinstance(value, Mapping) for value in values):
        return merge_deltas(values, set_once)
    return values[-1]


def latest_fields(events: Iterable[Json], without: Container[str] = ()) -> dict[str, Json]:
    """Give the last value of each key in these events, such as the model and the usage."""
    return {
        key: value
        for event in events
        if isinstance(event, Mapping)
        for key, value in event.items()
        if value is not None and key not in without
    }


def index_of(holder: Json, key: str = "index") -> int | None:
    index = member(holder, key)
    return index if isinstance(index, int) else None


def parse_arguments(text: Json) -> Json:
    """Parse streamed arguments, for a vendor whose whole responses hold them as an object.

    Text that is not one faithful JSON object is wrapped in an object, since the vendor takes
    nothing else back in the history. `unwrapped_call` undoes that, and decoding names the fault.
    """
    with suppress(ParseError, ValueError):  # also for no value, or several
        [value] = parse_json(str(text))
        if isinstance(value, dict):
            return value
    return {_INVALID_JSON: text}


def unwrapped_call(holder: Json, arguments_key: str, id_key: str) -> RawCall:
    """Read a call, with any text that `parse_arguments` wrapped in place of its wrapper."""
    call = RawCall.of(holder, arguments_key, member(holder, id_key), needs_id=True)
    if isinstance(call.arguments, dict) and call.arguments.keys() == {_INVALID_JSON}:
        return call._replace(arguments=call.arguments[_INVALID_JSON])
    return call


def require_stream(events: list[Json], is_recognised: bool, vendor: str) -> None:
    """Refuse events of which none is the vendor's. They must not pass for a turn without calls."""
    if is_recognised or not events:
        return
    if words := explanation(member(events[-1], "error")):
        raise InputError(f"the stream holds only an error: {words}", RESPONSE)
    raise InputError(f"these are not the events of a stream from {vendor}", RESPONSE)
