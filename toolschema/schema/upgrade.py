"""Upgrading draft 4, draft 7, OpenAPI 3.0 and Gemini keywords to JSON Schema 2020-12."""

import re

from toolschema.schema.keywords import BY_TYPE, SHAPES, TYPES
from toolschema.schema.node import Keywords
from toolschema.values import Json

_RENAMED = {
    "any_of": "anyOf",
    "min_items": "minItems",
    "max_items": "maxItems",
    "min_length": "minLength",
    "max_length": "maxLength",
    "min_properties": "minProperties",
    "max_properties": "maxProperties",
    "additional_properties": "additionalProperties",
    "property_ordering": "propertyOrdering",
    "defs": "$defs",
    "ref": "$ref",
}
OLD_KEYWORDS = frozenset({*_RENAMED, "additionalItems", "dependencies", "example", "nullable"})
_NUMBER = r"-?\d{1,19}(\.\d{1,19})?"


def upgrade_keywords(written: Keywords) -> tuple[Keywords, dict[str, str]]:
    """Return the keywords as 2020-12 has them, and the written name of each renamed one.

    `nullable` is left for the caller, since it may need a node of its own.
    """
    keywords: Keywords = {}
    names = {}
    for name, value in written.items():
        if value is None and name not in ("default", "const"):
            continue
        for keyword, upgraded in _upgraded(name, value, written).items():
            keywords[keyword] = upgraded
            if keyword != name:
                names[keyword] = name
    return keywords, names


def _upgraded(name: str, value: Json, written: Keywords) -> Keywords:
    """Return the 2020-12 keywords that replace one written keyword. There may be none."""
    if name in _RENAMED and (name != "ref" or str(value).startswith("#/")):
        name = _RENAMED[name]
    match name, value:
        case "type", "TYPE_UNSPECIFIED":
            return {}
        case "type", str() | list():
            return {name: [*map(_lower, value)] if isinstance(value, list) else _lower(value)}
        case "items", list():
            return {"prefixItems": value} if value else {}
        case "additionalItems", _:
            return {"items": value} if isinstance(written.get("items"), list) else {}
        case "dependencies", dict():
            lists = {key: v for key, v in value.items() if isinstance(v, list)}
            schemas = {key: v for key, v in value.items() if key not in lists}
            split = {"dependentRequired": lists, "dependentSchemas": schemas}
            return {keyword: members for keyword, members in split.items() if members}
        case "example", _:
            return {} if "examples" in written else {"examples": [value]}
        case "enum", list() if _lower(written.get("type")) in ("integer", "number"):
            return {name: [*map(_number, value)] if written.get("format") == "enum" else value}
        case "format", "enum":
            return {}
    return _upgraded_bound(name, value, written) if name in SHAPES else {name: value}


def _upgraded_bound(name: str, value: Json, written: Keywords) -> Keywords:
    """Upgrade draft 4's boolean `exclusiveMinimum` and the like, and bounds given as strings."""
    if name in ("exclusiveMinimum", "exclusiveMaximum") and isinstance(value, bool):
        return {}
    if name in ("minimum", "maximum") and written.get(f"exclusive{name.title()}") is True:
        name = f"exclusive{name.title()}"
    # Protocol buffers write 64-bit integers as strings.
    is_numeric = name in BY_TYPE["number"] or name.startswith(("min", "max"))
    return {name: _number(value) if is_numeric else value}


def _lower(name: Json) -> Json:
    return name.lower() if isinstance(name, str) and name.lower() in TYPES else name


def _number(value: Json) -> Json:
    if isinstance(value, str) and re.fullmatch(_NUMBER, value, re.ASCII):
        return float(value) if "." in value else int(value)
    return value
