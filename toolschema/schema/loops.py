"""Recursion that no finite value is sure to get out of."""

from collections.abc import Iterable, Iterator

from toolschema.schema.graph import on_cycles
from toolschema.schema.keywords import COMBINATORS
from toolschema.schema.model import Schema
from toolschema.schema.node import Node, children


def required_loops(schema: Schema, among: Iterable[str] | None = None) -> list[Node]:
    """The `$ref` nodes on a loop with no optional property, and no array that may be empty.

    Null does not count as a way out, nor does a map that may be empty.
    """
    refs = sorted(schema.recursive if among is None else among)
    referring = {ref: list(_unavoidable(schema.definitions[ref])) for ref in refs}
    by_id = {id(node): node for nodes in referring.values() for node in nodes}
    edges = {key: [*map(id, referring.get(node["$ref"], ()))] for key, node in by_id.items()}
    return [by_id[key] for key in on_cycles(edges)]


def _unavoidable(node: Node) -> Iterator[Node]:
    if "$ref" in node:
        yield node
    required = set(node.get("required", ()))
    below = children(node, (*COMBINATORS, "additionalProperties", "prefixItems"))
    below += [member for name, member in node.get("properties", {}).items() if name in required]
    if node.get("minItems") or isinstance(node.get("type"), list):
        below += children(node, ("items",))
    for child in below:
        yield from _unavoidable(child)
