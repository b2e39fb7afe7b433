"""Reading a response or a stream through the module of the target's vendor."""

from collections.abc import Iterable
from contextlib import suppress

from toolschema.errors import InputError
from toolschema.targets.target import Target
from toolschema.targets.vendors import (
    anthropic,
    bedrock,
    gemini,
    gemini_interactions,
    openai_chat,
    openai_responses,
)
from toolschema.targets.vendors.access import RESPONSE, entries, member, plain
from toolschema.targets.vendors.registry import adapter_for
from toolschema.targets.vendors.shapes import RawCall
from toolschema.targets.vendors.streams import split_streams
from toolschema.values import Json

# Every other format's responses look like those of one of these.
_RESPONSE_FORMATS = (openai_chat, openai_responses, anthropic, gemini, gemini_interactions, bedrock)


def assemble(events: Iterable[object], target: Target) -> dict[str, Json]:
    """Read a stream of SDK objects or dicts, and join its events into a whole response."""
    adapter = adapter_for(target)
    last_event = getattr(adapter, "LAST_EVENT", None)
    data = []
    for event in events:
        # As JSON and without nulls, so that the turn can be logged, or sent back as it is.
        data.append(plain(event, mode="json", exclude_none=True))
        if last_event and member(data[-1], "type") == last_event:
            return adapter.assemble(data)
    if (count := len(split_streams(data))) > 1:
        cause = f"these are the events of {count} responses; assemble one at a time"
        raise InputError(cause, RESPONSE)
    return adapter.assemble(data)


def choices_in(response: object) -> list[Json]:
    """Split a response with several choices or candidates into one response for each."""
    data = plain(response)
    for key in ("choices", "candidates"):
        if len(choices := entries(member(data, key))) > 1:
            return [{**data, key: [choice]} for choice in choices]
    return [data]


def calls_in(response: object, target: Target) -> list[RawCall]:
    """Find the calls in a response. Raises `InputError` unless it is one turn from this vendor."""
    choices, adapter = choices_in(response), adapter_for(target)
    turns = [calls for choice in choices if (calls := adapter.calls(choice))]
    if len(turns) > 1:
        cause = f"{len(turns)} choices have calls, and only one should run; pass one of `choices()`"
        raise InputError(cause, RESPONSE)
    if turns:
        return turns[0]
    # Vendors' messages look alike, and another's calls must not pass for a turn without any.
    for other in _RESPONSE_FORMATS:
        found = []
        with suppress(InputError):
            found = other.calls(choices[0])
        if found:
            cause = f"this has calls from {other.VENDOR}, but the tools were converted for "
            raise InputError(cause + target.name, RESPONSE)
    return []
