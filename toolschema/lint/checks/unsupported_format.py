"""A string `format` that a vendor does not know."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem, subject
from toolschema.lint.sent import sent_nodes
from toolschema.schema.node import types_of
from toolschema.spec.model import Tool
from toolschema.targets.profile import Profile
from toolschema.targets.verdict import verdict

SEVERITY = "error"


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    for node in sent_nodes(tool, profile) if profile.formats else ():
        name = node.written.get("format")
        # No vendor is known to refuse a number's format, such as `int32`.
        if isinstance(name, str) and "string" in types_of(node):
            cause = f"{subject(node.path)} has the format `{name}`"
            help = "name the format in the description instead, as `toolschema convert` does"
            yield from verdict(profile.formats[name], node.place("format"), cause, help)
