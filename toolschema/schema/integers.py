"""Whole numbers that arrive as floats, as they do through protocol buffers."""

from toolschema.schema.keywords import DESCRIBING
from toolschema.schema.kinds import enum_values
from toolschema.schema.merge import item_of, member_of
from toolschema.schema.model import Schema
from toolschema.schema.node import Node, types_of, walk
from toolschema.values import Json


def with_integers(value: Json, schema: Schema) -> Json:
    """`value` with 3.0 as 3 wherever the schema speaks of an integer."""
    return _restored(value, [schema.root], schema)


def _restored(value: Json, nodes: list[Node], schema: Schema) -> Json:
    if not _has_whole_float(value):
        return value
    nodes = [node for node in walk(nodes, schema.definitions, DESCRIBING) if node]
    if isinstance(value, dict):
        return {k: _restored(v, [member_of(n, k) for n in nodes], schema) for k, v in value.items()}
    if isinstance(value, list):
        return [_restored(v, [item_of(n, i) for n in nodes], schema) for i, v in enumerate(value)]
    return int(value) if any(_wants_integer(node, value) for node in nodes) else value


def _has_whole_float(value: Json) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_whole_float, value.values() if isinstance(value, dict) else value))
    return isinstance(value, float) and value.is_integer()


def _wants_integer(node: Node, value: float) -> bool:
    listed = enum_values(node) or ()
    return "integer" in types_of(node) or any(type(v) is int and v == value for v in listed)
