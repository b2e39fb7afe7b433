"""Several schemas that all apply to one value, as one."""

import math
from collections.abc import Callable, Iterable

from toolschema.schema.keywords import CONSTRAINTS, IN_PLACE, MEMBERS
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
    MEMBERS,
    _ITEMS,
    ("enum", "const"),
    ("if", "then", "else"),
    ("contains", "minContains", "maxContains"),
)
_GROUP_OF = {keyword: group for group in _GROUPS for keyword in group}
_UNEVALUATED = {"unevaluatedProperties": "additionalProperties", "unevaluatedItems": "items"}


def flatten(node: Node, definitions: dict[str, Node]) -> Node:
    """`node` with its `$ref` and `allOf` merged in. What cannot be merged stays under `allOf`."""
    pieces = [
        part.without("$ref", "allOf") if "$ref" in part or "allOf" in part else _evaluated(part)
        for part in parts(node, definitions, ("allOf",))
    ]
    return _evaluated(_merge_all(pieces))


def all_of(nodes: Iterable[Node]) -> Node:
    """A node for values that fit all of `nodes`. It is merged only when it is looked at."""
    given = list(nodes)
    telling = [node for node in given if node] or given[:1]
    if all(node == telling[0] for node in telling[1:]):
        return telling[0]
    return telling[0].derive({"allOf": telling})


def as_node(schema: Node | bool, beside: Node) -> Node:
    """A sub-schema of `beside` that may be a boolean, as a node."""
    if isinstance(schema, bool):
        return beside.derive({}) if schema else beside.never()
    return schema


def member_of(owner: Node, name: str) -> Node:
    """What `owner` itself asks of the value under `name`."""
    patterned = owner.get("patternProperties", {})
    found = [owner["properties"][name]] if name in owner.get("properties", ()) else []
    found += [schema for pattern, schema in patterned.items() if matches(pattern, name)]
    return all_of(found) if found else as_node(owner.get("additionalProperties", True), owner)


def item_of(owner: Node, index: int) -> Node:
    """What `owner` itself asks of the item at `index`."""
    prefix = owner.get("prefixItems", ())
    return as_node(prefix[index] if index < len(prefix) else owner.get("items", True), owner)


def _evaluated(node: Node) -> Node:
    """With nothing beside it that evaluates members, `unevaluated...` is the plainer keyword."""
    for keyword, plainer in _UNEVALUATED.items():
        if keyword in node and node.keys().isdisjoint((*IN_PLACE, "contains")):
            rest = node[keyword]
            node = node.without(keyword)
            node.setdefault(plainer, as_node(rest, node) if rest and plainer == "items" else rest)
    return node


def _merge_all(pieces: list[Node]) -> Node:
    """By halves: one after another, each step would copy and nest all that came before."""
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
    """Tighten `merged` by the `group` keywords of `other`; say whether that took in all of them."""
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
    elif group is MEMBERS:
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
    ours, theirs = ({k: side[k] for k in MEMBERS[1:] if k in side} for side in sides)
    if not theirs or not ours:
        merged.update(theirs)
    elif "patternProperties" in ours or "patternProperties" in theirs:
        return ours == theirs
    else:
        merged["additionalProperties"] = _both(merged, other, "additionalProperties")
    return True


def _combine_items(merged: Node, other: Node) -> None:
    sides = (merged, other)
    if length := max(len(side.get("prefixItems", ())) for side in sides):
        merged["prefixItems"] = [
            all_of(item_of(side, index) for side in sides) for index in range(length)
        ]
    if "items" in other:
        merged["items"] = _both(merged, other, "items") if "items" in merged else other["items"]


def _both(first: Node, second: Node, keyword: str) -> Node | bool:
    if first[keyword] is False or second[keyword] is False:
        return False
    return all_of(as_node(side[keyword], side) for side in (first, second))
