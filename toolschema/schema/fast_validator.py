"""A small validator for the keywords that nearly every tool is limited to.

It exists for speed: `jsonschema` takes 65 ms to import, which lint would pay on every commit, and
many times the whole budget of a decode to run. It gives only a verdict. `jsonschema` decides the
rest and explains failures, and a test holds the two to the same answers.
"""

import operator
from collections.abc import Callable

from toolschema.schema.formats import has_format
from toolschema.schema.keywords import BY_TYPE, CONSTRAINTS, TYPE_SPECIFIC
from toolschema.schema.kinds import own_kinds
from toolschema.schema.node import Definitions, Keywords
from toolschema.schema.patterns import matches
from toolschema.schema.validation_scope import remembered
from toolschema.values import Json, hash_key, json_type


def _is_listed(value: Json, listed: list[Json]) -> bool:
    return value in listed if isinstance(value, str) else hash_key(value) in map(hash_key, listed)


# Each takes the value, then the keyword's own value.
_TESTS: dict[str, Callable[[Json, Json], bool]] = {
    "const": lambda value, wanted: hash_key(value) == hash_key(wanted),
    "enum": _is_listed,
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
    "minLength": lambda value, least: len(value) >= least,
    "maxLength": lambda value, most: len(value) <= most,
    "minItems": lambda value, least: len(value) >= least,
    "maxItems": lambda value, most: len(value) <= most,
    "format": has_format,
    "pattern": lambda value, pattern: matches(pattern, value),
    "required": lambda value, names: all(name in value for name in names),
}
_ANY_TYPE = CONSTRAINTS - TYPE_SPECIFIC - {"type"}
_KEYWORDS_FOR = {kind: _ANY_TYPE | keywords for kind, keywords in BY_TYPE.items()}
_KEYWORDS_FOR["string"] |= {"format"}


class Undecided(Exception):
    """The verdict depends on a keyword that only the full validator knows."""


class FastValidator:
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
            if not (test(value, wanted) if test else self._fits_below(keyword, schema, value)):
                return False
        return True

    def _fits_below(self, keyword: str, schema: Keywords, value: Json) -> bool:
        """Judge a keyword that holds or points at other schemas."""
        wanted = schema[keyword]
        match keyword:
            case "properties":
                return all(self.fits(wanted[k], v) for k, v in value.items() if k in wanted)
            case "additionalProperties" if "patternProperties" not in schema:
                declared = schema.get("properties", ())
                return all(self.fits(wanted, v) for k, v in value.items() if k not in declared)
            case "items" if "prefixItems" not in schema:
                return all(self.fits(wanted, item) for item in value)
            case "anyOf":
                return any(self.fits(branch, value) for branch in wanted)
            case "oneOf":
                return sum(self.fits(branch, value) for branch in wanted) == 1
            case "allOf":
                return all(self.fits(part, value) for part in wanted)
            case "not":
                return not self.fits(wanted, value)
            case "$ref":
                definition = self._definitions[wanted]
                return remembered(self, definition, value, lambda: self.fits(definition, value))
        raise Undecided
