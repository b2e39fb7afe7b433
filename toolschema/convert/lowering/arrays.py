"""Lowering arrays and tuples."""

from toolschema.convert.codecs.values import IDENTITY, ItemsCodec
from toolschema.convert.lowering.context import UNSATISFIABLE, Lowered, Lowering
from toolschema.convert.lowering.keywords import copy_supported_keywords, example_keywords
from toolschema.convert.lowering.obstacles import ANY_ITEMS, fall_back
from toolschema.convert.lowering.support import takes_any_value
from toolschema.convert.lowering.widening import any_of
from toolschema.schema.merge import as_node, item_of
from toolschema.schema.node import Node, is_any, is_never


def lower_array(lowering: Lowering, node: Node) -> Lowered:
    """Lower an array for a restricted target, which takes one schema for all the items."""
    item = item_union(lowering, node)
    if is_any(item) and not lowering.reshape and not takes_any_value(lowering.target):
        return fall_back(lowering, node, ANY_ITEMS)
    lowered = lowering.lower(item)
    node = with_max_items(node)
    if lowered is UNSATISFIABLE:
        if node.get("minItems"):
            return UNSATISFIABLE
        # Only the empty array fits. The target still needs some schema under `items`.
        node, lowered = node.derive({**node, "maxItems": 0}), Lowered({"type": "string"})
    if lowered.codec is IDENTITY:
        return Lowered(copy_supported_keywords(lowering, node, {"items": lowered.sent}))
    sent = copy_supported_keywords(lowering, node, {"items": lowered.sent}, example_keywords(node))
    return Lowered(sent, ItemsCodec(lowered.codec))


def item_union(lowering: Lowering, node: Node) -> Node:
    """Return one schema that allows the item at any position of an array or tuple."""
    length = len(node.get("prefixItems", ()))
    if not length and node.get("maxItems") != 0:
        return as_node(node.get("items", True), node)
    positions = range(int(min(length + 1, node.get("maxItems", length + 1))))
    items = [item for index in positions if not is_never(item := item_of(node, index))]
    return any_of(items, lowering.schema) if items else node.never()


def with_max_items(node: Node) -> Node:
    """Add the `maxItems` that `items: false` implies: the length of `prefixItems`."""
    if node.get("items") is not False:
        return node
    length = len(node.get("prefixItems", ()))
    return node.derive({**node, "maxItems": min(length, node.get("maxItems", length))})
