"""The envelope that a profile names."""

from importlib import import_module
from typing import Protocol, cast

from toolschema.targets.envelopes.choice import ToolChoice
from toolschema.targets.envelopes.shapes import RawCall, Result, Sent
from toolschema.targets.profile import Profile
from toolschema.values import Json


class Envelope(Protocol):
    """What each vendor's module provides."""

    def tools(self, sent: list[Sent]) -> Json: ...

    def request(self, tools: Json, choice: ToolChoice) -> dict[str, Json]: ...

    def calls(self, response: Json) -> list[RawCall]: ...

    def results(self, results: list[Result]) -> list[dict[str, Json]]: ...


def envelope_of(profile: Profile) -> Envelope:
    module = import_module(f"{__package__}.{profile.envelope.replace('-', '_')}")
    return cast(Envelope, module)
