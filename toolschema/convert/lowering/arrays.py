"""Arrays and tuples."""

from toolschema.convert.codecs.values import IDENTITY, Items
from toolschema.convert.lowering.context import UNSATISFIABLE, Lowered, Lowering
from toolschema.convert.lowering.keywords import copy_supported_keywords, examples_in
from toolschema.convert.lowering.obstacles import ANY_ITEMS, fall_back
from toolschema.convert.lowering.support import takes_any_value
from toolschema.convert.lowering.widening import any_of
from toolschema.schema.merge import as_node, item_of
from toolschema.schema.node import Node, is_any, is_never


def lower_array(lowering: Lowering, node: Node) -> Lowered:
    """For a tight form, which has one schema for all the items."""
    item = any_item(lowering, node)
    if is_any(item) and not lowering.reshape and not takes_any_value(lowering.target):
        return fall_back(lowering, node, ANY_ITEMS)
    lowered = lowering.lower(item)
    node = bounded(node)
    if lowered is UNSATISFIABLE:
        if node.get("minItems"):
            return UNSATISFIABLE
        node, lowered = node.derive({**node, "maxItems": 0}), Lowered({"type": "string"})
    if lowered.codec is IDENTITY:
        return Lowered(copy_supported_keywords(lowering, node, {"items": lowered.wire}))
    wire = copy_supported_keywords(lowering, node, {"items": lowered.wire}, examples_in(node))
    return Lowered(wire, Items(lowered.codec))


def any_item(lowering: Lowering, node: Node) -> Node:
    """A schema that every item fits, wherever it stands."""
    length = len(node.get("prefixItems", ()))
    if not length and node.get("maxItems") != 0:
        return as_node(node.get("items", True), node)
    places = range(int(min(length + 1, node.get("maxItems", length + 1))))
    items = [item for index in places if not is_never(item := item_of(node, index))]
    return any_of(items, lowering.schema) if items else node.never()


def bounded(node: Node) -> Node:
    """`items: false` as the `maxItems` that it amounts to."""
    if node.get("items") is not False:
        return node
    length = len(node.get("prefixItems", ()))
    return node.derive({**node, "maxItems": min(length, node.get("maxItems", length))})
