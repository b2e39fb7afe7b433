"""A tool that says nowhere what it returns."""

import re
from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.lint.rules import Options
from toolschema.spec.model import Tool

SEVERITY = "warning"
DEFAULT = False

_RESULT = r"(?i)\b(?:return|respon[ds]|result|output|yield|repl(?:y|ies) with|gives? back)"


def check_tool(tool: Tool, options: Options) -> Iterator[Problem]:
    if tool.description and tool.returns is None and not re.search(_RESULT, tool.description):
        yield Problem(
            tool.place("description"),
            f"nothing says what `{tool.name}` returns, so a model cannot plan its next call",
            'add a sentence such as "Returns the id and status of ..."',
        )
