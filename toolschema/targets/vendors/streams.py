"""What the vendors' stream assemblers share."""

import json
from collections.abc import Container, Iterable, Mapping

from toolschema.errors import InputError
from toolschema.targets.vendors.shapes import RESPONSE, member
from toolschema.targets.vendors.stop_reasons import explanation
from toolschema.values import Json

_INVALID_JSON = "INVALID_JSON"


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
    nothing else back in the history. `unwrap_arguments` undoes that, and decoding names the fault.
    """
    try:
        value = json.loads(text, object_pairs_hook=_unique_keys)
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        value = None
    return value if isinstance(value, dict) else {_INVALID_JSON: text}


def unwrap_arguments(arguments: Json) -> Json:
    """Give the text that `parse_arguments` wrapped, or else the arguments as they are."""
    if isinstance(arguments, dict) and arguments.keys() == {_INVALID_JSON}:
        return arguments[_INVALID_JSON]
    return arguments


def _unique_keys(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError("a key is given twice")
    return members


def require_stream(events: list[Json], is_recognised: bool, vendor: str) -> None:
    """Refuse events of which none is the vendor's. They must not pass for a turn without calls."""
    if is_recognised or not events:
        return
    if words := explanation(member(events[-1], "error")):
        raise InputError(f"the stream holds only an error: {words}", RESPONSE)
    raise InputError(f"these are not the events of a stream from {vendor}", RESPONSE)
