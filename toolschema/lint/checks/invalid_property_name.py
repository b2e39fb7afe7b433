"""A top-level parameter whose name a vendor refuses."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.lint.sent import sent_nodes
from toolschema.spec.model import Tool
from toolschema.targets.names import name_problem
from toolschema.targets.profile import Profile

SEVERITY = "error"


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    for root in sent_nodes(tool, profile)[:1]:
        for name, member in root.get("properties", {}).items():
            if problem := name_problem(name, "argument", member.path, profile):
                yield problem
