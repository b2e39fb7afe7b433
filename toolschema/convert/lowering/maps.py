"""Keys that a schema does not name, in a tight form: a list of key/value pairs."""

from toolschema.convert.codecs.values import Pairs
from toolschema.convert.lowering.context import UNSATISFIABLE, Lowered, Lowering
from toolschema.convert.lowering.hints import described
from toolschema.convert.lowering.keywords import copy_supported_keywords, examples_in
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


def lower_map(lowering: Lowering, node: Node) -> Lowered:
    """An object with no named key."""
    if is_any(_any_value(lowering, node)) or takes_open_objects(lowering.target):
        return lower_unsupported(lowering, node, FREE_FORM)
    if not lowering.reshape:
        return fall_back(lowering, node, MAP)
    note_reshape(lowering, node, MAP, "it is sent as a list of key/value pairs")
    wire, codec = lower_rest(lowering, node)
    describe_only = [*examples_in(node), "required", "minProperties", "maxProperties"]
    bare = node.without("properties", "propertyOrdering")
    if "patternProperties" not in node:
        bare = bare.without("additionalProperties")
    wire = copy_supported_keywords(lowering, bare, wire, describe_only)
    return Lowered(described(wire, ["One entry for each key."]), codec)


def lower_rest(lowering: Lowering, node: Node) -> Lowered:
    value = lowering.lower(_any_value(lowering, node))
    if value is UNSATISFIABLE:
        value = Lowered({"type": "string"})
    pair = closed(key={"type": "string"}, value=value.wire)
    return Lowered({"type": "array", "items": pair}, Pairs(value.codec))


def closed(**members: Keywords) -> Keywords:
    """An object with just these members."""
    return {
        "type": "object",
        "properties": members,
        "required": list(members),
        "additionalProperties": False,
    }


def _any_value(lowering: Lowering, node: Node) -> Node:
    """A schema that the value under any unnamed key fits."""
    if "additionalProperties" in node:
        rest = node["additionalProperties"]
    else:
        rest = not node.get("properties") or not node.keys().isdisjoint(_MAY_OPEN)
    values = [*node.get("patternProperties", {}).values(), as_node(rest, node)]
    allowed = [value for value in values if not is_never(value)]
    return any_of(allowed, lowering.schema) if allowed else node.never()


_MAY_OPEN = ("unevaluatedProperties", "minProperties", *IN_PLACE)
