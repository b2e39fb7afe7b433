"""Writing a lowered schema in a target's dialect: JSON Schema, or a subset of OpenAPI 3.0."""

from copy import deepcopy

from toolschema.convert.lowering.support import NULL, takes_annotated_union
from toolschema.schema.node import Definitions, Keywords, bundle, types_of, walk
from toolschema.targets.constructs import Construct
from toolschema.targets.target import Target

# A target that lacks one of these refuses some keywords beside `$ref` or `anyOf`. Only annotations
# are left there. They are moved here, last, since lowering keeps adding hints to them.
_SIBLING_CONSTRUCTS = (Construct.ANNOTATED_UNION, Construct.REF_SIBLINGS, Construct.CONSTRAINED_REF)


def to_dialect(root: Keywords, definitions: Definitions, target: Target) -> Keywords:
    """Join a lowered root and its definitions into one schema, in the target's dialect."""
    if target.dialect == "openapi":
        return _to_openapi(root, target)
    schema = bundle(root, definitions)
    can_close = target.supports_keyword("additionalProperties")
    if can_close and target.unsupported.isdisjoint(_SIBLING_CONSTRUCTS):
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


def _without_siblings(schema: Keywords, target: Target) -> Keywords:
    """Move annotations away from a `$ref` or an `anyOf`, if the target takes none there."""
    unsupported = target.unsupported
    annotations = {key: value for key, value in schema.items() if key not in ("$ref", "anyOf")}
    if "$ref" not in schema:
        is_refused = Construct.ANNOTATED_UNION in unsupported
        return _union(schema["anyOf"], annotations, target) if is_refused else schema
    is_constrained = not annotations.keys() <= {"description", "default"}
    if Construct.REF_SIBLINGS in unsupported or (
        is_constrained and Construct.CONSTRAINED_REF in unsupported
    ):
        reference = {"$ref": schema["$ref"]}
        return {"anyOf": [reference], **annotations} if takes_annotated_union(target) else reference
    return schema


def _to_openapi(schema: Keywords, target: Target) -> Keywords:
    """Convert to the OpenAPI dialect: upper-case types, `nullable` and enums of strings.

    It has no `additionalProperties`, since an object there takes only its declared keys.
    """
    if "anyOf" in schema:
        branches = [_to_openapi(branch, target) for branch in schema["anyOf"] if branch != NULL]
        if NULL in schema["anyOf"]:
            branches[0] = _with_annotations(branches[0], {"nullable": True})
        annotations = {key: value for key, value in schema.items() if key != "anyOf"}
        return _union(branches, annotations, target)
    result = {key: value for key, value in schema.items() if key != "additionalProperties"}
    types = types_of(schema)
    result["type"] = types[0].upper()
    if len(types) > 1:
        result["nullable"] = True
    if "enum" in schema:
        result["enum"] = [value for value in schema["enum"] if value is not None]
    if "enum" in schema and types[0] == "integer":
        result |= {"format": "enum", "enum": [str(int(value)) for value in result["enum"]]}
    if "items" in schema:
        result["items"] = _to_openapi(schema["items"], target)
    if "properties" in schema:
        result["properties"] = {n: _to_openapi(m, target) for n, m in schema["properties"].items()}
    return result


def _union(branches: list[Keywords], annotations: Keywords, target: Target) -> Keywords:
    """Build an `anyOf` with its annotations beside it or, if that is refused, in its branches."""
    if Construct.ANNOTATED_UNION not in target.unsupported:
        return {"anyOf": branches, **annotations}
    description = {key: value for key, value in annotations.items() if key == "description"}
    first, *others = branches
    return {
        "anyOf": [
            _with_annotations(first, annotations),
            *(_with_annotations(other, description) for other in others),
        ]
    }


def _with_annotations(branch: Keywords, annotations: Keywords) -> Keywords:
    """Add annotations to a branch or, if that is a union itself, to its first branch."""
    if "anyOf" in branch:
        first, *others = branch["anyOf"]
        return {**branch, "anyOf": [_with_annotations(first, annotations), *others]}
    texts = [side["description"] for side in (annotations, branch) if "description" in side]
    return {**annotations, **branch, **({"description": "\n".join(texts)} if texts else {})}
