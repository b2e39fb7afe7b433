"""An array that does not say what its items are."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem, subject
from toolschema.lint.sent import minds, sent_nodes
from toolschema.schema.node import types_of
from toolschema.spec.model import Tool
from toolschema.targets.profile import Profile
from toolschema.targets.verdict import verdict

SEVERITY = "error"


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    if not minds(profile, "array-without-items"):
        return
    for node in sent_nodes(tool, profile):
        if "array" not in types_of(node) or node.written.get("items") is not None:
            continue
        help = "add `items`, such as `items: {type: string}`"
        if "prefixItems" in node:
            if profile.keywords["prefixItems"] == "refused":
                continue
            help = "add `items` beside `prefixItems`, or make the tuple an object"
        cause = f"{subject(node.path)} is an array without `items`"
        yield from verdict(profile.constructs["array-without-items"], node.path, cause, help)
