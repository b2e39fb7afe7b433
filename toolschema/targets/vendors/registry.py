"""Finding the vendor's module for a target, and handing it a response or a stream."""

from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from typing import Protocol, cast

from toolschema.errors import InputError, UsageError
from toolschema.targets.target import Target
from toolschema.targets.vendors import (
    anthropic,
    bedrock,
    gemini,
    gemini_interactions,
    openai_chat,
    openai_responses,
)
from toolschema.targets.vendors.shapes import (
    RESPONSE,
    ConvertedTool,
    RawCall,
    Result,
    entries,
    member,
    plain,
)
from toolschema.targets.vendors.streams import split_streams
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

# What a profile's `envelope` may be. Each is the name of a module here.
ENVELOPES = (
    *("openai-chat", "openai-responses", "openai-realtime", "anthropic", "bedrock"),
    *("gemini", "gemini-interactions", "ollama", "mcp", "mcp-2026-07-28"),
)
# The others' responses read as one of these does.
_RESPONSE_FORMATS = (openai_chat, openai_responses, anthropic, gemini, gemini_interactions, bedrock)


class VendorAdapter(Protocol):
    """What each vendor's module provides.

    Where the vendor has the feature, it also has `tool_search(built_ins)`, which picks the entry
    that loads deferred tools, `HAS_NAMESPACES`, and the `LAST_EVENT` of a stream that stays open.
    """

    def tools(self, converted: list[ConvertedTool]) -> Json:
        """Write the list of tools."""

    def request(self, tools: Json, choice: ToolChoice) -> dict[str, Json]:
        """Write the tool fields of a request. Raises `UsageError` for a form that it lacks."""

    def calls(self, response: Json) -> list[RawCall]:
        """Find the calls in a response with one choice. Raises `InputError` if it is none."""

    def results(self, results: list[Result]) -> list[dict[str, Json]]:
        """Write the messages that answer one turn's calls."""

    def assemble(self, events: list[Json]) -> dict[str, Json]:
        """Join a stream's events into a whole response."""


def adapter_for(target: Target) -> VendorAdapter:
    """Give the module that speaks a target's format."""
    return _adapter(target.envelope)


def _adapter(envelope: str) -> VendorAdapter:
    return cast(VendorAdapter, import_module(f"{__package__}.{envelope.replace('-', '_')}"))


def top_level_keys() -> set[str]:
    """Give every key that some vendor's list of tools, or the tool fields of its request, has."""
    keys: set[str] = set()
    for adapter in map(_adapter, ENVELOPES):
        tools = adapter.tools([])
        keys.update(tools if isinstance(tools, dict) else ())
        for parallel in (True, False):
            with suppress(UsageError):  # this vendor has no such request
                keys.update(adapter.request(tools, ToolChoice("auto", None, parallel)))
    return keys


def has_namespaces(target: Target) -> bool:
    return hasattr(adapter_for(target), "HAS_NAMESPACES")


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
