"""Detecting the constructs that depend on a keyword's value. Lint and convert both use this."""

from collections.abc import Iterable

from toolschema.schema.node import Keywords
from toolschema.targets.constructs import Construct
from toolschema.values import Json, json_type

_BY_TYPE = {
    "integer": Construct.INTEGER_LITERAL,
    "number": Construct.NUMBER_LITERAL,
    "boolean": Construct.BOOLEAN_LITERAL,
    "null": Construct.NULL_LITERAL,
    "array": Construct.CONTAINER_LITERAL,
    "object": Construct.CONTAINER_LITERAL,
}
LITERAL_CONSTRUCTS = frozenset(
    {*_BY_TYPE.values(), Construct.QUOTED_LITERAL, Construct.EMPTY_LITERAL}
)


def literal_construct(value: Json) -> Construct | None:
    """Classify a value of `enum` or `const`. An ordinary string is no construct."""
    if not isinstance(value, str):
        return _BY_TYPE[json_type(value)]
    if '"' in value or "\n" in value:
        return Construct.QUOTED_LITERAL
    return None if value else Construct.EMPTY_LITERAL


def are_mixed(values: Iterable[Json]) -> bool:
    """Whether the values have several types. Integers and fractions count as one."""
    return len({json_type(value).replace("integer", "number") for value in values}) > 1


def has_ref_key(value: Json) -> bool:
    """Whether plain data has a `$ref` key at any depth, which some vendors take for a reference."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            if "$ref" in value:
                return True
            pending += value.values()
        elif isinstance(value, list):
            pending += value
    return False


def is_layered(members: list[Keywords]) -> bool:
    """Whether the members of an `allOf` join a reference or a union to other schemas."""
    nesting = ("$ref", "anyOf", "allOf")
    return len(members) > 1 and any(not member.keys().isdisjoint(nesting) for member in members)


def name_construct(name: str, owner: Keywords) -> Construct | None:
    """Classify the name of one of the properties of `owner`. An ordinary name is no construct."""
    if name == "$ref":
        return Construct.REF_AS_DATA
    is_odd = not name.isascii() or "]" in name or "\\" in name
    is_open = owner.get("additionalProperties", False) is not False
    return Construct.ODD_NAME_IN_OPEN_OBJECT if is_odd and is_open else None
