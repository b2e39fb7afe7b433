"""One schema that allows what several do, for when a union or a condition cannot be sent."""

from collections.abc import Collection, Iterator
from itertools import islice

from toolschema.schema.keywords import CONDITIONS, CONSTRAINTS, DESCRIBING, IN_PLACE
from toolschema.schema.kinds import as_types, enum_values, kinds
from toolschema.schema.merge import flatten, member_of
from toolschema.schema.model import Schema
from toolschema.schema.node import Node, children, is_any, is_never
from toolschema.values import hash_key, json_type

_OPENING = ("additionalProperties", "patternProperties")
_ALSO_OPENING = ("unevaluatedProperties", "patternProperties")


def any_of(nodes: list[Node], schema: Schema) -> Node:
    """The union of `nodes`, without repeats. Lists of values become one list."""
    if len(nodes) == 1:
        return nodes[0]
    distinct: dict[object, Node] = {}
    for node in nodes:
        distinct.setdefault(hash_key({k: v for k, v in node.items() if k in CONSTRAINTS}), node)
    first, variants = nodes[0], list(distinct.values())
    about = "\n".join(dict.fromkeys(n["description"] for n in nodes if n.get("description")))
    notes = {"description": about} if about else {}
    if len(variants) == 1:
        return first.derive({**first, **notes})
    if all("default" in node and node["default"] == first["default"] for node in nodes):
        notes["default"] = first["default"]
    if any(map(is_any, variants)):
        return first.derive(notes)
    lists = [enum_values(flatten(variant, schema.definitions)) for variant in variants]
    if None in lists:
        return first.derive({"anyOf": [node.without(*notes) for node in variants], **notes})
    values = list({hash_key(v): v for listed in lists for v in listed or ()}.values())
    types = as_types(frozenset(map(json_type, values)))
    return first.derive(
        {**({"type": types[0]} if len(types) == 1 else {}), "enum": values, **notes}
    )


def declare_all(node: Node, keywords: Collection[str], schema: Schema) -> Node:
    """An object that also names the keys which only its `keywords` spoke of.

    Those keywords are about to be lost, and a model is offered only the keys that are named.
    """
    if node.get("additionalProperties") is False:
        return node
    own = node.get("properties", {})
    widened = node.derive(node)
    branches = list(_branches(node, keywords, schema, frozenset(own), set()))
    found = _declared(node, branches)
    for name in _mentioned(node, [branch for branch, _ in branches]):
        if name not in own:
            found.setdefault(name, [member_of(node, name)])
    open_branches = [branch for branch, _ in branches if is_open(branch)]
    if open_branches and "additionalProperties" not in node:
        widened["additionalProperties"] = True
        _add_unnamed(found, open_branches)
    if found:
        widened["properties"] = own | {name: any_of(v, schema) for name, v in found.items()}
    if required := _always_required(node, keywords, schema):
        widened["required"] = required
    return widened


def _declared(node: Node, branches: list[tuple[Node, frozenset[str]]]) -> dict[str, list[Node]]:
    """For each name that only the branches declare, the schemas that its value may have."""
    found: dict[str, list[Node]] = {}
    for branch, known in branches:
        for name, member in branch.get("properties", {}).items():
            if name not in known and not is_never(member):
                found.setdefault(name, []).append(member)
    if is_open(node):
        is_conditional = not node.keys().isdisjoint(CONDITIONS)
        for name, variants in found.items():
            if is_conditional or len(variants) < len(branches):
                variants.append(member_of(node, name))
    return found


def _add_unnamed(found: dict[str, list[Node]], open_branches: list[Node]) -> None:
    """Add to each name's schemas what the branches that do not name it allow there."""
    alike: dict[object, list[Node]] = {}
    for branch in open_branches:
        alike.setdefault(hash_key([branch.get(key) for key in _OPENING]), []).append(branch)
    for name, variants in found.items():
        for group in alike.values():
            silent = (branch for branch in group if name not in branch.get("properties", ()))
            variants += [member_of(branch, name) for branch in islice(silent, 1)]


def is_open(node: Node) -> bool:
    """Whether an object says that it takes keys besides those it names."""
    if node.get("additionalProperties", False) is False and node.keys().isdisjoint(_ALSO_OPENING):
        return False
    rest = (node.get(key, False) for key in ("additionalProperties", "unevaluatedProperties"))
    return not all(map(is_never, (*rest, *node.get("patternProperties", {}).values())))


def _branches(
    node: Node, keywords: Collection[str], schema: Schema, known: frozenset[str], seen: set[int]
) -> Iterator[tuple[Node, frozenset[str]]]:
    """Each schema that may apply to the object, and the names that one around it declares."""
    unmerged = set(map(id, node.get("allOf", ())))
    for child in children(node, DESCRIBING.intersection(keywords)):
        if id(child) not in seen and "object" in kinds(child, schema.definitions):
            seen.add(id(child))
            branch = child if id(child) in unmerged else flatten(child, schema.definitions)
            yield branch, known
            if not DESCRIBING.isdisjoint(branch):
                inside = known.union(branch.get("properties", ()))
                yield from _branches(branch, IN_PLACE, schema, inside, seen)


def _mentioned(node: Node, branches: list[Node]) -> Iterator[str]:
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
    required = list(node.get("required", ()))
    for keyword in ("anyOf", "oneOf"):
        if keyword in node and keyword in keywords:
            lists = [flatten(b, schema.definitions).get("required", ()) for b in node[keyword]]
            in_all = set(lists[0]).intersection(*lists)
            required += [name for name in lists[0] if name in in_all]
    return list(dict.fromkeys(required))
