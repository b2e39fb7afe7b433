"""A tool's parameters with the prose about each, gathered once for all the rules."""

from collections.abc import Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

from toolschema.fix import Fix, Put
from toolschema.lint.prose.docstrings import argument_entries
from toolschema.schema.keywords import COMBINATORS
from toolschema.schema.model import Parameter, Schema
from toolschema.schema.node import Node, types_of
from toolschema.spec.model import Tool
from toolschema.values import Json


class DescribedParameter(NamedTuple):
    """A parameter with the prose that describes it."""

    parameter: Parameter
    description: str  # in its schema, or in that of its items
    entry: str  # in the tool's description, as under `Args:`
    text: str  # both


SCALAR_TYPES = ("string", "integer", "number", "boolean")
_LEADS_TO_PARTS = frozenset({"$ref", "items", *COMBINATORS})
_CACHE: WeakKeyDictionary[Tool, list[DescribedParameter]] = WeakKeyDictionary()


def described_parameters(tool: Tool) -> list[DescribedParameter]:
    """List the parameters that have a description, in their schema or in the tool's docstring."""
    found = _CACHE.get(tool)
    if found is None:
        found = _CACHE[tool] = _gather(tool)
    return found


def _gather(tool: Tool) -> list[DescribedParameter]:
    schema, docstring = tool.parameters, tool.description or ""
    entries: dict[str, str] = {}
    if "\n" in docstring:
        names = {
            parameter.name for parameter in schema.own_parameters if parameter.name in docstring
        }
        entries = argument_entries(docstring, names) if names else {}
    found = []
    for parameter in schema.own_parameters:
        description = parameter.node.get("description") or _inner_description(parameter, schema)
        entry = entries.get(parameter.name, "") if entries and parameter.is_top_level else ""
        if text := (f"{description}\n{entry}" if entry else description).strip():
            found.append(DescribedParameter(parameter, description, entry, text))
    return found


def _inner_description(parameter: Parameter, schema: Schema) -> str:
    parts = value_parts(schema, parameter.node)
    return next((part["description"] for part in parts if part.get("description")), "")


def value_parts(schema: Schema, node: Node) -> list[Node]:
    """List the schemas that describe a value and, if it is an array, its items."""
    if _LEADS_TO_PARTS.isdisjoint(node):
        return [node]
    parts = schema.parts(node)
    return parts + [item for p in parts if p.get("items") for item in schema.parts(p["items"])]


def typed_part(schema: Schema, node: Node, types: set[str]) -> Node | None:
    """Find the one part of `node` that names a type, if that is among `types` and has no enum."""
    parts = schema.parts(node)
    typed = [part for part in parts if part.get("type", "null") != "null"]
    if len(typed) != 1 or any("enum" in part or "const" in part for part in parts):
        return None
    return typed[0] if set(types_of(typed[0])) - {"null"} <= types else None


def add_keywords(parameter: Parameter, part: Node, keywords: Mapping[str, Json]) -> Fix | None:
    """Make the unsafe fix that adds `keywords` to one part of a parameter's schema.

    Gives None if that part is in `$defs`, where other parameters may use it too.
    """
    own = parameter.node.path
    if part.path[: len(own)] != own:
        return None
    edits = (Put((*part.path, keyword), value) for keyword, value in keywords.items())
    return Fix(tuple(edits), safe=False)
