"""Rewrites a normalised schema as the plain JSON Schema 2020-12 that a spec holds."""

import json

from toolschema.files.linked import LinkedFile
from toolschema.schema.keywords import IGNORE_KEY
from toolschema.schema.model import Schema
from toolschema.schema.node import Keywords, Node, bundle, walk
from toolschema.schema.normalise import normalise
from toolschema.schema.shared import FileScope
from toolschema.schema.upgrade import upgrade_keywords
from toolschema.values import Json, KeyPath, compact, to_pointer

_FIRST = ("$ref", "type", "format", "title", "description", "enum", "const", "default")
_LAST = ("items", "properties", "required", "additionalProperties", "$defs")
_LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_RANK = {key: rank for rank, key in enumerate((*_FIRST, *_LOWER_BOUNDS, None, *_LAST))}


def plain_schema(schema: Schema, scope: FileScope, name: str) -> Json:
    """Write `schema` in 2020-12's keywords, unless that would change it or hide a fault in it.

    `scope` has the `$defs` of the spec that it goes into, and `name` its tool's.
    """
    if reaches_other_files(schema):  # the spec may be saved anywhere, so it must stand alone
        return json.loads(compact(bundle(schema.root, schema.definitions)))
    if not schema.diagnostics:
        plain = _Writer(schema).write(schema.root)
        if meaning(normalise(plain, (), scope, name)) == meaning(schema):
            return plain
    return schema.root.source


def reaches_other_files(schema: Schema) -> bool:
    paths = (definition.path for definition in schema.definitions.values())
    return any(path and isinstance(path[0], LinkedFile) for path in paths)


def is_spelled_plainly(schema: Schema) -> bool:
    """Whether it is free of nulls, boolean schemas and older spellings, which clients trip on."""
    sources = (node.source for node in schema.nodes)
    return all(
        isinstance(source, dict) and upgrade_keywords(source)[0] == source for source in sources
    )


def meaning(schema: Schema) -> object:
    """A value that is equal for two schemas if they convert alike and have the same faults."""
    reached = (node["$ref"] for node in walk([schema.root], schema.definitions) if "$ref" in node)
    definitions = {ref: compact(schema.definitions[ref]) for ref in set(reached)}
    return (
        compact(schema.root),
        definitions,
        sorted(str(diagnostic.rule) for diagnostic in schema.diagnostics),
    )


def put_in_reading_order(keywords: Keywords) -> None:
    """Sort the keywords of a generated schema: first what a value is, then what it holds."""
    for key in sorted(keywords, key=lambda key: _RANK.get(key, _RANK[None])):
        keywords[key] = keywords.pop(key)


class _Writer:
    """Turns nodes back into plain data, with the comments and `$defs` that normalising removed."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        by_path = {node.path: node for node in schema.nodes}
        self._declared: dict[KeyPath, dict[str, Node]] = {}
        for path in schema.declared:
            self._declared.setdefault(path[:-2], {})[str(path[-1])] = by_path[path]

    def write(self, top: Node) -> Json:
        plain = json.loads(compact(top))
        for node, keywords in list(zip(walk([top]), walk([plain]), strict=True)):
            if "$ref" in node:
                others = {key: keywords.pop(key) for key in node if key != "$ref"}
                keywords.update({"$ref": self._ref(node["$ref"]), **others})
            keywords |= {k: node.written[k] for k in ("$comment", IGNORE_KEY) if k in node.written}
            if declared := self._declared.pop(node.path, None):
                keywords["$defs"] = {name: self.write(each) for name, each in declared.items()}
        return plain

    def _ref(self, ref: str) -> str:
        root, path = self._schema.root.path, self._schema.definitions[ref].path
        if path[: len(root)] != root:
            return ref  # it is one of the file's own
        steps = path[len(root) :]
        if steps[:1] in (("definitions",), ("defs",)):
            steps = ("$defs", *steps[1:])
        return "#" + to_pointer(steps).replace("%", "%25")
