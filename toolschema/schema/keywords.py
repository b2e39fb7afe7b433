"""The vocabulary of JSON Schema 2020-12: what each keyword holds and what it applies to."""

import re
from collections.abc import Callable
from typing import NamedTuple

from toolschema.values import Json

TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
IGNORE_KEY = "x-toolschema-ignore"

ONE_SCHEMA = frozenset({
    "items", "contains", "unevaluatedItems", "additionalProperties", "propertyNames",
    "unevaluatedProperties", "not", "if", "then", "else", "contentSchema",
})  # fmt: skip
SCHEMA_LIST = frozenset({"allOf", "anyOf", "oneOf", "prefixItems"})
SCHEMA_MAP = frozenset({"properties", "patternProperties", "dependentSchemas"})
HOLDS_SCHEMAS = ONE_SCHEMA | SCHEMA_LIST | SCHEMA_MAP
DEFINITIONS = ("$defs", "definitions")
REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")

# In-place applicators: their subschemas apply to the value itself, not to a member of it.
COMBINATORS = ("allOf", "anyOf", "oneOf")
CONDITIONS = ("if", "then", "else", "dependentSchemas")
IN_PLACE = (*COMBINATORS, *CONDITIONS, "not")
# Those whose subschemas say what the value is like. `not` and `if` only test it.
DESCRIBING_KEYWORDS = frozenset(IN_PLACE) - {"not", "if"}
# Together, these give the schema of each member of an object.
PROPERTY_KEYWORDS = ("properties", "patternProperties", "additionalProperties")
# These apply to the keys that no other keyword covers.
OTHER_KEYS = ("additionalProperties", "unevaluatedProperties")
# Most object schemas have no other constraint.
BASIC_OBJECT_KEYWORDS = frozenset({"type", "properties", "required", "additionalProperties"})

_NUMBER_KEYWORDS = frozenset(
    {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
)
BY_TYPE: dict[str, frozenset[str]] = {
    "string": frozenset({"minLength", "maxLength", "pattern"}),
    "integer": _NUMBER_KEYWORDS,
    "number": _NUMBER_KEYWORDS,
    "boolean": frozenset(),
    "null": frozenset(),
    "array": frozenset({
        "items", "prefixItems", "minItems", "maxItems", "uniqueItems", "contains", "minContains",
        "maxContains", "unevaluatedItems",
    }),
    "object": frozenset({
        "properties", "required", "additionalProperties", "patternProperties", "propertyNames",
        "minProperties", "maxProperties", "dependentRequired", "dependentSchemas",
        "unevaluatedProperties",
    }),
}  # fmt: skip
TYPE_SPECIFIC = frozenset().union(*BY_TYPE.values())
# Every other keyword is an annotation: it never makes a value invalid.
CONSTRAINTS = TYPE_SPECIFIC | {"type", "enum", "const", "$ref", *IN_PLACE}

# These identify and link schemas, and constrain no value. The normaliser consumes them.
CORE_KEYWORDS = frozenset({
    "$schema", "$id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary", "$comment",
    IGNORE_KEY, *DEFINITIONS, *REFERENCES,
})  # fmt: skip


class Shape(NamedTuple):
    """What the metaschema asks of a keyword's value, as a test and in words."""

    fits: Callable[[Json], bool]
    wanted: str


def is_number(value: Json) -> bool:
    return type(value) in (int, float)


def _is_names(value: Json) -> bool:
    return (
        isinstance(value, list) and set(map(type, value)) <= {str} and len(set(value)) == len(value)
    )


def _is_type(value: Json) -> bool:
    return value in TYPES or (_is_names(value) and bool(value) and set(value) <= set(TYPES))


def _is_anchor(value: Json) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[A-Za-z_][-\w.]*", value, re.ASCII))


def _for_each(shape: Shape, *keywords: str) -> dict[str, Shape]:
    return dict.fromkeys(keywords, shape)


SHAPES: dict[str, Shape] = {
    "type": Shape(_is_type, "a JSON type, or a list of different ones"),
    "required": Shape(_is_names, "a list of different property names"),
    "multipleOf": Shape(lambda v: is_number(v) and v > 0, "a number above 0"),
    "dependentRequired": Shape(
        lambda v: isinstance(v, dict) and all(map(_is_names, v.values())),
        "a mapping from a name to a list of names",
    ),
    "dependencies": Shape(
        lambda v: isinstance(v, dict), "a mapping from a name to a list of names or a schema"
    ),
    "$vocabulary": Shape(
        lambda v: isinstance(v, dict) and all(isinstance(used, bool) for used in v.values()),
        "a mapping from a URI to true or false",
    ),
    "$recursiveAnchor": Shape(lambda v: isinstance(v, bool) or _is_anchor(v), "true or false"),
    **_for_each(Shape(_is_anchor, "a plain name, without `#`"), "$anchor", "$dynamicAnchor"),
    **_for_each(Shape(lambda v: True, "any value"), "const", "default"),
    **_for_each(Shape(lambda v: isinstance(v, list), "a list"), "enum", "examples"),
    **_for_each(
        Shape(lambda v: isinstance(v, str), "a string"),
        *("description", "title", "format", "pattern", "contentEncoding", "contentMediaType"),
        *("$schema", "$id", "$comment", *REFERENCES),
    ),
    **_for_each(
        Shape(lambda v: isinstance(v, bool), "true or false"),
        *("uniqueItems", "deprecated", "readOnly", "writeOnly"),
    ),
    **_for_each(Shape(is_number, "a number"), *sorted(_NUMBER_KEYWORDS - {"multipleOf"})),
    **_for_each(
        Shape(lambda v: is_number(v) and v >= 0 and v == int(v), "a whole number, 0 or more"),
        *("minLength", "maxLength", "minItems", "maxItems", "minContains", "maxContains"),
        *("minProperties", "maxProperties"),
    ),
    **_for_each(Shape(lambda v: isinstance(v, dict | bool), "a schema"), *sorted(ONE_SCHEMA)),
    **_for_each(
        Shape(lambda v: isinstance(v, list) and bool(v), "a list of one or more schemas"),
        *sorted(SCHEMA_LIST),
    ),
    **_for_each(
        Shape(lambda v: isinstance(v, dict), "a mapping from names to schemas"),
        *sorted(SCHEMA_MAP),
        *DEFINITIONS,
    ),
}
