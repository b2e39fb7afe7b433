"""An object that names none of its keys, which some vendors refuse and others leave empty."""

from collections.abc import Iterator

from toolschema.findings.problem import VENDOR, Problem, subject
from toolschema.lint.sent import gravest, is_free_form, is_root, minds, sent_nodes
from toolschema.schema.node import Node, types_of
from toolschema.spec.model import Tool
from toolschema.targets.profile import Profile
from toolschema.targets.verdict import verdict

SEVERITY = "warning"
_HELP = "list its `properties`, or make it an array of key and value pairs"


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    status = gravest(profile.constructs["free-form-object"], profile.constructs["open-object"])
    for node in sent_nodes(tool, profile):
        if "object" not in types_of(node):
            continue
        if is_free_form(node, tool):
            if status == "refused" or not _has_refused_keyword(node, profile):
                cause = f"{subject(node.path)} is an object with free-form keys"
                consequence = "will only ever send `{}` for it" if status == "ignored" else ""
                yield from verdict(status, node.path, cause, _HELP, consequence=consequence)
        elif minds(profile, "open-object") and _is_closed_and_empty(node, tool):
            yield Problem(
                node.path,
                f"{subject(node.path)} is a closed object without properties, "
                f"so {VENDOR} will only ever send `{{}}` for it",
                _HELP,
                severity="warning",
            )


def _has_refused_keyword(node: Node, profile: Profile) -> bool:
    keywords = ("additionalProperties", "patternProperties")
    return any(keyword in node and profile.keywords[keyword] == "refused" for keyword in keywords)


def _is_closed_and_empty(node: Node, tool: Tool) -> bool:
    is_closed = node.get("additionalProperties") is False
    return is_closed and not node.written.get("properties") and not is_root(node, tool)
