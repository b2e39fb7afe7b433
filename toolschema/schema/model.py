"""A whole normalised schema: its root, its definitions and what is wrong with it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from toolschema.diagnostics import Diagnostic
from toolschema.schema.graph import on_cycles
from toolschema.schema.keywords import HOLDS_SCHEMAS
from toolschema.schema.node import Node, parts, walk
from toolschema.values import Json, KeyPath

if TYPE_CHECKING:
    from toolschema.schema.validate import Validator

# Properties under the other keywords test or refine a parameter that is declared elsewhere.
_DECLARING = HOLDS_SCHEMAS - {"not", "if", "then", "else", "dependentSchemas", "contains"}


class Parameter(NamedTuple):
    """A named property, at any depth. `owner` is the object that declares it."""

    name: str
    node: Node
    owner: Node
    is_top_level: bool
    is_required: bool


@dataclass(eq=False)
class Schema:
    root: Node
    definitions: dict[str, Node] = field(default_factory=dict)  # by `$ref`
    nodes: list[Node] = field(default_factory=list)  # every one that is written, once
    diagnostics: list[Diagnostic] = field(default_factory=list)
    declared: list[KeyPath] = field(default_factory=list)  # its own `$defs` entries
    is_old_draft: bool = False

    def parts(self, node: Node) -> list[Node]:
        """`node`, and what describes the same value through `$ref`, `allOf` and unions."""
        return parts(node, self.definitions)

    def lookup(self, node: Node, keyword: str) -> Json:
        """The value of `keyword` in the first of `parts(node)` that has it, or None."""
        return next((part[keyword] for part in self.parts(node) if keyword in part), None)

    @cached_property
    def parameters(self) -> list[Parameter]:
        top_level = set(map(id, self.parts(self.root)))
        found = []
        for owner in walk([self.root], self.definitions, _DECLARING):
            if "properties" in owner:
                required, is_top_level = set(owner.get("required", ())), id(owner) in top_level
                found += [
                    Parameter(name, member, owner, is_top_level, name in required)
                    for name, member in owner["properties"].items()
                ]
        return found

    @cached_property
    def recursive(self) -> frozenset[str]:
        """The references whose definition leads back to itself."""
        edges = {
            ref: [node["$ref"] for node in walk([definition]) if "$ref" in node]
            for ref, definition in self.definitions.items()
        }
        return frozenset(on_cycles(edges))

    @cached_property
    def validator(self) -> "Validator":
        from toolschema.schema.validate import Validator

        return Validator(self.root, self.definitions)
