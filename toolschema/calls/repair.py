"""Repairs of the slips that models often make, each only where there is one reading.

They work on the arguments as they were sent, and never complete, guess or drop a value.
"""

import re
from contextlib import suppress

from toolschema.convert.codecs.json_text import CodecError, read_json
from toolschema.schema.places import Place
from toolschema.schema.validate import Validator, Violation
from toolschema.values import Json, KeyPath, json_type

_FENCED = r"(?s)```(?:json)?(.*)```"
_NOUNS = {
    "object": "an object",
    "array": "an array",
    "integer": "a number",
    "number": "a number",
    "boolean": "a boolean",
}


class Repairer:
    """Repairs one call. `validator` is for the schema that the model was sent."""

    def __init__(self, validator: Validator) -> None:
        self._validator = validator
        self.repairs: list[str] = []  # what has been changed, in words

    def unwrap(self, text: str) -> str:
        """Take the arguments' JSON text out of a code fence, and out of a JSON string."""
        if fenced := re.fullmatch(_FENCED, text.strip(), re.IGNORECASE):
            inner, repair = fenced[1], "were in a code fence"
        elif isinstance(parsed := _parsed(text), str):
            inner, repair = parsed, "were encoded twice"
        else:
            return text
        # Empty text would pass for "no arguments".
        if not inner.lstrip().startswith(("{", '"', "```")):
            return text
        self._record((), repair)
        return self.unwrap(inner)

    def mend(self, arguments: Json) -> Json:
        """Parse values that were sent as strings, and leave out nulls that stand for nothing."""
        return self._mended(arguments, self._validator.root_place, ())

    def _mended(self, value: Json, place: Place | None, path: KeyPath) -> Json:
        if place is None:
            return value
        if isinstance(value, str) and self._refuses(place, value):
            value = self._from_string(value, place, path)
        if isinstance(value, list):
            return [self._mended(v, place.item(i), (*path, i)) for i, v in enumerate(value)]
        if not isinstance(value, dict):
            return value
        mended = {}
        for key, member in value.items():
            if member is None and self._takes_no_null(place, key):
                self._record((*path, key), "was null, and is left out")
            else:
                mended[key] = self._mended(member, place.member(key), (*path, key))
        return mended

    def _from_string(self, text: str, place: Place, path: KeyPath) -> Json:
        value = _parsed(text.lower() if text in ("True", "False") else text)
        kind = json_type(value)
        if kind not in _NOUNS or kind not in place.kinds:
            return text
        self._record(path, f"was {_NOUNS[kind]} sent as a string")
        return value

    def _takes_no_null(self, owner: Place, key: str) -> bool:
        """Whether `key` is an optional field for which null is not a value."""
        is_optional = key in owner.members and key not in owner.required
        return is_optional and self._refuses(owner.members[key], None)

    def _refuses(self, place: Place, value: Json) -> bool:
        """Whether `value` is wrong here in every branch, so that it has no reading as it is."""
        schemas = place.schemas.certain + place.schemas.options
        return bool(schemas) and not any(self._validator.fits(s, value) for s in schemas)

    def _record(self, path: KeyPath, repair: str) -> None:
        self.repairs.append(Violation(path, repair).sentence("the arguments"))


def _parsed(text: str) -> Json:
    """The value that `text` is the JSON of, or None."""
    with suppress(CodecError):
        return read_json(text)
    return None
