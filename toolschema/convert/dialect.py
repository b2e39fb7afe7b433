"""Writing a lowered schema in a target's own dialect."""

from copy import deepcopy

from toolschema.convert.lowering.support import NULL
from toolschema.schema.node import Definitions, Keywords, bundle, types_of, walk
from toolschema.targets.constructs import Construct
from toolschema.targets.target import Target

# Lowering leaves only annotations beside these keywords, and adds to those until the very end.
_ABOUT_SIBLINGS = (Construct.ANNOTATED_UNION, Construct.REF_SIBLINGS, Construct.CONSTRAINED_REF)


def to_dialect(root: Keywords, definitions: Definitions, target: Target) -> Keywords:
    """Make one self-contained schema of a lowered root and its definitions."""
    if target.dialect == "openapi":
        return _openapi(root, target)
    schema = bundle(root, definitions)
    can_close = target.supports_keyword("additionalProperties")
    if can_close and target.unsupported.isdisjoint(_ABOUT_SIBLINGS):
        return schema
    schema = deepcopy(schema)
    for node in walk([schema, *schema.get("$defs", {}).values()]):
        if not can_close:
            node.pop("additionalProperties", None)
        if len(node) > 1 and ("$ref" in node or "anyOf" in node):
            moved = _without_siblings(dict(node), target)
            node.clear()
            node.update(moved)
    return schema


def _without_siblings(wire: Keywords, target: Target) -> Keywords:
    """Move annotations away from a `$ref` or an `anyOf`, if the target takes none there."""
    unsupported = target.unsupported
    notes = {key: value for key, value in wire.items() if key not in ("$ref", "anyOf")}
    if "$ref" not in wire:
        is_refused = Construct.ANNOTATED_UNION in unsupported
        return _union(wire["anyOf"], notes, target) if is_refused else wire
    is_constrained = not notes.keys() <= {"description", "default"}
    if Construct.REF_SIBLINGS in unsupported or (
        is_constrained and Construct.CONSTRAINED_REF in unsupported
    ):
        reference = {"$ref": wire["$ref"]}
        can_wrap = target.supports_keyword("anyOf") and Construct.ANNOTATED_UNION not in unsupported
        return {"anyOf": [reference], **notes} if can_wrap else reference
    return wire


def _openapi(wire: Keywords, target: Target) -> Keywords:
    """Write upper-case types and `nullable`. Objects are closed without saying so."""
    if "anyOf" in wire:
        branches = [_openapi(branch, target) for branch in wire["anyOf"] if branch != NULL]
        if NULL in wire["anyOf"]:
            branches[0] = _annotated(branches[0], {"nullable": True})
        notes = {key: value for key, value in wire.items() if key != "anyOf"}
        return _union(branches, notes, target)
    written = {key: value for key, value in wire.items() if key != "additionalProperties"}
    types = types_of(wire)
    written["type"] = types[0].upper()
    if len(types) > 1:
        written["nullable"] = True
    if "enum" in wire:
        written["enum"] = [value for value in wire["enum"] if value is not None]
    if "enum" in wire and types[0] == "integer":
        written |= {"format": "enum", "enum": [str(int(value)) for value in written["enum"]]}
    if "items" in wire:
        written["items"] = _openapi(wire["items"], target)
    if "properties" in wire:
        written["properties"] = {n: _openapi(m, target) for n, m in wire["properties"].items()}
    return written


def _union(branches: list[Keywords], notes: Keywords, target: Target) -> Keywords:
    """Write a union with its annotations beside it or, where that is refused, inside it."""
    if Construct.ANNOTATED_UNION not in target.unsupported:
        return {"anyOf": branches, **notes}
    about = {key: value for key, value in notes.items() if key == "description"}
    first, *others = branches
    return {"anyOf": [_annotated(first, notes), *(_annotated(other, about) for other in others)]}


def _annotated(branch: Keywords, notes: Keywords) -> Keywords:
    """Put `notes` on a branch or, if that is a union itself, on the first branch inside it."""
    if "anyOf" in branch:
        first, *others = branch["anyOf"]
        return {**branch, "anyOf": [_annotated(first, notes), *others]}
    texts = [side["description"] for side in (notes, branch) if "description" in side]
    return {**notes, **branch, **({"description": "\n".join(texts)} if texts else {})}
