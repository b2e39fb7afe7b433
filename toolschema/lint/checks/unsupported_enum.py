"""An `enum` or `const` with a value, or beside a type, that a vendor refuses."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem, subject
from toolschema.lint.sent import is_malformed, one_of, sent_nodes
from toolschema.schema.node import Node, types_of
from toolschema.spec.model import Tool
from toolschema.targets.profile import Profile
from toolschema.targets.verdict import verdict
from toolschema.values import Json, kind_of
from toolschema.wording import shown

SEVERITY = "error"
_TO_DESCRIPTION = "list the values in the description instead, as `toolschema convert` does"
_LITERALS = {
    "integer-literal": ("the number {}", _TO_DESCRIPTION),
    "number-literal": ("the number {}", _TO_DESCRIPTION),
    "boolean-literal": ("the boolean {}", _TO_DESCRIPTION),
    "container-literal": ("{}, which is no plain value", _TO_DESCRIPTION),
    "null-literal": ("null", "remove it, and write `nullable: true`"),
    "empty-literal": ("an empty string", "remove it, and let the parameter be left out instead"),
    "quoted-literal": ("{}, with a quote or a line break in it", _TO_DESCRIPTION),
}


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    for node in sent_nodes(tool, profile):
        if node.written.get("format") == "enum" and not node.written.get("enum"):
            cause = f"{subject(node.path)} has `format: enum` and no values"
            help = "list the values under `enum`, or remove the format"
            yield from verdict(profile.constructs["empty-enum"], node.place("format"), cause, help)
        elif "enum" in node:
            found = _values(node, "enum", node.source["enum"], profile)
            yield from one_of([*found, *_type(node, profile)])
        elif "const" in node and profile.takes("const"):
            yield from _values(node, "const", [node["const"]], profile)


def _values(node: Node, keyword: str, values: list[Json], profile: Profile) -> Iterator[Problem]:
    first_of = {_construct(value): value for value in reversed(values)}
    for construct, (what, help) in _LITERALS.items():
        if construct in first_of:
            value = what.format(shown(first_of[construct]))
            cause = f"the `{keyword}` of {subject(node.path)} holds {value}"
            yield from verdict(profile.constructs[construct], node.place(keyword), cause, help)


def _construct(value: Json) -> str | None:
    if isinstance(value, dict | list):
        return "container-literal"
    if not isinstance(value, str):
        return f"{kind_of(value)}-literal"
    if '"' in value or "\n" in value:
        return "quoted-literal"
    return None if value else "empty-literal"


def _type(node: Node, profile: Profile) -> list[Problem]:
    types, name = set(types_of(node)), subject(node.path)
    if is_malformed(node, "type"):
        return []
    if isinstance(node.source.get("type"), list):
        construct, cause = "enum-beside-type-list", f"{name} has `enum` beside a list of types"
        help = "remove `type`: the values say what they are"
    elif types.isdisjoint(("string", "integer", "number")):
        construct, cause = "untyped-enum", f"{name} has `enum` without `type: string`"
        help = "move `enum` into `items`" if "array" in types else "give it that type"
    elif "string" not in types and any(isinstance(value, str) for value in node.source["enum"]):
        construct, cause = "integers-as-text", f"{name} is a number with an `enum` of strings"
        help = _TO_DESCRIPTION
    else:
        return []
    return verdict(profile.constructs[construct], node.place("enum"), cause, help)
