"""The recursive step of lowering, which dispatches on the kind of node."""

from toolschema.convert.lowering.arrays import lower_array
from toolschema.convert.lowering.context import UNSATISFIABLE, Lowered, Lowering
from toolschema.convert.lowering.objects import lower_object
from toolschema.convert.lowering.obstacles import ANY_VALUE, TOO_LARGE, lower_unsupported
from toolschema.convert.lowering.permissive import lower_permissive
from toolschema.convert.lowering.references import can_keep, lower_inlined, lower_kept_reference
from toolschema.convert.lowering.scalars import lower_literals, lower_scalar
from toolschema.convert.lowering.unions import lower_types, lower_union
from toolschema.schema.keywords import BY_TYPE, CONSTRAINTS, TYPE_SPECIFIC
from toolschema.schema.node import Node, is_never

_OTHER_TYPES_ONLY = {name: TYPE_SPECIFIC - keywords for name, keywords in BY_TYPE.items()}
# For a restricted target, one level of the source may take several calls. This guards the stack.
_MAX_DEPTH = 100


def lower(lowering: Lowering, node: Node) -> Lowered:
    """Lower one node. Call it through `Lowering.lower`, which tracks the depth and the budget."""
    if lowering.depth > _MAX_DEPTH and lowering.is_restricted:
        return lower_unsupported(lowering, node, TOO_LARGE)
    if lowering.is_copy(node):
        copied = lowering.lower_copy((), lambda: lowering.lower(node))
        return copied or lower_unsupported(lowering, node, TOO_LARGE)
    if "$ref" in node or "allOf" in node:
        if not can_keep(lowering, node):
            return lower_inlined(lowering, node, _lower_by_kind)
        if lowering.is_restricted:
            return lower_kept_reference(lowering, node)
    return _lower_by_kind(lowering, node)


def _lower_by_kind(lowering: Lowering, node: Node) -> Lowered:
    """Lower a node that has no `$ref` or `allOf` left to inline."""
    if not lowering.is_restricted:
        return lower_permissive(lowering, node)
    if is_never(node):
        return UNSATISFIABLE
    if "enum" in node or "const" in node:
        return lower_literals(lowering, node)
    if ("anyOf" in node or "oneOf" in node) and not _is_choice_of_keys(node):
        return lower_union(lowering, node)
    name = node.get("type")
    if name is None:
        return lower_unsupported(lowering, node, ANY_VALUE)
    if isinstance(name, list):
        return lower_types(lowering, node)
    node = without_other_types(node, name)
    if name == "object":
        return lower_object(lowering, node)
    return lower_array(lowering, node) if name == "array" else lower_scalar(lowering, node)


def without_other_types(node: Node, name: str) -> Node:
    """Drop the keywords that apply only to other types than `name`."""
    others = _OTHER_TYPES_ONLY[name]
    return node if others.isdisjoint(node) else node.without(*others)


def _is_choice_of_keys(node: Node) -> bool:
    """Whether a union only says which keys to give: `anyOf: [{required: [a]}, {required: [b]}]`.

    A hint says that more briefly than a copy of the object in each branch.
    """
    branches = (*node.get("anyOf", ()), *node.get("oneOf", ()))
    return (
        node.get("type") == "object"
        and bool(node.get("properties"))
        and all(branch.keys() & CONSTRAINTS == {"required"} for branch in branches)
    )
