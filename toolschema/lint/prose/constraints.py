"""Parameters whose prose states a constraint, and the edit that moves it into their schema."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from toolschema.fix import Fix, Put
from toolschema.lint.prose.arguments import argument_notes
from toolschema.schema.model import Parameter
from toolschema.schema.node import Node
from toolschema.spec.model import Tool
from toolschema.values import Json


class Stated(NamedTuple):
    parameter: Parameter
    text: str
    slot: Node  # the part of its schema that has the type

    def fix(self, keywords: Mapping[str, Json]) -> Fix | None:
        """None for a definition, which may serve other parameters too."""
        own = self.parameter.node.path
        if self.slot.path[: len(own)] != own:
            return None
        edits = (Put((*self.slot.path, keyword), value) for keyword, value in keywords.items())
        return Fix(tuple(edits), safe=False)


def stating(tool: Tool, clue: re.Pattern[str], types: tuple[str, ...]) -> Iterator[Stated]:
    """The parameters of `types`, without an enum, whose description or docstring has `clue`."""
    schema = tool.parameters
    candidates = [
        parameter
        for parameter in schema.parameters
        if type(named := parameter.node.get("type")) is not str or named in types
    ]
    notes: dict[str, str] = {}
    if candidates and "\n" in (docstring := tool.description or "") and clue.search(docstring):
        notes = argument_notes(docstring, {p.name for p in schema.parameters})
    for parameter in candidates:
        node = parameter.node
        text = node.get("description") or schema.lookup(node, "description") or ""
        if notes and parameter.is_top_level:
            text = f"{text}\n{notes.get(parameter.name, '')}".strip()
        if clue.search(text) and (slot := _slot(schema.parts(node), types)):
            yield Stated(parameter, text, slot)


def _slot(parts: list[Node], types: tuple[str, ...]) -> Node | None:
    typed = [part for part in parts if part.get("type", "null") != "null"]
    if len(typed) != 1 or any("enum" in part or "const" in part for part in parts):
        return None
    named = typed[0]["type"]
    return typed[0] if named in types or set(named) <= {*types, "null"} else None
