"""Merging schemas that all apply to one value, as those under `allOf` do."""

import math
from collections.abc import Callable, Iterable

from toolschema.schema.keywords import CONSTRAINTS, IN_PLACE, PROPERTY_KEYWORDS
from toolschema.schema.kinds import as_types, enum_values, own_kinds
from toolschema.schema.node import Node, is_never, parts, types_of
from toolschema.schema.patterns import matches
from toolschema.values import Json, hash_key

_TIGHTER: dict[str, Callable[[Json, Json], Json]] = {
    **dict.fromkeys(("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"), max),
    **dict.fromkeys(("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"), min),
    "uniqueItems": max,
    "required": lambda first, second: list(dict.fromkeys(first + second)),
    "description": lambda first, second: first if second in first else f"{first}\n{second}",
}
# The keywords of a group depend on each other, so they move together.
_ITEMS = ("prefixItems", "items")
_GROUPS = (
    PROPERTY_KEYWORDS,
    _ITEMS,
    ("enum", "const"),
    ("if", "then", "else"),
    ("contains", "minContains", "maxContains"),
)
_GROUP_OF = {keyword: group for group in _GROUPS for keyword in group}
_UNEVALUATED = {"unevaluatedProperties": "additionalProperties", "unevaluatedItems": "items"}


def flatten(node: Node, definitions: dict[str, Node]) -> Node:
    """Merge the `$ref` and `allOf` of `node` into it. What cannot be merged stays in `allOf`."""
    pieces = [
        part.without("$ref", "allOf")
        if "$ref" in part or "allOf" in part
        else _simplify_unevaluated(part)
        for part in parts(node, definitions, ("allOf",))
    ]
    return _simplify_unevaluated(_merge_all(pieces))


def all_of(nodes: Iterable[Node]) -> Node:
    """Return a node that allows what all of `nodes` do. `flatten` does the merging, later."""
    given = list(nodes)
    non_empty = [node for node in given if node] or given[:1]
    if all(node == non_empty[0] for node in non_empty[1:]):
        return non_empty[0]
    return non_empty[0].derive({"allOf": non_empty})


def as_node(schema: Node | bool, parent: Node) -> Node:
    """Turn a subschema of `parent` into a node, if it is a boolean."""
    if isinstance(schema, bool):
        return parent.derive({}) if schema else parent.never()
    return schema


def member_of(owner: Node, name: str) -> Node:
    """Return the schema of the key `name` in `owner`, ignoring `$ref` and in-place applicators."""
    patterned = owner.get("patternProperties", {})
    found = [owner["properties"][name]] if name in owner.get("properties", ()) else []
    found += [schema for pattern, schema in patterned.items() if matches(pattern, name)]
    return all_of(found) if found else as_node(owner.get("additionalProperties", True), owner)


def item_of(owner: Node, index: int) -> Node:
    """Return the schema of the item at `index`, ignoring `$ref` and in-place applicators."""
    prefix = owner.get("prefixItems", ())
    return as_node(prefix[index] if index < len(prefix) else owner.get("items", True), owner)


def _simplify_unevaluated(node: Node) -> Node:
    """Replace `unevaluated...` with `additionalProperties` or `items` where they mean the same."""
    for keyword, simpler in _UNEVALUATED.items():
        if keyword in node and node.keys().isdisjoint((*IN_PLACE, "contains")):
            rest = node[keyword]
            node = node.without(keyword)
            node.setdefault(simpler, as_node(rest, node) if rest and simpler == "items" else rest)
    return node


def _merge_all(pieces: list[Node]) -> Node:
    """Merge by halves. Merging one at a time would copy the growing result at each step."""
    if len(pieces) == 1:
        return pieces[0]
    half = len(pieces) // 2
    return _merge(_merge_all(pieces[:half]), _merge_all(pieces[half:]))


def _merge(first: Node, second: Node) -> Node:
    if is_never(first) or is_never(second):
        return first.never()
    merged = first.derive(first)
    origins = dict(first.origins or {})
    unmerged = [*first.get("allOf", ()), *second.get("allOf", ())]
    for group in dict.fromkeys(_GROUP_OF.get(key, (key,)) for key in second if key != "allOf"):
        theirs = {keyword: second[keyword] for keyword in group if keyword in second}
        if first.keys().isdisjoint(group):
            merged.update(theirs)
            origins.update({keyword: second.path_of(keyword) for keyword in theirs})
        elif not _combine(merged, second, group):
            unmerged.append(second.derive(theirs))
    if unmerged:
        merged["allOf"] = unmerged
    merged.origins = origins
    return first.never() if [] in (merged.get("type"), merged.get("enum")) else merged


def _combine(merged: Node, other: Node, group: tuple[str, ...]) -> bool:
    """Merge one group of keywords from `other` into `merged`. False if they cannot be merged."""
    keyword = group[0]
    if keyword in _TIGHTER:
        merged[keyword] = _TIGHTER[keyword](merged[keyword], other[keyword])
    elif keyword == "type":
        names = as_types(own_kinds(merged) & own_kinds(other), types_of(merged))
        merged["type"] = names[0] if len(names) == 1 else names
    elif keyword == "enum":
        allowed = set(map(hash_key, enum_values(other) or ()))
        merged["enum"] = [
            value for value in enum_values(merged) or () if hash_key(value) in allowed
        ]
        merged.pop("const", None)
    elif group is PROPERTY_KEYWORDS:
        return _combine_members(merged, other)
    elif group is _ITEMS:
        _combine_items(merged, other)
    elif keyword == "multipleOf" and type(merged[keyword]) is type(other[keyword]) is int:
        merged[keyword] = math.lcm(merged[keyword], other[keyword])
    else:
        return keyword not in CONSTRAINTS or all(merged.get(k) == other.get(k) for k in group)
    return True


def _combine_members(merged: Node, other: Node) -> bool:
    sides = (merged, other)
    names = dict.fromkeys(name for side in sides for name in side.get("properties", ()))
    members = {name: all_of(member_of(side, name) for side in sides) for name in names}
    if members:
        merged["properties"] = members
    ours, theirs = ({k: side[k] for k in PROPERTY_KEYWORDS[1:] if k in side} for side in sides)
    if not theirs or not ours:
        merged.update(theirs)
    elif "patternProperties" in ours or "patternProperties" in theirs:
        return ours == theirs
    else:
        merged["additionalProperties"] = _intersect(merged, other, "additionalProperties")
    return True


def _combine_items(merged: Node, other: Node) -> None:
    sides = (merged, other)
    if length := max(len(side.get("prefixItems", ())) for side in sides):
        merged["prefixItems"] = [
            all_of(item_of(side, index) for side in sides) for index in range(length)
        ]
    if "items" in other:
        merged["items"] = (
            _intersect(merged, other, "items") if "items" in merged else other["items"]
        )


def _intersect(first: Node, second: Node, keyword: str) -> Node | bool:
    if first[keyword] is False or second[keyword] is False:
        return False
    return all_of(as_node(side[keyword], side) for side in (first, second))
