"""More parameters in one tool than a model fills in well."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.lint.rules import Options
from toolschema.spec.model import Tool

SEVERITY = "warning"
OPTIONS = {"max": 20}


def check_tool(tool: Tool, options: Options) -> Iterator[Problem]:
    limit = options["max"]
    if len(tool.parameters.parameters) <= limit:
        return
    count = len({p.name for p in tool.parameters.parameters if p.is_top_level})
    if count > limit:
        yield Problem(
            tool.place("parameters"),
            f"`{tool.name}` has {count:,} parameters, and past about {limit} a model misses or "
            "invents values more often",
            "split the tool by job, or drop the parameters that your code can fill in",
        )
