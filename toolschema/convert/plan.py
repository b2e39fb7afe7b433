"""What becomes of each tool of a set on one target."""

from dataclasses import dataclass

from toolschema.findings.problem import Problem
from toolschema.spec.model import Tool
from toolschema.targets.profile import Profile


@dataclass
class Planned:
    problems: list[Problem]


def plan_tools(tools: list[Tool], target: Profile, reshape: bool = False) -> list[Planned]:
    return []
