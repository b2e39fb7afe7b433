"""An object in a strict tool that does not say `additionalProperties: false`."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem, subject
from toolschema.lint.sent import is_free_form, is_malformed, is_own_file, minds, sent_nodes
from toolschema.schema.keywords import IN_PLACE
from toolschema.schema.model import Schema
from toolschema.schema.node import Node, types_of, walk
from toolschema.source.edit import Fix, Put
from toolschema.spec.model import Tool
from toolschema.targets.profile import Profile
from toolschema.targets.verdict import verdict
from toolschema.values import KeyPath

SEVERITY = "error"
_KEYWORD = "additionalProperties"


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    nodes = sent_nodes(tool, profile) if minds(profile, "open-object") else []
    open_objects = [node for node in nodes if _is_open(node) and not is_free_form(node, tool)]
    composed = _composed(tool.parameters) if open_objects else set()
    for node in open_objects:
        cause, fix = f"{subject(node.path)} lacks `{_KEYWORD}: false`", None
        help = "add it"
        if _KEYWORD in node or "patternProperties" in node:
            cause = f"{subject(node.path)} allows keys that it does not name"
            help = f"name every key and write `{_KEYWORD}: false`, or turn `strict` off"
        elif node.path in composed:
            help = "gather its properties in one schema, and close that"
        elif node.get("properties", {}).keys() >= set(node.get("required", ())):
            fix = Fix((Put((*node.path, _KEYWORD), False),), safe=is_own_file(tool, profile))
        yield from verdict(profile.constructs["open-object"], node.path, cause, help, fix)


def _is_open(node: Node) -> bool:
    is_closed = node.get(_KEYWORD) is False or is_malformed(node, _KEYWORD)
    return "object" in types_of(node) and not is_closed


def _composed(schema: Schema) -> set[KeyPath]:
    """The schemas that describe an object together. Closing one shuts out the others' keys."""
    joints = [
        node
        for node in walk([schema.root], schema.definitions)
        if len(node.get("allOf", ())) > 1
        or ("object" in types_of(node) and not node.keys().isdisjoint(("$ref", *IN_PLACE)))
    ]
    return {node.path for node in walk(joints, schema.definitions, IN_PLACE)}
