"""A quick yes for values that plainly fit, since `jsonschema` is slow to import and to run."""

import operator
from collections.abc import Callable

from toolschema.schema.keywords import BY_TYPE, CONSTRAINTS, TYPE_SPECIFIC
from toolschema.schema.kinds import own_kinds
from toolschema.schema.node import Definitions, Keywords
from toolschema.schema.patterns import matches
from toolschema.values import Json, hash_key, json_type

_MOST_REFERENCES = 200
_TESTS: dict[str, Callable[[Json, Json], bool]] = {
    "const": lambda value, wanted: hash_key(value) == hash_key(wanted),
    "enum": lambda value, wanted: (
        value in wanted if isinstance(value, str) else hash_key(value) in map(hash_key, wanted)
    ),
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
    "minLength": lambda value, least: len(value) >= least,
    "maxLength": lambda value, most: len(value) <= most,
    "minItems": lambda value, least: len(value) >= least,
    "maxItems": lambda value, most: len(value) <= most,
    "pattern": lambda value, pattern: matches(pattern, value),
    "required": lambda value, names: all(name in value for name in names),
}


class FastValidator:
    """True means valid. False means only that the full validator has to decide."""

    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._references = 0

    def fits(self, schema: Keywords | bool, value: Json) -> bool:
        if isinstance(schema, bool):
            return schema
        kind = json_type(value)
        if kind not in own_kinds(schema):
            return False
        for keyword, wanted in schema.items():
            if keyword == "type" or keyword not in CONSTRAINTS:
                continue
            if keyword in TYPE_SPECIFIC and keyword not in BY_TYPE[kind]:
                continue
            test = _TESTS.get(keyword)
            if not (test(value, wanted) if test else self._fits_below(keyword, schema, value)):
                return False
        return True

    def _fits_below(self, keyword: str, schema: Keywords, value: Json) -> bool:
        wanted = schema[keyword]
        match keyword:
            case "properties":
                return all(self.fits(wanted[k], v) for k, v in value.items() if k in wanted)
            case "additionalProperties":
                declared = schema.get("properties", ())
                return all(self.fits(wanted, v) for k, v in value.items() if k not in declared)
            case "items":
                return all(self.fits(wanted, item) for item in value)
            case "anyOf":
                return any(self.fits(branch, value) for branch in wanted)
            case "allOf":
                return all(self.fits(part, value) for part in wanted)
            case "$ref":
                self._references += 1
                within_budget = self._references <= _MOST_REFERENCES
                return within_budget and self.fits(self._definitions[wanted], value)
        return False
