"""A parameter whose allowed values are listed only in prose."""

import re
from collections.abc import Iterator

from toolschema.diagnostics import Diagnostic
from toolschema.fix import Fix, Put
from toolschema.lint.prose.arguments import argument_notes
from toolschema.lint.prose.enum_extraction import Listing, listings, names_a_choice
from toolschema.lint.prose.vocabulary import COUNTLESS_NOUNS
from toolschema.lint.prose.words import name_words, stem
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.schema.model import Parameter, Schema
from toolschema.schema.node import Node, types_of
from toolschema.spec.model import Tool
from toolschema.values import Json, compact
from toolschema.wording import join_words

_CONSTRAINING = frozenset({"enum", "const", "pattern", "properties", "prefixItems"})


def check_tool(tool: Tool, options: Options) -> Iterator[Diagnostic]:
    schema = tool.parameters
    notes = argument_notes(tool.description or "", {p.name for p in schema.parameters})
    for parameter in schema.parameters:
        slot = _open_slot(schema, parameter.node)
        if slot is None:
            continue
        own = schema.lookup(parameter.node, "description") or slot.get("description", "")
        note = notes.get(parameter.name, "") if parameter.is_top_level else ""
        one_value = schema.lookup(parameter.node, "items") is None
        for listing in (*listings(own, one_value), *listings(note, one_value)):
            if values := _values(listing, parameter, slot, schema):
                yield _problem(parameter, slot, values, schema)
                break


def _open_slot(schema: Schema, node: Node, in_array: bool = False) -> Node | None:
    """The schema that lacks an enum: that of the value itself, or of an array's items."""
    parts = schema.parts(node)
    if not all(map(_CONSTRAINING.isdisjoint, parts)):
        return None
    typed = [part for part in parts if part.get("type", "null") != "null"]
    if len(typed) > 1:
        return None
    slot = typed[0] if typed else node
    types = set(types_of(slot)) - {"null"}
    if types == {"array"} and slot.get("items") and not in_array:
        return _open_slot(schema, slot["items"], in_array=True)
    return slot if types <= {"string", "integer", "number"} else None


def _values(listing: Listing, parameter: Parameter, slot: Node, schema: Schema) -> list[Json]:
    """The listed values in the parameter's type, unless the schema speaks against them."""
    values: list[Json] = list(listing.values)
    types = types_of(slot)
    if "string" not in types and all(re.fullmatch(r"-?\d+(\.\d+)?", value) for value in values):
        values = [float(value) if "." in value else int(value) for value in values]
    elif types and "string" not in types:
        return []
    default = schema.lookup(parameter.node, "default")
    known = [
        value
        for given in (default, *(schema.lookup(parameter.node, "examples") or ()))
        for value in (given if isinstance(given, list) else [given])
        if value not in (None, "")
    ]
    if any(value not in values for value in known):
        return []
    words = name_words(parameter.name)
    if not listing.is_declared and _is_countless(words):
        return []
    if names_a_choice(words):
        return values
    is_other_thing = listing.noun[:4] not in parameter.name.lower()
    if is_other_thing or all(value in parameter.owner["properties"] for value in values):
        return []
    return values if listing.is_sure or (known and isinstance(values[0], str)) else []


def _is_countless(words: tuple[str, ...]) -> bool:
    """`country`, `country_code` and `mime_type`, but not `color_mode` or `model_type`."""
    things = words[-2:] if words[-1:] in (("code",), ("name",)) else words[-1:]
    return "mime" in words or any(stem(word) in COUNTLESS_NOUNS for word in things)


def _problem(parameter: Parameter, slot: Node, values: list[Json], schema: Schema) -> Diagnostic:
    node = parameter.node
    is_array = schema.lookup(node, "items") is not None
    written = slot.written
    enum = [*values, None] if "null" in types_of(slot) and "nullable" not in written else values
    # A definition may serve other parameters, and an empty default would fall outside the enum.
    can_fix = (
        slot.path[: len(node.path)] == node.path
        and slot.source is written
        and schema.lookup(node, "default") != ""
    )
    return Diagnostic(
        node.path,
        f"`{parameter.name}` lists its values only in prose, so a model can send others: "
        + join_words(map(str, values), "or", most=8),
        f"add `enum: [{', '.join(map(compact, enum))}]`{' to its `items`' if is_array else ''}",
        Fix((Put((*slot.path, "enum"), enum),), safe=False) if can_fix else None,
    )


RULE = Rule(
    RuleName.MISSING_ENUM,
    summary=__doc__,
    severity="warning",
    can_fix=True,
    check_tool=check_tool,
)
