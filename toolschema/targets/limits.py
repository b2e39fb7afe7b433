"""Measuring schemas and requests against a target's limits."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from toolschema.diagnostics import Diagnostic
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import HOLDS_SCHEMAS
from toolschema.schema.kinds import enum_values
from toolschema.schema.node import ROOT_REF, Definitions, Keywords, children, types_of, walk
from toolschema.spec.model import Tool
from toolschema.targets.target import SEVERITY_AS_IS, Status, Target
from toolschema.values import Json

_OF_A_SCHEMA = {
    "properties": "properties",
    "object-depth": "levels of nested objects",
    "depth": "levels of nesting",
    "enum-values": "enum values",
    "long-enum-characters": "characters in one enum of over 250 values",
    "name-characters": "characters in names and enum values",
}
STRICT_BUDGETS = {
    "strict-tools": "strict tools",
    "optional-parameters": "optional parameters in strict tools",
    "union-parameters": "union parameters in strict tools",
}
_BOUNDS = {
    "integer-bound": "as a bound that is written as an integer",
    "number-bound": "as a bound of a number",
    "length-bound": "as a bound of a string's length",
    "items-bound": "as a bound of an array's length",
}
_OF_NUMBERS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_OF_STRINGS = ("minLength", "maxLength")
_OF_ARRAYS = ("minItems", "maxItems")
BOUND_KEYWORDS = {
    "integer-bound": (*_OF_NUMBERS, *_OF_STRINGS, *_OF_ARRAYS, "minProperties", "maxProperties"),
    "number-bound": _OF_NUMBERS,
    "length-bound": _OF_STRINGS,
    "items-bound": _OF_ARRAYS,
}
LIMITS = {
    **_OF_A_SCHEMA,
    **_BOUNDS,
    **STRICT_BUDGETS,
    "tools": "tools",
    "deferred-tools": "deferred tools",
    "max-items": "items in all its `maxItems` together",
    "name-length": "characters in a tool's name",
    "description-length": "characters in a tool's description",
    "cache-markers": "tools with `cache_control`",
    "argument-length": "characters in a top-level property's name",
}
_LONG_ENUM = 250
_SCALARS = ("string", "integer", "number", "boolean")
_SCALAR_TYPES = (*_SCALARS, *([name, "null"] for name in _SCALARS))
_MEASURED = HOLDS_SCHEMAS | {"enum", "const"}
_BY_THE_LARGEST = ("object-depth", "depth", "long-enum-characters")
# By the id of a definition, which the entry keeps in use.
SchemaSizes: TypeAlias = dict[int, tuple[Keywords, tuple[int, ...]]]


class Excess(NamedTuple):
    limit: str
    amount: int
    most: int
    status: Status

    def __str__(self) -> str:
        return f"{self.amount:,} {LIMITS[self.limit]}, over the limit of {self.most:,}"


def excesses(amounts: Mapping[str, int], target: Target) -> list[Excess]:
    """For each amount that is over a limit, give the gravest such limit."""
    found = []
    for limit, amount in amounts.items():
        if amount > target.limits.get(limit, amount):
            for fact in target.facts_for("limits", limit):
                if amount > fact.detail["most"] and fact.status in SEVERITY_AS_IS:
                    found.append(Excess(limit, amount, fact.detail["most"], fact.status))
                    break
    return found


def schema_excesses(
    root: Keywords, definitions: Definitions, target: Target, known: SchemaSizes | None = None
) -> list[Excess]:
    """Measure a schema against the limits. Each definition counts once, and its depth alone.

    `known` remembers the sizes of definitions, which tools may share.
    """
    if target.limits.keys().isdisjoint(_OF_A_SCHEMA):
        return []
    known = {} if known is None else known
    amounts = dict(zip(_OF_A_SCHEMA, _measure(root, ""), strict=True))
    for ref, definition in definitions.items():
        if ref != ROOT_REF:
            if id(definition) not in known:
                known[id(definition)] = definition, _measure(definition, ref.rpartition("/")[2])
            for limit, size in zip(_OF_A_SCHEMA, known[id(definition)][1], strict=True):
                so_far = amounts[limit]
                amounts[limit] = max(so_far, size) if limit in _BY_THE_LARGEST else so_far + size
    return excesses(amounts, target)


def bound_excess(keyword: str, bound: Json, target: Target) -> Excess | None:
    """Check a bound, such as a `maxLength`, against the largest that the target takes."""
    for limit, keywords in BOUND_KEYWORDS.items():
        if limit not in target.limits or keyword not in keywords:
            continue
        if limit == "integer-bound" and not isinstance(bound, int):
            continue
        for fact in target.facts_for("limits", limit):
            most = fact.detail["most"]
            if fact.status != "accepted" and not -most - 1 <= bound <= most:
                return Excess(limit, bound, most, fact.status)
    return None


@cache
def has_budgets(target: Target) -> bool:
    """Whether this form's tools share limits across a request."""
    return not target.limits.keys().isdisjoint(STRICT_BUDGETS)


def strict_cost(root: Keywords) -> Counter[str]:
    """What one strict tool takes from its request's budgets. What is behind `$ref` is free."""
    cost = Counter({"strict-tools": 1})
    for schema in walk([root]):
        required = set(schema.get("required", ()))
        for name, member in schema.get("properties", {}).items():
            cost["optional-parameters"] += name not in required
            cost["union-parameters"] += "anyOf" in member or isinstance(member.get("type"), list)
    return cost


def count_diagnostics(tools: Sequence[Tool], target: Target) -> Iterator[tuple[Tool, Diagnostic]]:
    """Too many tools for one request, reported at the first that does not fit."""
    deferred = [tool for tool in tools if tool.is_deferred]
    counted = {"tools": tools, "deferred-tools": deferred}
    for excess in excesses({limit: len(members) for limit, members in counted.items()}, target):
        tool = counted[excess.limit][excess.most]
        consequence = target.consequence(excess.status)
        yield (
            tool,
            Diagnostic(
                tool.path_of("name"),
                f"this set has {excess}: sent together, {target.vendor} {consequence}",
                "send only the tools that each request needs",
                severity=SEVERITY_AS_IS[excess.status],
                rule=RuleName.REQUEST_LIMIT,
            ),
        )


def _measure(root: Keywords, name: str) -> tuple[int, ...]:
    """Give the amounts of `_OF_A_SCHEMA` for one schema, without following references."""
    properties = values = long_enum = deepest_object = deepest = 0
    characters = len(name)
    pending = [(root, 0, 0)]
    while pending:
        schema, object_depth, depth = pending.pop()
        if "enum" in schema or "const" in schema:
            listed = enum_values(schema) or []
            length = sum([len(value) for value in listed if isinstance(value, str)])
            values, characters = values + len(schema.get("enum", ())), characters + length
            if len(listed) > _LONG_ENUM:
                long_enum = max(long_enum, length)
        types = types_of(schema)
        object_depth += "object" in types
        depth += "object" in types or "array" in types
        deepest_object, deepest = max(deepest_object, object_depth), max(deepest, depth)
        if "properties" in schema:
            properties += len(schema["properties"])
            characters += sum(map(len, schema["properties"]))
        pending += [
            (child, object_depth, depth)
            for child in children(schema)
            # Most are plain scalars, which add nothing.
            if child.get("type") not in _SCALAR_TYPES or not _MEASURED.isdisjoint(child)
        ]
    return properties, deepest_object, deepest, values, long_enum, characters
