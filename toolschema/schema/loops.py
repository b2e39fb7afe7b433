"""Finding required recursion: cycles of references with no optional step."""

from collections.abc import Iterable, Iterator

from toolschema.schema.graph import on_cycles
from toolschema.schema.keywords import COMBINATORS
from toolschema.schema.model import Schema
from toolschema.schema.node import Node, children


def required_loops(schema: Schema, among: Iterable[str] | None = None) -> list[Node]:
    """List the `$ref` nodes on a cycle with no optional property and no array that may be empty.

    Neither a nullable value nor a map that may be empty counts as an optional step.
    """
    refs = sorted(schema.recursive if among is None else among)
    referring = {ref: list(_required_refs(schema.definitions[ref])) for ref in refs}
    by_id = {id(node): node for nodes in referring.values() for node in nodes}
    edges = {key: [*map(id, referring.get(node["$ref"], ()))] for key, node in by_id.items()}
    return [by_id[key] for key in on_cycles(edges)]


def _required_refs(node: Node) -> Iterator[Node]:
    """Yield the `$ref` nodes that are reached from `node` without an optional step."""
    if "$ref" in node:
        yield node
    required = set(node.get("required", ()))
    below = children(node, (*COMBINATORS, "additionalProperties", "prefixItems"))
    below += [member for name, member in node.get("properties", {}).items() if name in required]
    if node.get("minItems") or isinstance(node.get("type"), list):
        below += children(node, ("items",))
    for child in below:
        yield from _required_refs(child)
