"""A tool with nested arguments and no example of a call."""

import re
from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.lint.rules import Options
from toolschema.spec.model import Tool

SEVERITY = "warning"
DEFAULT = False
OPTIONS = {"nested-only": True}

_EXAMPLE = r"(?i)\bexamples?\b|\be\.g\b"


def check_tool(tool: Tool, options: Options) -> Iterator[Problem]:
    schema = tool.parameters
    wanting = [p for p in schema.parameters if not (p.is_top_level and options["nested-only"])]
    if not wanting or tool.examples or re.search(_EXAMPLE, tool.description or ""):
        return
    if not any("examples" in node for node in schema.nodes):
        yield Problem(
            tool.place("name"),
            f"`{tool.name}` has no example, so a model must work out a call from the schema alone",
            "add one or two realistic calls under `examples`, or one to the description",
        )
