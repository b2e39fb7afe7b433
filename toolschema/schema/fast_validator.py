"""A small validator for the common keywords, which are all that most tools use.

It exists for speed. `jsonschema` takes 65 ms to import, which lint would pay on every commit, and
it is many times too slow for decoding. This validator only says yes or no. `jsonschema` handles the
other keywords and explains failures, and a test checks that the two agree.
"""

import operator
from collections.abc import Callable
from itertools import repeat

from toolschema.schema.formats import has_format
from toolschema.schema.keywords import BY_TYPE, CONSTRAINTS, TYPE_SPECIFIC
from toolschema.schema.kinds import own_kinds
from toolschema.schema.node import Definitions, Keywords
from toolschema.schema.patterns import matches
from toolschema.schema.validation_scope import memoised
from toolschema.values import Json, hash_key, json_type


def _is_listed(value: Json, listed: list[Json]) -> bool:
    if value not in listed:
        return False
    # To Python, true equals 1.
    return isinstance(value, str) or hash_key(value) in map(hash_key, listed)


def is_multiple(number: float, step: float) -> bool:
    """Whether `number` is a multiple of `step` in decimal, as 19.99 is of 0.01."""
    from fractions import Fraction

    return Fraction(str(number)) % Fraction(str(step)) == 0


def is_unique(items: list[Json], is_wanted: bool) -> bool:
    return not is_wanted or len(set(map(hash_key, items))) == len(items)


# Each takes the value, then the keyword's own value.
_TESTS: dict[str, Callable[[Json, Json], bool]] = {
    "const": lambda value, wanted: hash_key(value) == hash_key(wanted),
    "enum": _is_listed,
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
    "multipleOf": is_multiple,
    "minLength": lambda value, least: len(value) >= least,
    "maxLength": lambda value, most: len(value) <= most,
    "minItems": lambda value, least: len(value) >= least,
    "maxItems": lambda value, most: len(value) <= most,
    "uniqueItems": is_unique,
    "minProperties": lambda value, least: len(value) >= least,
    "maxProperties": lambda value, most: len(value) <= most,
    "format": has_format,
    "pattern": lambda value, pattern: matches(pattern, value),
    "required": lambda value, names: all(map(value.__contains__, names)),
}
_ANY_TYPE = CONSTRAINTS - TYPE_SPECIFIC - {"type"}
_KEYWORDS_FOR = {kind: _ANY_TYPE | keywords for kind, keywords in BY_TYPE.items()}
_KEYWORDS_FOR["string"] |= {"format"}


class Undecided(Exception):
    """The verdict depends on a keyword that only the full validator knows."""


class FastValidator:
    """Validates values against the schemas that share `definitions`."""

    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions

    def fits(self, schema: Keywords | bool, value: Json) -> bool:
        """Whether `value` is valid. Raises `Undecided`."""
        if isinstance(schema, bool):
            return schema
        kind = json_type(value)
        if kind not in own_kinds(schema):
            return False
        relevant = _KEYWORDS_FOR[kind]
        for keyword, wanted in schema.items():
            if keyword not in relevant:
                continue
            test = _TESTS.get(keyword)
            if not (test(value, wanted) if test else self._fits_applicator(keyword, schema, value)):
                return False
        return True

    def _fits_applicator(self, keyword: str, schema: Keywords, value: Json) -> bool:
        """Validate against a keyword that holds or points at other schemas."""
        wanted = schema[keyword]
        match keyword:
            case "properties":
                return all(self.fits(wanted[k], v) for k, v in value.items() if k in wanted)
            case "additionalProperties" if "patternProperties" not in schema:
                declared = schema.get("properties", ())
                return all(self.fits(wanted, v) for k, v in value.items() if k not in declared)
            case "prefixItems":
                return all(map(self.fits, wanted, value))
            case "items":
                return all(
                    map(self.fits, repeat(wanted), value[len(schema.get("prefixItems", ())) :])
                )
            case "anyOf":
                return any(map(self.fits, wanted, repeat(value)))
            case "oneOf":
                return sum(map(self.fits, wanted, repeat(value))) == 1
            case "allOf":
                return all(map(self.fits, wanted, repeat(value)))
            case "not":
                return not self.fits(wanted, value)
            case "$ref":
                definition = self._definitions[wanted]
                return memoised(self, definition, value, lambda: self.fits(definition, value))
        raise Undecided
