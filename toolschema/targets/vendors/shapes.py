"""What goes into an envelope and what comes out of one, whoever the vendor is."""

import json
from collections.abc import Mapping
from typing import NamedTuple, Self

from toolschema.errors import InputError, UsageError
from toolschema.targets.target import Target
from toolschema.values import Json, compact

RESPONSE = "<response>"
MALFORMED = "That was not a well-formed tool call. Try again, with arguments that fit the schema."
CUT_OFF = "This call was cut off at the output limit. Try again, with shorter arguments."


class ConvertedTool(NamedTuple):
    """A converted tool. In `fields`, `examples` and `returns` have their names from the spec."""

    name: str
    description: str | None
    parameters: Json  # None, to leave the schema out
    form: Target
    fields: dict[str, Json]

    def head(self) -> dict[str, Json]:
        """The name and, if there is one, the description."""
        if self.description is None:
            return {"name": self.name}
        return {"name": self.name, "description": self.description}

    def strictness(self) -> dict[str, Json]:
        """Some models refuse the field itself, so it is sent only to turn strict on."""
        return {"strict": True} if self.form.strict else {}


class RawCall(NamedTuple):
    """A call as it came. `failure` is set where the vendor itself says that it went wrong."""

    name: str
    arguments: Json
    id: str | int | None = None
    failure: str = ""

    @classmethod
    def of(cls, holder: Json, arguments: str, id: Json, is_cut_off: bool = False) -> Self:
        """What is left of a call that was cut off may well fit its schema."""
        name = str(member(holder, "name") or "")
        return cls(name, member(holder, arguments), id, CUT_OFF if is_cut_off else "")


class Result(NamedTuple):
    name: str
    id: str | int | None
    output: Json
    is_error: bool
    is_known: bool  # whether there is such a tool

    @property
    def text(self) -> str:
        return self.output if isinstance(self.output, str) else compact(self.output)

    @property
    def marked_text(self) -> str:
        """For a vendor whose results have no error flag."""
        return f"Error: {self.text}" if self.is_error else self.text


def output_data(output: object, tool: str) -> Json:
    """What a tool returned, as JSON data. NaN and the infinities become strings."""
    # It knows the dataclasses, models and dates that tools return.
    from pydantic_core import to_json

    try:
        return json.loads(to_json(output, serialize_unknown=True), parse_constant=str)
    except ValueError as error:
        raise UsageError(f"the output of `{tool}` cannot be written as JSON: {error}") from error


def plain(response: object) -> Json:
    """An SDK's object as data, under the field names of the wire."""
    dump = getattr(response, "model_dump", None)
    return dump(by_alias=True, warnings=False) if dump else response


def member(holder: Json, *names: str) -> Json:
    """The value under the first of `names` that has one. A response may hold anything."""
    if not isinstance(holder, Mapping):
        return None
    return next((holder[name] for name in names if holder.get(name) is not None), None)


def entries(value: Json) -> list[Json]:
    """The items of what should be a list."""
    return [plain(item) for item in value] if isinstance(value, list | tuple) else []


def not_a_response(vendor: str, key: str) -> InputError:
    """Finding no calls in what cannot be read must not pass for a turn without calls."""
    return InputError(f"this is not a whole response from {vendor}: it has no `{key}`", RESPONSE)
