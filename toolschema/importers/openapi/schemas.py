"""Rewrites OpenAPI's schemas as plain JSON Schema, for requests or for responses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal

from toolschema.importers.openapi.discriminators import rewrite_discriminators
from toolschema.importers.openapi.document import ApiDocument, Unusable, why_dangling
from toolschema.importers.openapi.loader import BROKEN_REF, SchemaLoader
from toolschema.importers.plain_schema import put_in_reading_order
from toolschema.schema.merge import flatten
from toolschema.schema.node import Node, children, parts, types_of, walk
from toolschema.schema.references import Located

_NOT_FOR_A_MODEL = frozenset(
    {"xml", "externalDocs", "discriminator", "readOnly", "writeOnly", "collectionFormat"}
)


class Schemas:
    """All the schemas of one direction, read together so that each component is read once.

    A property that has the keyword `hidden` does not travel in this direction.
    """

    def __init__(
        self, written: Iterable[Located], api: ApiDocument, hidden: Literal["readOnly", "writeOnly"]
    ) -> None:
        self._loader = loader = SchemaLoader(api)
        self.definitions = loader.definitions
        self._roots = {each.path: loader.load(each) for each in written}
        roots = [self.definitions[ref] for ref in self._roots.values()]
        loader.skip_aliases()
        self._notes = rewrite_discriminators(loader, roots)
        self._hide_properties(list(walk(roots, self.definitions)), hidden)
        for node in walk(roots, self.definitions):
            _make_plain(node)
        self._errors = loader.errors()
        self._faults = self._trace_faults()

    def node(self, written: Located) -> Node:
        """One of the schemas that were given. Raises `Unusable` if a `$ref` in it is broken."""
        ref = self._roots[written.path]
        if ref in self._faults:
            raise Unusable(self._faults[ref])
        return self.definitions[ref]

    def flat(self, node: Node) -> Node:
        return flatten(node, self.definitions)

    def notes(self, used: Iterable[Node]) -> Iterator[str]:
        """A line for each malformed keyword that `used` reach. A tool is of use without it."""
        yield from self._notes
        paths = {node.path for node in walk(used, self.definitions)}
        for error in self._errors:
            if error.path[-1] != "$ref" and not paths.isdisjoint((error.path, error.path[:-1])):
                yield f"left out a keyword at {self._loader.place(error.path)}: {error.message}"

    def _hide_properties(self, nodes: list[Node], hidden: str) -> None:
        """Remove each hidden property from every `allOf` part that declares or requires it."""
        marked = []
        for node in nodes:
            names = {
                name
                for part in self._all_of(node)
                for name, schema in part.get("properties", {}).items()
                if any(piece.get(hidden) for piece in self._all_of(schema))
            }
            if names:
                marked.append((node, names))
        for node, names in marked:
            _remove_properties(node, names)
        for node, names in marked:
            if any(_mentions(part, names) for part in self._all_of(node)):
                # Other schemas share that part and keep the property, so this one gets a copy.
                flat = self.flat(node)
                _remove_properties(flat, names)
                node.clear()
                node.update(flat)

    def _all_of(self, node: Node) -> list[Node]:
        return parts(node, self.definitions, ("allOf",))

    def _trace_faults(self) -> dict[str, str]:
        """For each definition that reaches a broken `$ref`, what is wrong with that."""
        causes = {e.path[:-1]: why_dangling(e) for e in self._errors if e.path[-1] == "$ref"}
        faults, users = {}, defaultdict(list)
        for ref, definition in self.definitions.items():
            if definition.path == self._loader.api.root.path:
                faults[ref] = "`#` is the whole document, not a schema"
            for node in walk([definition]):
                if "$ref" in node:
                    users[node["$ref"]].append(ref)
                if BROKEN_REF in node:
                    faults[ref] = causes.get(node[BROKEN_REF], "a `$ref` leads back to itself")
        pending = list(faults)
        for ref in pending:  # which grows
            for user in users[ref]:
                if user not in faults:
                    faults[user] = faults[ref]
                    pending.append(user)
        return faults


def _mentions(node: Node, names: set[str]) -> bool:
    return not names.isdisjoint([*node.get("properties", ()), *node.get("required", ())])


def _remove_properties(node: Node, names: set[str]) -> None:
    """Remove properties from `node` and from the `allOf` parts that are written in it."""
    for part in walk([node], keywords=("allOf",)):
        if "properties" in part:
            part["properties"] = {n: m for n, m in part["properties"].items() if n not in names}
        if required := [name for name in part.pop("required", ()) if name not in names]:
            part["required"] = required


def _make_plain(node: Node) -> None:
    if node.get("x-nullable") is True and "type" in node and "null" not in types_of(node):
        node["type"] = [*types_of(node), "null"]
        if "enum" in node and None not in node["enum"]:
            node["enum"] = [*node["enum"], None]
    for keyword in [key for key in node if key in _NOT_FOR_A_MODEL or key.startswith("x-")]:
        del node[keyword]
    if "properties" in node:
        node.setdefault("type", "object")
    if node.get("required") == []:
        del node["required"]
    for branch in children(node, ("anyOf", "oneOf")):
        # OpenAPI 3.0 has no type for null, so generators write this and mean nothing else.
        if branch.source == {"nullable": True}:
            branch["type"] = "null"
    put_in_reading_order(node)
