"""Widening: building one schema that allows all that several do.

It is used where a union or a condition cannot be sent.
"""

from collections.abc import Collection, Iterator
from itertools import islice

from toolschema.schema.keywords import (
    CONDITIONS,
    CONSTRAINTS,
    DESCRIBING_KEYWORDS,
    IN_PLACE,
    OTHER_KEYS,
)
from toolschema.schema.kinds import as_types, enum_values, kinds
from toolschema.schema.merge import flatten, member_of
from toolschema.schema.model import Schema
from toolschema.schema.node import Node, children, is_any, is_never
from toolschema.values import hash_key, json_type


def any_of(nodes: list[Node], schema: Schema) -> Node:
    """Return the union of `nodes`, without duplicates. A union of enums becomes one enum."""
    if len(nodes) == 1:
        return nodes[0]
    distinct: dict[object, Node] = {}
    for node in nodes:
        distinct.setdefault(hash_key({k: v for k, v in node.items() if k in CONSTRAINTS}), node)
    first, variants = nodes[0], list(distinct.values())
    description = "\n".join(dict.fromkeys(n["description"] for n in nodes if n.get("description")))
    annotations = {"description": description} if description else {}
    if len(variants) == 1:
        return first.derive({**first, **annotations})
    if all("default" in node and node["default"] == first["default"] for node in nodes):
        annotations["default"] = first["default"]
    if any(map(is_any, variants)):
        return first.derive(annotations)
    lists = [enum_values(flatten(variant, schema.definitions)) for variant in variants]
    if None in lists:
        return first.derive(
            {"anyOf": [node.without(*annotations) for node in variants], **annotations}
        )
    values = list({hash_key(v): v for listed in lists for v in listed or ()}.values())
    types = as_types(frozenset(map(json_type, values)))
    return first.derive(
        {**({"type": types[0]} if len(types) == 1 else {}), "enum": values, **annotations}
    )


def declare_branch_properties(node: Node, keywords: Collection[str], schema: Schema) -> Node:
    """Add to an object's `properties` the keys that are mentioned only under `keywords`.

    The caller is about to drop those keywords, and a model is offered only declared keys. So
    `anyOf: [{properties: {a: A}}, {properties: {b: B}}]` adds `properties: {a: A, b: B}`.
    """
    if node.get("additionalProperties") is False:
        return node
    own = node.get("properties", {})
    widened = node.derive(node)
    branches = list(_branches(node, keywords, schema, frozenset(own), set()))
    schemas_by_name = _branch_properties(node, branches)
    for name in _mentioned_names(node, [branch for branch, _ in branches]):
        if name not in own:
            schemas_by_name.setdefault(name, [member_of(node, name)])
    open_branches = [branch for branch, _ in branches if is_open(branch)]
    if open_branches and "additionalProperties" not in node:
        widened["additionalProperties"] = True
        _add_from_open_branches(schemas_by_name, open_branches)
    if schemas_by_name:
        widened["properties"] = own | {
            name: any_of(v, schema) for name, v in schemas_by_name.items()
        }
    if required := _always_required(node, keywords, schema):
        widened["required"] = required
    return widened


def _branch_properties(
    node: Node, branches: list[tuple[Node, frozenset[str]]]
) -> dict[str, list[Node]]:
    """Map each key that only the branches declare to the schemas that its value may have."""
    schemas_by_name: dict[str, list[Node]] = {}
    for branch, outer_names in branches:
        for name, member in branch.get("properties", {}).items():
            if name not in outer_names and not is_never(member):
                schemas_by_name.setdefault(name, []).append(member)
    if is_open(node):
        is_conditional = not node.keys().isdisjoint(CONDITIONS)
        for name, variants in schemas_by_name.items():
            if is_conditional or len(variants) < len(branches):
                # Where no branch that declares the key applies, the object's own rule does.
                variants.append(member_of(node, name))
    return schemas_by_name


def _add_from_open_branches(
    schemas_by_name: dict[str, list[Node]], open_branches: list[Node]
) -> None:
    """Add to each key's schemas what the open branches that do not declare it allow there."""
    # Branches with the same rules for undeclared keys give the same schema, so one is enough.
    alike: dict[object, list[Node]] = {}
    for branch in open_branches:
        rules = [branch.get(key) for key in ("additionalProperties", "patternProperties")]
        alike.setdefault(hash_key(rules), []).append(branch)
    for name, variants in schemas_by_name.items():
        for group in alike.values():
            undeclaring = (branch for branch in group if name not in branch.get("properties", ()))
            variants += [member_of(branch, name) for branch in islice(undeclaring, 1)]


def is_open(node: Node) -> bool:
    """Whether an object says that it takes keys besides those it names."""
    if (
        node.get("additionalProperties", False) is False
        and "unevaluatedProperties" not in node
        and "patternProperties" not in node
    ):
        return False  # a shortcut for the usual case
    rest = (node.get(key, False) for key in OTHER_KEYS)
    return not all(map(is_never, (*rest, *node.get("patternProperties", {}).values())))


def _branches(
    node: Node,
    keywords: Collection[str],
    schema: Schema,
    outer_names: frozenset[str],
    seen: set[int],
) -> Iterator[tuple[Node, frozenset[str]]]:
    """Yield each subschema under `keywords` that may apply to the object, at any depth.

    Each comes with the property names that its enclosing schemas declare.
    """
    # An `allOf` here holds what `flatten` could not merge, so it is not flattened again.
    all_of_ids = set(map(id, node.get("allOf", ())))
    for child in children(node, DESCRIBING_KEYWORDS.intersection(keywords)):
        if id(child) not in seen and "object" in kinds(child, schema.definitions):
            seen.add(id(child))
            branch = child if id(child) in all_of_ids else flatten(child, schema.definitions)
            yield branch, outer_names
            if not DESCRIBING_KEYWORDS.isdisjoint(branch):
                names = outer_names.union(branch.get("properties", ()))
                yield from _branches(branch, IN_PLACE, schema, names, seen)


def _mentioned_names(node: Node, branches: list[Node]) -> Iterator[str]:
    """Yield the keys that `required`, conditions and object literals refer to."""
    for part in (node, *branches):
        yield from part.get("required", ())
        for name, needs in part.get("dependentRequired", {}).items():
            yield from (name, *needs)
        yield from part.get("dependentSchemas", ())
        yield from part.get("if", {}).get("properties", ())
        yield from part.get("if", {}).get("required", ())
        for value in enum_values(part) or ():
            yield from value if isinstance(value, dict) else ()


def _always_required(node: Node, keywords: Collection[str], schema: Schema) -> list[str]:
    """List the keys that the object requires, and those that every branch of a union does."""
    required = list(node.get("required", ()))
    for keyword in ("anyOf", "oneOf"):
        if keyword in node and keyword in keywords:
            lists = [flatten(b, schema.definitions).get("required", ()) for b in node[keyword]]
            in_all = set(lists[0]).intersection(*lists)
            required += [name for name in lists[0] if name in in_all]
    return list(dict.fromkeys(required))
