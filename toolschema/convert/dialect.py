"""Writing a lowered schema in a target's own dialect."""

from toolschema.convert.lowering.unions import NULL
from toolschema.schema.node import Definitions, Keywords, bundle, types_of
from toolschema.targets.constructs import Construct
from toolschema.targets.target import Target


def to_dialect(root: Keywords, definitions: Definitions, target: Target) -> Keywords:
    return _openapi(root, target) if target.dialect == "openapi" else bundle(root, definitions)


def _openapi(wire: Keywords, target: Target) -> Keywords:
    """Upper-case types and `nullable`. Objects are closed without saying so."""
    if "anyOf" in wire:
        return _openapi_union(wire, target)
    spelled = {key: value for key, value in wire.items() if key != "additionalProperties"}
    types = types_of(wire)
    spelled["type"] = types[0].upper()
    if len(types) > 1:
        spelled["nullable"] = True
    if "enum" in wire:
        spelled["enum"] = [value for value in wire["enum"] if value is not None]
    if "enum" in wire and types[0] == "integer":
        spelled |= {"format": "enum", "enum": [str(int(value)) for value in spelled["enum"]]}
    if "items" in wire:
        spelled["items"] = _openapi(wire["items"], target)
    if "properties" in wire:
        spelled["properties"] = {n: _openapi(m, target) for n, m in wire["properties"].items()}
    return spelled


def _openapi_union(wire: Keywords, target: Target) -> Keywords:
    branches = [_openapi(branch, target) for branch in wire["anyOf"] if branch != NULL]
    notes = {key: value for key, value in wire.items() if key != "anyOf"}
    if NULL in wire["anyOf"]:
        branches[0] = _with(branches[0], {"nullable": True})
    if Construct.ANNOTATED_UNION not in target.unsupported:
        return {"anyOf": branches, **notes}
    about = {key: value for key, value in notes.items() if key == "description"}
    return {"anyOf": [_with(branches[0], notes), *(_with(b, about) for b in branches[1:])]}


def _with(branch: Keywords, notes: Keywords) -> Keywords:
    """`notes` on a branch or, since nothing may stand beside a union, on the first inside it."""
    if "anyOf" in branch:
        first, *others = branch["anyOf"]
        return {**branch, "anyOf": [_with(first, notes), *others]}
    texts = [side["description"] for side in (notes, branch) if "description" in side]
    return {**notes, **branch, **({"description": "\n".join(texts)} if texts else {})}
