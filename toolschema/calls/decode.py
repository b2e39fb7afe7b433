"""One tool's calls: checked against the source, and taken to and from the form that is sent."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from toolschema.calls.call import Call, InvalidCall
from toolschema.convert.codecs.values import CodecError, Members, all_traits, plain_copy
from toolschema.convert.lowering.root import LoweredSchema
from toolschema.schema.integers import with_integers
from toolschema.schema.model import Schema
from toolschema.schema.patterns import SlowPattern
from toolschema.schema.validate import Validator, Violation
from toolschema.values import Json
from toolschema.wording import short_json

_MOST_COMPLAINTS = 5


@dataclass(frozen=True)
class ToolCodec:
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
        if violations := self.schema.validator.violations(self.schema.root, decoded):
            raise CodecError(*self._as_sent(violations, arguments))
        return decoded

    def _encoded(self, arguments: Json) -> Json:
        if violations := self.schema.validator.violations(self.schema.root, arguments):
            raise CodecError(*violations)
        return self.sent.codec.encode(arguments)

    def _as_sent(self, violations: list[Violation], arguments: Json) -> list[Violation]:
        """The model knows only the schema that it was sent, so speak of its names and shapes.

        That schema asks more than decoding does, so it is heard only on arguments that are wrong.
        """
        if "reshapes" not in all_traits(self.sent.codec):
            return violations
        misshapen = self._sent_validator.violations(self.sent.root, arguments)
        said: list[Violation] = []
        for path, message in violations:
            head = tuple(map(self._sent_name, path[:1]))
            instead = [found for found in misshapen if found.path[:1] == head]
            said += instead or [Violation((*head, *path[1:]), message)]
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
        except CodecError as error:
            causes = [found.sentence("the arguments") for found in error.violations]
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
        raise CodecError(Violation((), f"must be a JSON object, not {short_json(value)}"))
    return value
