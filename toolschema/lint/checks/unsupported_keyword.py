"""A keyword that a vendor refuses or drops, by itself or in the place where it stands."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem, subject
from toolschema.lint.sent import (
    gravest,
    is_free_form,
    minds,
    misplaced,
    one_of,
    sent_nodes,
    written_keys,
    written_name,
)
from toolschema.lint.spelling import meant_keyword
from toolschema.schema.keywords import BY_TYPE, CONSTRAINTS, DEFINITIONS, IGNORE_KEY
from toolschema.schema.node import Node, types_of
from toolschema.spec.model import Tool
from toolschema.targets.profile import SEVERITY_AS_IS, Profile
from toolschema.targets.verdict import verdict
from toolschema.wording import named

SEVERITY = "error"
_TO_DESCRIPTION = "say it in the description instead, as `toolschema convert` does"
_HELP = {
    "$ref": "write the definition out in its place, as `toolschema convert` does",
    "oneOf": "write `anyOf`, as `toolschema convert` does",
    "allOf": "merge the schemas into one, as `toolschema convert` does",
    "const": "write an `enum` of one value, as `toolschema convert` does",
    "additionalProperties": "remove it; an object with free-form keys needs `toolschema convert`",
    "default": _TO_DESCRIPTION,
    "format": _TO_DESCRIPTION,
    IGNORE_KEY: "this file is sent as it is: use `ignore` in the config, or a baseline",
}
# Each of these goes away with the keyword that it serves.
_SERVES = {
    "then": "if",
    "else": "if",
    "minContains": "contains",
    "maxContains": "contains",
    "propertyNames": "additionalProperties",
    "discriminator": "oneOf",
}
_TYPES_A_UNION = ("type", "properties", "additionalProperties", "discriminator")


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    nodes = sent_nodes(tool, profile)
    faulty = {fault.path for fault in tool.faults if fault.is_fatal}
    for node in nodes:
        at_root = node is nodes[0]
        for keyword in written_keys(node):
            status, path = profile.keywords[keyword], (*node.path, keyword)
            if status not in SEVERITY_AS_IS or path in faulty:
                continue
            if at_root and profile.root_keywords[keyword] in SEVERITY_AS_IS:
                continue
            if not _is_told_elsewhere(keyword, node, tool, profile):
                help = _HELP.get(
                    keyword, _TO_DESCRIPTION if keyword in CONSTRAINTS else "remove it"
                )
                yield from verdict(status, path, f"{subject(node.path)} uses `{keyword}`", help)
        yield from one_of([*_union(node, at_root, profile), *_types(node, at_root, profile)])
        yield from _arrays(node, profile)


def _is_told_elsewhere(keyword: str, node: Node, tool: Tool, profile: Profile) -> bool:
    """Whether a finding about something else has the same cause."""
    if keyword in DEFINITIONS:
        return not profile.takes("$ref") and bool(tool.parameters.definitions)
    if keyword == "additionalItems":
        return isinstance(node.source.get("items"), list)
    if keyword in BY_TYPE["object"] and minds(profile, "open-object") and is_free_form(node, tool):
        return True
    if (served := _SERVES.get(keyword)) and served in node.source:
        status = profile.keywords[served]
        return status == gravest(status, profile.keywords[keyword])
    return meant_keyword(keyword, node) is not None


def _union(node: Node, at_root: bool, profile: Profile) -> Iterator[Problem]:
    statuses = profile.constructs
    if "anyOf" in node and not (at_root and profile.root_keywords["anyOf"] == "refused"):
        name = written_name(node, "anyOf")
        siblings = [
            key for key in written_keys(node) if key != name and profile.keywords[key] != "refused"
        ]
        typing = [keyword for keyword in siblings if keyword in _TYPES_A_UNION]
        for construct, beside in (("annotated-union", siblings), ("typed-union", typing)):
            if beside:
                cause = f"{subject(node.path)} has `{name}` beside {named(beside)}"
                help = "move what stands beside it into each branch"
                yield from verdict(statuses[construct], node.place("anyOf"), cause, help)
    members = node.get("allOf", ())
    is_layered = any(not member.keys().isdisjoint(("$ref", "anyOf", "allOf")) for member in members)
    if len(members) > 1 and is_layered and not at_root:
        cause = f"{subject(node.path)} has an `allOf` that joins a reference or a union to others"
        yield from verdict(statuses["layered-all-of"], node.place("allOf"), cause, _HELP["allOf"])


def _types(node: Node, at_root: bool, profile: Profile) -> Iterator[Problem]:
    statuses, named_types = profile.constructs, node.written.get("type")
    if "type" in node and isinstance(named_types, list) and not at_root:
        cause = f"{subject(node.path)} has a list of types"
        help = "write one type, with `nullable: true` for null, or an `anyOf`"
        yield from verdict(statuses["type-list"], node.place("type"), cause, help)
    elif node.get("type") == "null":
        cause = f"{subject(node.path)} uses the type `null`"
        help = "write `nullable: true` beside the other type"
        yield from verdict(statuses["null-type"], node.place("type"), cause, help)
    if minds(profile, "misplaced-keyword") and (types_of(node) or not at_root):
        for keyword in misplaced(node)[:1]:
            needed = "array" if keyword == "items" else "object"
            cause = f"{subject(node.path)} has `{keyword}` without `type: {needed}`"
            help = f"give it that type, or remove `{keyword}`"
            yield from verdict(statuses["misplaced-keyword"], node.place(keyword), cause, help)


def _arrays(node: Node, profile: Profile) -> Iterator[Problem]:
    statuses = profile.constructs
    if isinstance(node.written.get("items"), list):
        cause = f"{subject(node.path)} has a list under `items`"
        help = "give all items one schema, or make the tuple an object"
        yield from verdict(statuses["list-items"], (*node.path, "items"), cause, help)
    if node.get("minItems", 0) > 1:
        cause = f"{subject(node.path)} has `minItems` above 1"
        status = statuses["min-items-over-one"]
        yield from verdict(status, node.place("minItems"), cause, _TO_DESCRIPTION)
