"""A tool name with a character or a length that a vendor refuses."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.spec.model import Tool
from toolschema.targets.names import name_problem
from toolschema.targets.profile import Profile

SEVERITY = "error"


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    if problem := name_problem(tool.name, "tool", tool.place("name"), profile):
        yield problem
