"""The envelope that a profile names."""

from contextlib import suppress
from importlib import import_module
from typing import Protocol, cast

from toolschema.errors import InputError
from toolschema.targets.target import Target
from toolschema.targets.vendors.shapes import RESPONSE, ConvertedTool, RawCall, Result, plain
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

# Ollama's messages read as those of Chat Completions.
_VENDORS = {
    "openai-chat": "Chat Completions",
    "openai-responses": "the Responses API",
    "anthropic": "Anthropic",
    "gemini": "Gemini",
    "bedrock": "Bedrock",
}


class VendorAdapter(Protocol):
    """What each vendor's module provides."""

    def tools(self, sent: list[ConvertedTool]) -> Json: ...

    def request(self, tools: Json, choice: ToolChoice) -> dict[str, Json]: ...

    def calls(self, response: Json) -> list[RawCall]: ...

    def results(self, results: list[Result]) -> list[dict[str, Json]]: ...


def adapter_for(target: Target) -> VendorAdapter:
    return _named(target.envelope)


def calls_in(response: object, target: Target) -> list[RawCall]:
    """Vendors' messages look alike, and another's calls must not pass for a turn without any."""
    data = plain(response)
    if found := adapter_for(target).calls(data):
        return found
    for name, vendor in _VENDORS.items():
        with suppress(InputError):
            found = _named(name).calls(data)
        if found:
            cause = f"this has calls from {vendor}, but the tools were converted for {target.name}"
            raise InputError(cause, RESPONSE)
    return []


def _named(name: str) -> VendorAdapter:
    return cast(VendorAdapter, import_module(f"{__package__}.{name.replace('-', '_')}"))
