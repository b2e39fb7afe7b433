"""Normalises an OpenAPI document's schemas on demand, each at the place where it is written."""

from toolschema.diagnostics import Diagnostic
from toolschema.importers.openapi.document import ApiDocument
from toolschema.schema.node import Node, walk
from toolschema.schema.references import Located
from toolschema.schema.shared import FileScope, SharedDefinition
from toolschema.values import KeyPath, to_pointer

# Marks a node whose `$ref` dangles or loops, which normalising has removed. It holds the node's
# path, and as a keyword it survives merging. No schema that reaches one is imported.
BROKEN_REF = "$brokenRef"


class SchemaLoader:
    """Its nodes belong to the import alone, which rewrites them in place."""

    def __init__(self, api: ApiDocument) -> None:
        self.api = api
        self._scope = FileScope(None, api.files, api.is_yaml)
        self._loaded: list[SharedDefinition] = []
        self.definitions: dict[str, Node] = self._scope.schema.definitions

    def load(self, written: Located) -> str:
        """Normalise a schema and all that it refers to, and give its key in `definitions`."""
        nodes = self._scope.schema.own_nodes
        known = len(nodes)
        self._loaded.append(self._scope.definition(written))
        for node in map(without_nullable, nodes[known:]):
            if "$ref" in node.written and "$ref" not in node:
                node[BROKEN_REF] = node.path
        return self._loaded[-1].ref

    def target(self, ref: str) -> str:
        """The definition that `ref` ends at, past those that are nothing but another `$ref`."""
        while self.definitions[ref].keys() == {"$ref"}:
            ref = self.definitions[ref]["$ref"]
        return ref

    def skip_aliases(self) -> None:
        """Point each `$ref` at its `target`. A document in several files has an alias for each."""
        for node in walk(self.definitions.values()):
            if "$ref" in node:
                node["$ref"] = self.target(node["$ref"])

    def errors(self) -> list[Diagnostic]:
        """What is malformed in the schemas that have been loaded, and was left out."""
        definitions = self._scope.reachable(self._loaded)
        return [found for each in definitions for found in each.diagnostics if found.is_error]

    def place(self, path: KeyPath) -> str:
        """A path as a `$ref` would write it."""
        file = "" if path[0] == self.api.root.path[0] else path[0]
        return f"{file}#{to_pointer(path[1:])}"


def without_nullable(node: Node) -> Node:
    """The node that holds the constraints of `node`, which `nullable` moves into a union."""
    is_wrapped = node.written.get("nullable") is True and "anyOf" in node
    return node["anyOf"][0] if is_wrapped else node
