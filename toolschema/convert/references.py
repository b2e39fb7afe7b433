"""`$ref` and `allOf`: kept where the target takes them, and otherwise written out."""

from collections.abc import Callable

from toolschema.convert.codecs import SAME, Inner
from toolschema.convert.context import Lowered, Lowering
from toolschema.convert.keywords import with_annotations
from toolschema.convert.obstacles import RECURSION, TOO_LARGE, get_past
from toolschema.findings.problem import VENDOR
from toolschema.schema.keywords import CONSTRAINTS
from toolschema.schema.merge import flatten
from toolschema.schema.node import REF_PREFIX, ROOT_REF, Node, parts
from toolschema.wording import unused_name


def can_stay(lowering: Lowering, node: Node) -> bool:
    """Whether the `$ref` and `allOf` of `node` can be sent as they are."""
    profile = lowering.profile
    if "allOf" in node and (lowering.is_tight or not profile.takes("allOf")):
        return False
    if "$ref" not in node:
        return True
    if not profile.takes("$ref"):
        return False
    if "recursion" in profile.lacks and node["$ref"] in lowering.schema.recursive:
        return False
    # A tight form closes the definition's objects, so nothing can be added to them afterwards.
    return not lowering.is_tight or len(node.keys() & CONSTRAINTS) == 1


def keep(lowering: Lowering, ref: str) -> Lowered:
    """A reference to a definition, which is lowered later, and once."""
    if ref not in lowering.kept:
        own = REF_PREFIX + "Arguments"
        sent = unused_name(own, lowering.schema.definitions) if ref == ROOT_REF else ref
        lowering.kept[ref] = sent, Inner()
    sent, codec = lowering.kept[ref]
    return Lowered({"$ref": sent}, codec if lowering.is_tight else SAME)


def lower_kept(lowering: Lowering, node: Node) -> Lowered:
    wire, codec = keep(lowering, node["$ref"])
    return Lowered(with_annotations(lowering, wire, node), codec)


def lower_inlined(
    lowering: Lowering, node: Node, lower_flat: Callable[[Lowering, Node], Lowered]
) -> Lowered:
    recursive = recursive_refs(lowering, node)
    if not lowering.inlining.isdisjoint(recursive):
        return get_past(lowering, node, RECURSION)
    lowered = lowering.expand(recursive, lambda: lower_flat(lowering, inline(lowering, node)))
    return lowered or get_past(lowering, node, TOO_LARGE)


def recursive_refs(lowering: Lowering, node: Node) -> frozenset[str]:
    """The recursive definitions that inlining `node` takes in."""
    merged = parts(node, lowering.schema.definitions, ("allOf",))
    return lowering.schema.recursive.intersection([part.get("$ref") for part in merged])


def inline(lowering: Lowering, node: Node) -> Node:
    definitions = lowering.schema.definitions
    for part in parts(node, definitions, ("allOf",)):
        for keyword, action in (("$ref", "writes out what it points at"), ("allOf", "merges it")):
            if keyword in part and (path := part.place(keyword)) != part.path:
                message = f"{VENDOR} cannot take this `{keyword}`; convert {action}"
                lowering.note("exact", "unsupported-keyword", path, message)
    flat = flatten(node, definitions)
    return flat.derive({"type": flat["type"], **flat}) if "type" in flat else flat
