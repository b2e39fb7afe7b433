"""The envelope that a profile names."""

from contextlib import suppress
from importlib import import_module
from typing import Protocol, cast

from toolschema.errors import InputError
from toolschema.targets.envelopes.choice import ToolChoice
from toolschema.targets.envelopes.shapes import RESPONSE, RawCall, Result, Sent, plain
from toolschema.targets.profile import Profile
from toolschema.values import Json

# Ollama's messages read as those of Chat Completions.
_VENDORS = {
    "openai-chat": "Chat Completions",
    "openai-responses": "the Responses API",
    "anthropic": "Anthropic",
    "gemini": "Gemini",
    "bedrock": "Bedrock",
}


class Envelope(Protocol):
    """What each vendor's module provides."""

    def tools(self, sent: list[Sent]) -> Json: ...

    def request(self, tools: Json, choice: ToolChoice) -> dict[str, Json]: ...

    def calls(self, response: Json) -> list[RawCall]: ...

    def results(self, results: list[Result]) -> list[dict[str, Json]]: ...


def envelope_of(profile: Profile) -> Envelope:
    return _named(profile.envelope)


def calls_in(response: object, profile: Profile) -> list[RawCall]:
    """Vendors' messages look alike, and another's calls must not pass for a turn without any."""
    data = plain(response)
    if found := envelope_of(profile).calls(data):
        return found
    for name, vendor in _VENDORS.items():
        with suppress(InputError):
            found = _named(name).calls(data)
        if found:
            cause = f"this has calls from {vendor}, but the tools were converted for {profile.name}"
            raise InputError(cause, RESPONSE)
    return []


def _named(name: str) -> Envelope:
    return cast(Envelope, import_module(f"{__package__}.{name.replace('-', '_')}"))
