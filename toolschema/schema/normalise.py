"""Normalising a schema: well-formed 2020-12 nodes, with every reference at `#` or in `$defs`."""

from collections import ChainMap

from toolschema.diagnostics import Diagnostic
from toolschema.schema.model import Schema
from toolschema.schema.node import ROOT_REF, Node
from toolschema.schema.node_builder import NodeBuilder
from toolschema.schema.references import (
    DefinitionNames,
    Located,
    Resolver,
    definition_name,
    remove_reference_cycles,
)
from toolschema.schema.shared import FileScope, SharedDefinition
from toolschema.values import Json, KeyPath


def normalise(
    written: Json,
    path: KeyPath = (),
    scope: FileScope | None = None,
    name: str = "",
    claimed: set[str] | None = None,
) -> Schema:
    """Normalise a schema. What is malformed is left out, and listed in `diagnostics`.

    A title on the root that only repeats `name` is dropped. `claimed` has the `$ref` of each shared
    definition that an earlier schema has in its `own_nodes`; this call adds to it.
    """
    if scope is None:
        scope = FileScope()
    root = Located(written, path)
    normaliser = _Normaliser(root, scope, name, shares=True)
    if not normaliser.shared:
        return normaliser.schema
    reached = scope.reachable(normaliser.shared)
    if not normaliser.can_share(reached):
        return _Normaliser(root, scope, name, shares=False).schema
    _add_shared(normaliser.schema, scope, reached, set() if claimed is None else claimed)
    return normaliser.schema


def _add_shared(
    schema: Schema, scope: FileScope, reached: list[SharedDefinition], claimed: set[str]
) -> None:
    schema.shared = scope.schema
    for definition in reached:
        schema.definitions[definition.ref] = definition.node
        schema.diagnostics += definition.diagnostics
        if definition.ref in claimed:
            schema.borrowed[definition.ref] = definition.nodes
        else:
            claimed.add(definition.ref)
            schema.own_nodes += definition.nodes
            schema.declared += definition.declared


class _Normaliser:
    """Normalises one schema.

    With `shares`, the file's shared definitions are listed in `shared`. Without, they are built
    again as this schema's own.
    """

    def __init__(self, root: Located, scope: FileScope, name: str, shares: bool) -> None:
        dialect = root.value.get("$schema", "") if isinstance(root.value, dict) else ""
        self._scope = scope
        self._resolver = Resolver(root, scope.definitions, scope.files)
        self._builder = builder = NodeBuilder(self._resolver, str(dialect), scope.is_yaml)
        self._shares = shares and not builder.is_old_draft
        self.shared: list[SharedDefinition] = []
        self.schema = Schema(
            builder.build(*root, "", name),
            own_nodes=builder.nodes,
            diagnostics=builder.diagnostics,
            declared=builder.declared,
            is_old_draft=builder.is_old_draft,
        )
        if builder.references:
            self._link()

    def can_share(self, reached: list[SharedDefinition]) -> bool:
        """Whether the shared definitions mean the same here as they do for any other tool."""
        for definition in reached:
            if definition.has_identifiers or definition.ref in self.schema.definitions:
                return False
            for reference in definition.dangling:
                if isinstance(self._resolver.find(reference), Located):
                    return False
        return True

    def _link(self) -> None:
        """Resolve each reference, and build the schemas that only a reference reaches."""
        schema, builder = self.schema, self._builder
        names = DefinitionNames({schema.root.path: ROOT_REF})
        by_path: dict[KeyPath, Node] = {}
        indexed, linked = 0, []
        for reference in builder.references:  # grows during the loop
            found = self._resolver.find(reference)
            if isinstance(found, Diagnostic):
                schema.diagnostics.append(found)
            elif self._shares and self._scope.holds(found.path):
                self.shared.append(self._scope.definition(found))
                linked.append(reference.point_at(self.shared[-1].ref))
            else:
                by_path.update((node.path, node) for node in builder.nodes[indexed:])
                indexed = len(builder.nodes)
                if found.path not in by_path:
                    base = self._resolver.base_of(found, reference.base)
                    by_path[found.path] = builder.build(*found, base, definition_name(found.path))
                ref = names.ref(found.path)
                schema.definitions[ref] = by_path[found.path]
                linked.append(reference.point_at(ref))
        schema.diagnostics += self._resolver.ambiguous_references()
        definitions = ChainMap(schema.definitions, self._scope.schema.definitions)
        schema.diagnostics += remove_reference_cycles(linked, definitions)
