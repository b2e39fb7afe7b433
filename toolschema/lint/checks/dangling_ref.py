"""A `$ref` that points at nothing in the file."""

from toolschema.findings.problem import Problem, from_faults
from toolschema.lint.rules import Options
from toolschema.spec.model import Tool

SEVERITY = "error"


def check_tool(tool: Tool, options: Options) -> list[Problem]:
    return from_faults(tool.faults, "dangling-ref")
