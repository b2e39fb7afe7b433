"""Diagnostics for malformed schemas, with a fix where the intent is clear."""

from toolschema.diagnostics import Diagnostic
from toolschema.fix import Fix, Put
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import SHAPES, TYPES
from toolschema.values import Json, KeyPath
from toolschema.wording import closest, join_code, short_json

_TYPE_SYNONYMS = {
    "string": ("str", "text", "char", "varchar"),
    "integer": ("int", "long", "int32", "int64", "bigint"),
    "number": ("float", "double", "decimal", "real"),
    "boolean": ("bool",),
    "array": ("list", "tuple", "set", "vector"),
    "object": ("dict", "map", "hash", "record", "dictionary"),
    "null": ("none", "nonetype", "nil"),
}
_USE_A_TYPE = f"use {join_code(TYPES, 'or', most=None)}"


def invalid(path: KeyPath, message: str, help: str = "", fix: Fix | None = None) -> Diagnostic:
    return Diagnostic(path, message, help, fix, RuleName.INVALID_SCHEMA, "error")


def not_a_schema(value: Json, path: KeyPath) -> Diagnostic:
    """Report a value that stands where a schema belongs."""
    name = f"`{path[-1]}`" if isinstance(path[-1], str) else f"this entry of `{path[-2]}`"
    if value is None:
        return invalid(path, f"{name} is empty, where a schema belongs", "give it a `type`")
    message = f"{name} must be a schema, not {short_json(value)}"
    if path[-2:-1] == ("properties",) and path[-1] in ("type", "required", "additionalProperties"):
        return invalid(path, message, f"move `{path[-1]}` out of `properties`, to stand beside it")
    if intended := _intended_type(value):
        fix = Fix((Put(path, {"type": intended}),))
        return invalid(path, message, f"write `{{type: {intended}}}`", fix)
    return invalid(path, message, "write a mapping, such as `{type: string}`")


def malformed_keyword(keyword: str, value: Json, path: KeyPath) -> Diagnostic:
    """Report a keyword whose value the metaschema refuses. `path` is the keyword's."""
    if keyword == "type" and (diagnostic := _unknown_type(value, path)):
        return diagnostic
    if keyword == "required" and isinstance(value, bool):
        return invalid(
            path,
            f"`required: {short_json(value)}` on a property is not JSON Schema",
            "list the property's name under `required` of the object that holds it"
            if value
            else "remove it: a property is optional unless its object lists it under `required`",
        )
    message = f"`{keyword}` must be {SHAPES[keyword].wanted}, not {short_json(value)}"
    for intended in _likely_corrections(value):
        if SHAPES[keyword].fits(intended):
            return invalid(
                path, message, f"write {short_json(intended)}", Fix((Put(path, intended),))
            )
    return invalid(path, message)


def _likely_corrections(value: Json) -> list[Json]:
    if value == []:
        return [{}]  # PHP and Lua write an empty mapping as `[]`
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        return [list(dict.fromkeys(value))]
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return [value.lower() == "true"]
    return [[value]] if isinstance(value, str) and value.isidentifier() else []


def _intended_type(name: Json) -> str | None:
    if not isinstance(name, str):
        return None
    word = name.lower()
    return next((t for t, others in _TYPE_SYNONYMS.items() if word in (t, *others)), None)


def _unknown_type(value: Json, path: KeyPath) -> Diagnostic | None:
    names = value if isinstance(value, list) else [value]
    if None in names:
        place = (*path, names.index(None)) if isinstance(value, list) else path
        message = "a bare `null` is a value, not the name of a type"
        return invalid(path, message, 'write `"null"`, in quotes', Fix((Put(place, "null"),)))
    unknown = next((n for n in names if isinstance(n, str) and n.lower() not in TYPES), None)
    if unknown is None:
        return None
    message = f"`{unknown}` is not a JSON Schema type"
    if intended := _intended_type(unknown):
        place = (*path, names.index(unknown)) if isinstance(value, list) else path
        return invalid(path, message, f"write `{intended}`", Fix((Put(place, intended),)))
    if unknown.lower() == "any":
        return invalid(path, message, "leave `type` out to allow any value")
    guess = closest(unknown, TYPES)
    return invalid(path, message, f"did you mean `{guess}`?" if guess else _USE_A_TYPE)
