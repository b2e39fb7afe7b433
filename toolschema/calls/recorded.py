"""Reading a recorded stream."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from toolschema.errors import InputError
from toolschema.values import Json

# A server-sent event's fields other than `data`, and its comments.
_OTHER_FIELDS = ("event:", "id:", "retry:", ":")
_EVENT_STARTS = ("data: {", "data:{", "data: [DONE]", "data:[DONE]")


def read_stream(text: str, file: str) -> list[Json]:
    """Give the events in server-sent events, JSON Lines or a JSON array.

    A last event that is cut short is dropped, as it is when a connection fails.
    Raises `InputError` for any other that is not JSON.
    """
    with suppress(ValueError, RecursionError):
        whole = json.loads(text)
        return whole if isinstance(whole, list) else [whole]
    events: list[Json] = []
    payloads = list(_payloads(re.split(r"\r\n|\r|\n", text)))
    for position, (line, payload) in enumerate(payloads, 1):
        if payload.strip() in ("", "[DONE]"):
            continue
        try:
            events.append(json.loads(payload))
        except (ValueError, RecursionError):
            if position < len(payloads) or not events:
                cause = "this is neither a server-sent event that holds JSON, nor a line of JSON"
                raise InputError(cause, file, line) from None
    if not events:
        raise InputError("the stream has no events", file)
    return events


def _payloads(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Yield the text of each event, with the line that it starts on."""
    start, data = 0, list[str]()
    for number, line in enumerate([*lines, ""], 1):
        is_data = line.startswith("data:")
        # An event's data may span lines, but logs often lose the blank line between two events.
        if data and (not is_data or (data[-1].endswith("}") and line.startswith(_EVENT_STARTS))):
            yield start, "\n".join(data)
            data = []
        if is_data:
            start = start if data else number
            data.append(line.removeprefix("data:").rstrip())
        elif line.strip() and not line.startswith(_OTHER_FIELDS):
            yield number, line
