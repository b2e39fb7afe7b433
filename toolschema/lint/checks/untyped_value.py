"""A schema that allows any value, where a vendor needs a type."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem, subject
from toolschema.lint.sent import (
    gravest,
    minds,
    misplaced,
    sent_nodes,
    written_keys,
)
from toolschema.lint.spelling import meant_keyword
from toolschema.schema.keywords import COMBINATORS, REFERENCES
from toolschema.schema.node import Node, children, is_any
from toolschema.spec.model import Tool
from toolschema.targets.profile import Profile
from toolschema.targets.verdict import verdict
from toolschema.wording import shown

SEVERITY = "error"
_GIVES_A_TYPE = frozenset({"type", "enum", "const", *COMBINATORS, *REFERENCES})
_HELP = "give it a `type`, or an `anyOf` of the types that it takes"


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    nodes, statuses = sent_nodes(tool, profile), profile.constructs
    # These qualify the schema that holds them, so a type of their own may not be needed.
    qualifying = {
        child.path
        for node in nodes
        for child in children(node, ("allOf", "not", "additionalProperties"))
        if not (is_any(child) and isinstance(child.path[-1], int))
    }
    for node in nodes:
        if node.written.get("items") is False:
            cause = f"{subject(node.path)} has `false` as the schema of its items"
            yield from verdict(statuses["boolean-schema"], node.place("items"), cause, _HELP)
        if isinstance(node.source, bool):
            status = gravest(statuses["boolean-schema"], statuses["untyped-value"])
            if node.path[:-1] == (*nodes[0].path, "properties"):
                status = gravest(status, statuses["boolean-property"])
            cause = f"{subject(node.path)} has `{shown(node.source)}` as its schema"
            yield from verdict(status, node.path, cause, _HELP if node.source else "remove it")
        elif node is not nodes[0] and minds(profile, "untyped-value") and _is_untyped(node):
            if node.path in qualifying or (misplaced(node) and minds(profile, "misplaced-keyword")):
                continue
            cause = f"{subject(node.path)} has no type"
            if isinstance(node.path[-1], int):
                cause = f"this entry of `{node.path[-2]}` has no type"
            yield from verdict(statuses["untyped-value"], node.path, cause, _HELP)


def _is_untyped(node: Node) -> bool:
    keys = written_keys(node)
    return _GIVES_A_TYPE.isdisjoint([*node, *keys]) and not any(
        meant_keyword(key, node) == "type" for key in keys
    )
