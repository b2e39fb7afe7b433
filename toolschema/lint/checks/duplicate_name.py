"""Two tools of one set with the same name."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.lint.rules import Options
from toolschema.spec.model import Tool

SEVERITY = "error"


def check_set(tools: list[Tool], options: Options) -> Iterator[Problem]:
    seen: dict[tuple[str, str], Tool] = {}
    for tool in tools:
        first = seen.setdefault((tool.namespace, tool.name), tool)
        if first is not tool:
            yield Problem(
                tool.place("name"),
                f"two tools are named `{tool.name}`, so a call cannot say which it means, "
                "and most vendors refuse the whole request",
                "rename or remove one of them",
                tool=tool,
                related=(first,),
            )
