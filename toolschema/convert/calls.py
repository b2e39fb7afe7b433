"""One tool's calls: checked against the source, and taken to and from the form that is sent."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from toolschema.convert.codecs import Members, Undecodable, all_traits, plain_copy
from toolschema.convert.root import LoweredSchema
from toolschema.errors import Error
from toolschema.schema.integers import with_integers
from toolschema.schema.model import Schema
from toolschema.schema.patterns import SlowPattern
from toolschema.schema.validate import Mismatch, Validator
from toolschema.values import Json
from toolschema.wording import shown

_MOST_COMPLAINTS = 5


@dataclass(frozen=True, slots=True)
class Call:
    """`id` is the vendor's, where it gives one."""

    name: str
    arguments: dict[str, Any]
    id: str | int | None = None


class InvalidCall(Error):
    """A call that cannot be carried out. Its text is written for the model, to try again.

    `name`, `arguments` and `id` are as they came.
    """

    def __init__(
        self, message: str, name: str = "", arguments: Any = None, id: str | int | None = None
    ) -> None:
        super().__init__(message, name, arguments, id)
        self.message = message
        self.name = name
        self.arguments = arguments
        self.id = id

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Route:
    """The way between one tool's source and what the model was sent."""

    name: str
    sent_as: str
    schema: Schema
    sent: LoweredSchema

    def decode(self, arguments: object, id: str | int | None) -> Call:
        return Call(self.name, self._attempt(self._decoded, self.sent_as, arguments, id), id)

    def encode(self, arguments: object, id: str | int | None) -> Call:
        return Call(self.sent_as, self._attempt(self._encoded, self.name, arguments, id), id)

    def _decoded(self, arguments: Json) -> Json:
        decoded = with_integers(self.sent.codec.decode(arguments), self.schema)
        if mismatches := self.schema.validator.mismatches(self.schema.root, decoded):
            raise Undecodable(*self._as_sent(mismatches, arguments))
        return decoded

    def _encoded(self, arguments: Json) -> Json:
        if mismatches := self.schema.validator.mismatches(self.schema.root, arguments):
            raise Undecodable(*mismatches)
        return self.sent.codec.encode(arguments)

    def _as_sent(self, mismatches: list[Mismatch], arguments: Json) -> list[Mismatch]:
        """The model knows only the schema that it was sent, so speak of its names and shapes.

        That schema asks more than decoding does, so it is heard only on arguments that are wrong.
        """
        if "reshapes" not in all_traits(self.sent.codec):
            return mismatches
        misshapen = self._sent_validator.mismatches(self.sent.root, arguments)
        said: list[Mismatch] = []
        for path, complaint in mismatches:
            head = tuple(map(self._sent_name, path[:1]))
            instead = [found for found in misshapen if found.path[:1] == head]
            said += instead or [Mismatch((*head, *path[1:]), complaint)]
        return list(dict.fromkeys(said))

    @cached_property
    def _sent_validator(self) -> Validator:
        return Validator(self.sent.root, self.sent.definitions)

    def _sent_name(self, argument: str | int) -> str | int:
        """Only top-level arguments are ever renamed."""
        members = self.sent.codec.members if isinstance(self.sent.codec, Members) else {}
        return members[argument].sent_as if argument in members else argument

    def _attempt(
        self, step: Callable[[Json], Json], name: str, arguments: object, id: str | int | None
    ) -> Json:
        try:
            return step(_object(arguments))
        except Undecodable as error:
            causes = [found.sentence("the arguments") for found in error.mismatches]
        except SlowPattern as error:
            causes = [str(error)]
        except RecursionError:
            causes = ["they are nested too deeply to check"]
        if len(causes) > _MOST_COMPLAINTS:
            causes[_MOST_COMPLAINTS:] = ["and more"]
        message = f"Invalid arguments for `{name}`: {'; '.join(causes)}."
        raise InvalidCall(message, name, arguments, id)


def _object(arguments: object) -> Json:
    """Vendors send an object or its JSON text, and for no arguments perhaps nothing at all."""
    is_text = isinstance(arguments, str)
    if arguments is None or (is_text and str(arguments).strip() in ("", "null")):
        return {}
    value = plain_copy(arguments, is_text)
    if not isinstance(value, dict):
        raise Undecodable(Mismatch((), f"must be a JSON object, not {shown(value)}"))
    return value
