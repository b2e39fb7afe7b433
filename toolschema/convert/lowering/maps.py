"""Lowering maps for a restricted target: keys that are not named become key/value pairs."""

from toolschema.convert.codecs.values import PairsCodec
from toolschema.convert.lowering.context import UNSATISFIABLE, Lowered, Lowering
from toolschema.convert.lowering.hints import with_hints
from toolschema.convert.lowering.keywords import copy_supported_keywords, example_keywords
from toolschema.convert.lowering.obstacles import (
    FREE_FORM,
    MAP,
    fall_back,
    lower_unsupported,
    note_reshape,
)
from toolschema.convert.lowering.support import takes_open_objects
from toolschema.convert.lowering.widening import any_of
from toolschema.schema.keywords import IN_PLACE
from toolschema.schema.merge import as_node
from toolschema.schema.node import Keywords, Node, is_any, is_never

_MAY_ALLOW_OTHER_KEYS = ("unevaluatedProperties", "minProperties", *IN_PLACE)


def lower_map(lowering: Lowering, node: Node) -> Lowered:
    """Lower an object that names none of its keys."""
    if is_any(_value_union(lowering, node)) or takes_open_objects(lowering.target):
        return lower_unsupported(lowering, node, FREE_FORM)
    if not lowering.reshape:
        return fall_back(lowering, node, MAP)
    note_reshape(lowering, node, MAP, "it is sent as a list of key/value pairs")
    sent, codec = lower_as_pairs(lowering, node)
    describe_only = [*example_keywords(node), "required", "minProperties", "maxProperties"]
    bare = node.without("properties", "propertyOrdering")
    if "patternProperties" not in node:
        bare = bare.without("additionalProperties")
    sent = copy_supported_keywords(lowering, bare, sent, describe_only)
    return Lowered(with_hints(sent, ["One entry for each key."]), codec)


def lower_as_pairs(lowering: Lowering, node: Node) -> Lowered:
    """Lower the keys that an object does not name to a list of `{key, value}` objects."""
    value = lowering.lower(_value_union(lowering, node))
    if value is UNSATISFIABLE:
        value = Lowered({"type": "string"})
    pair = closed_object(key={"type": "string"}, value=value.sent)
    return Lowered({"type": "array", "items": pair}, PairsCodec(value.codec))


def closed_object(**members: Keywords) -> Keywords:
    """Build the schema of an object that requires these properties and allows no other."""
    return {
        "type": "object",
        "properties": members,
        "required": list(members),
        "additionalProperties": False,
    }


def _value_union(lowering: Lowering, node: Node) -> Node:
    """Return one schema that allows the value under any key that `node` does not name."""
    if "additionalProperties" in node:
        rest = node["additionalProperties"]
    else:
        rest = not node.get("properties") or not node.keys().isdisjoint(_MAY_ALLOW_OTHER_KEYS)
    values = [*node.get("patternProperties", {}).values(), as_node(rest, node)]
    allowed = [value for value in values if not is_never(value)]
    return any_of(allowed, lowering.schema) if allowed else node.never()
