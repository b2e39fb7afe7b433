"""A tool's description that does not say when to use the tool."""

import re
from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.lint.rules import Options
from toolschema.spec.model import Tool

SEVERITY = "warning"
DEFAULT = False

_GUIDANCE = (
    r"(?i)\b(?:use|useful|used (?:to|for)|call (?:this|it)|when|whenever|instead|prefer|before"
    r"|after|if (?:you|the user)|(?:best|good|ideal|helpful|perfect) for|usage)\b"
)


def check_tool(tool: Tool, options: Options) -> Iterator[Problem]:
    if tool.description and not re.search(_GUIDANCE, tool.description):
        yield Problem(
            tool.place("description"),
            f"nothing says when to use `{tool.name}`, so a model may pass it over or misuse it",
            'add a sentence such as "Use this when ...", and name the tool for the other cases',
        )
