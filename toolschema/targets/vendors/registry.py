"""Finding the vendor's module for a target."""

from contextlib import suppress
from importlib import import_module
from typing import Protocol, cast

from toolschema.errors import UsageError
from toolschema.targets.target import Target
from toolschema.targets.vendors.shapes import ConvertedTool, RawCall, Result
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

# What a profile's `envelope` may be. Each is the name of a module here.
ENVELOPES = (
    *("openai-chat", "openai-responses", "openai-realtime", "anthropic", "bedrock"),
    *("gemini", "gemini-interactions", "ollama", "mcp", "mcp-2026-07-28"),
)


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
    """Whether the target's format can group tools in namespaces."""
    return hasattr(adapter_for(target), "HAS_NAMESPACES")
