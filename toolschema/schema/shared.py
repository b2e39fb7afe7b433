"""The definitions that a file's tools share. Each is normalised once, however many use it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from toolschema.diagnostics import Diagnostic
from toolschema.files.linked import LinkedFile, LinkedFiles
from toolschema.schema.model import Schema
from toolschema.schema.node import Node, new_node
from toolschema.schema.node_builder import NodeBuilder
from toolschema.schema.references import (
    DefinitionNames,
    Located,
    Reference,
    Resolver,
    definition_name,
    remove_reference_cycles,
)
from toolschema.values import KeyPath

# What these mean depends on the tool around them.
_IDENTIFIERS = frozenset(
    {"$id", "$anchor", "$dynamicAnchor", "$dynamicRef", "$recursiveAnchor", "$recursiveRef"}
)


@dataclass(eq=False, repr=False)
class SharedDefinition:
    """One normalised definition, and the others that it refers to."""

    ref: str
    node: Node
    nodes: list[Node]  # all that are written in it
    diagnostics: list[Diagnostic]
    declared: list[KeyPath]  # the entries of its own `$defs`
    has_identifiers: bool
    uses: list["SharedDefinition"] = field(default_factory=list)
    dangling: list[Reference] = field(default_factory=list)  # a tool may define their targets


class FileScope:
    """What a tool's schemas can refer to beyond themselves: its file's `$defs`, and other files."""

    def __init__(
        self,
        definitions: Located | None = None,
        files: LinkedFiles | None = None,
        is_yaml: bool = False,
    ) -> None:
        self.definitions = definitions
        self.files = files
        self.is_yaml = is_yaml
        self._by_path: dict[KeyPath, SharedDefinition] = {}

    @cached_property
    def schema(self) -> Schema:
        """All the definitions that any tool has reached so far, under an empty root."""
        return Schema(new_node(()))

    def holds(self, path: KeyPath) -> bool:
        """Whether the schema at `path` is a shared one."""
        if path and isinstance(path[0], LinkedFile):
            return True
        shared = self.definitions
        return shared is not None and path[: len(shared.path)] == shared.path

    def definition(self, written: Located) -> SharedDefinition:
        """Return a shared schema, normalised together with all that it leads to."""
        if written.path not in self._by_path:
            self._normalise(written)
        return self._by_path[written.path]

    def reachable(self, starts: Iterable[SharedDefinition]) -> list[SharedDefinition]:
        """List `starts`, and each definition that they lead to."""
        found = list(dict.fromkeys(starts))
        seen = set(found)
        for definition in found:  # grows during the loop
            for used in definition.uses:
                if used not in seen:
                    seen.add(used)
                    found.append(used)
        return found

    def _normalise(self, start: Located) -> None:
        pending = [self._build(start, "")]
        linked = []
        for definition, references in pending:  # grows during the loop
            for reference in references:
                found = self._resolver.find(reference)
                if isinstance(found, Diagnostic) or not self.holds(found.path):
                    definition.dangling.append(reference)
                    if isinstance(found, Diagnostic):
                        definition.diagnostics.append(found)
                    continue
                if found.path not in self._by_path:
                    pending.append(self._build(found, reference.base))
                definition.uses.append(self._by_path[found.path])
                linked.append(reference.point_at(definition.uses[-1].ref))
        for diagnostic in remove_reference_cycles(linked, self.schema.definitions):
            for length in range(len(diagnostic.path)):
                if enclosing := self._by_path.get(diagnostic.path[:length]):
                    enclosing.diagnostics.append(diagnostic)

    def _build(self, written: Located, base: str) -> tuple[SharedDefinition, list[Reference]]:
        builder = NodeBuilder(self._resolver, is_yaml=self.is_yaml)
        base = self._resolver.base_of(written, base)
        node = builder.build(*written, base, definition_name(written.path))
        definition = SharedDefinition(
            self._names.ref(written.path),
            node,
            builder.nodes,
            builder.diagnostics,
            builder.declared,
            has_identifiers=any(not _IDENTIFIERS.isdisjoint(n.written) for n in builder.nodes),
        )
        self._by_path[written.path] = definition
        self.schema.definitions[definition.ref] = node
        self.schema.own_nodes += builder.nodes
        return definition, builder.references

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(Located({}, ()), self.definitions, self.files)

    @cached_property
    def _names(self) -> DefinitionNames:
        return DefinitionNames({})
