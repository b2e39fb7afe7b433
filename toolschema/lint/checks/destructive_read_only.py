"""A tool that destroys something, and is marked as read-only."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.lint.prose.destruction import destructive_verb
from toolschema.lint.rules import Options
from toolschema.source.edit import Fix, Put
from toolschema.spec.model import Tool

SEVERITY = "warning"


def check_tool(tool: Tool, options: Options) -> Iterator[Problem]:
    if tool.annotations.get("readOnlyHint") is True and (verb := destructive_verb(tool)):
        path = (*tool.place("annotations"), "readOnlyHint")
        yield Problem(
            path,
            f"`{tool.name}` is marked read-only, so a client may let it {verb} without asking",
            "set `readOnlyHint: false`",
            Fix((Put(path, False),), safe=False),
        )
