"""Schemas as a spec writes them."""

import json

from toolschema.schema.keywords import IGNORE_KEY
from toolschema.schema.model import Schema
from toolschema.schema.node import Keywords, Node, walk
from toolschema.schema.normalise import normalise
from toolschema.schema.references import Located
from toolschema.schema.upgrade import upgrade_keywords
from toolschema.values import Json, KeyPath, compact, to_pointer

_FIRST = ("$ref", "type", "format", "title", "description", "enum", "const", "default")
_LAST = ("items", "properties", "required", "additionalProperties", "$defs")
_LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_RANK = {key: rank for rank, key in enumerate((*_FIRST, *_LOWER_BOUNDS, None, *_LAST))}


def plain_schema(schema: Schema, shared: Located | None, name: str) -> Json:
    """`schema` as 2020-12 spells it, or as it is written if that would hide or change a thing.

    `shared` is the `$defs` of the spec that it goes into, and `name` its tool's.
    """
    if not schema.diagnostics:
        plain = _Writer(schema).write(schema.root)
        if meaning(normalise(plain, (), shared, name)) == meaning(schema):
            return plain
    return schema.root.source


def is_spelled_plainly(schema: Schema) -> bool:
    """Whether it is free of nulls, boolean schemas and older spellings, which clients trip on."""
    sources = (node.source for node in schema.nodes)
    return all(
        isinstance(source, dict) and upgrade_keywords(source)[0] == source for source in sources
    )


def meaning(schema: Schema) -> object:
    """All that conversion sees of a schema, with the order of keys, and what is wrong with it."""
    reached = (node["$ref"] for node in walk([schema.root], schema.definitions) if "$ref" in node)
    definitions = {ref: compact(schema.definitions[ref]) for ref in set(reached)}
    return (
        compact(schema.root),
        definitions,
        sorted(str(diagnostic.rule) for diagnostic in schema.diagnostics),
    )


def put_in_reading_order(keywords: Keywords) -> None:
    """For generated schemas, whose order nobody chose: what a value is, then what it holds."""
    for key in sorted(keywords, key=lambda key: _RANK.get(key, _RANK[None])):
        keywords[key] = keywords.pop(key)


class _Writer:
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
