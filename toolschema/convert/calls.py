"""One tool's calls: checked against the source, and taken to and from the form that is sent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from toolschema.convert.codecs import Codec, Undecodable, plain_copy
from toolschema.errors import Error
from toolschema.schema.integers import with_integers
from toolschema.schema.model import Schema
from toolschema.schema.patterns import SlowPattern
from toolschema.schema.validate import Mismatch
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
    """A call that cannot be carried out. Its text is written for the model, to try again."""

    def __init__(
        self, message: str, name: str = "", arguments: Any = None, id: str | int | None = None
    ) -> None:
        super().__init__(message, name, arguments, id)
        self.message = message
        self.name = name
        self.arguments = arguments  # as they came
        self.id = id

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Route:
    """The way between one tool's source and what the model was sent."""

    name: str
    sent_as: str
    schema: Schema
    codec: Codec

    def decode(self, arguments: object, id: str | int | None) -> Call:
        def decoded() -> Json:
            return self._valid(with_integers(self.codec.decode(_object(arguments)), self.schema))

        return Call(self.name, self._attempt(decoded, arguments, id), id)

    def encode(self, arguments: object, id: str | int | None) -> Call:
        def encoded() -> Json:
            return self.codec.encode(self._valid(_object(arguments)))

        return Call(self.sent_as, self._attempt(encoded, arguments, id), id)

    def _valid(self, arguments: Json) -> Json:
        if mismatches := self.schema.validator.mismatches(self.schema.root, arguments):
            raise Undecodable(*mismatches)
        return arguments

    def _attempt(self, step: Callable[[], Json], arguments: object, id: str | int | None) -> Json:
        try:
            return step()
        except Undecodable as error:
            causes = [found.sentence("the arguments") for found in error.mismatches]
        except SlowPattern as error:
            causes = [str(error)]
        except RecursionError:
            causes = ["they are nested too deeply to check"]
        if len(causes) > _MOST_COMPLAINTS:
            causes[_MOST_COMPLAINTS:] = ["and more"]
        message = f"Invalid arguments for `{self.sent_as}`: {'; '.join(causes)}."
        raise InvalidCall(message, self.name, arguments, id)


def _object(arguments: object) -> Json:
    """Vendors send an object or its JSON text, and for no arguments perhaps nothing at all."""
    is_text = isinstance(arguments, str)
    if arguments is None or (is_text and not str(arguments).strip()):
        return {}
    value = plain_copy(arguments, is_text)
    if not isinstance(value, dict):
        raise Undecodable(Mismatch((), f"must be a JSON object, not {shown(value)}"))
    return value
