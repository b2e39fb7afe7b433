"""Two tools of one set with the same name."""

from collections.abc import Iterator

from toolschema.diagnostics import Diagnostic
from toolschema.findings import Finding
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.spec.model import Tool


def check_set(tools: list[Tool], options: Options) -> Iterator[Finding]:
    seen: dict[tuple[str, str], Tool] = {}
    for tool in tools:
        first = seen.setdefault((tool.namespace, tool.name), tool)
        if first is not tool:
            yield Finding.about(
                tool,
                Diagnostic(
                    tool.path_of("name"),
                    f"two tools are named `{tool.name}`, so a call cannot say which it means, "
                    "and most vendors refuse the whole request",
                    "give its source a `prefix`, or `exclude` the tool there"
                    if tool.source
                    else "rename or remove one of them",
                ),
                related=(first,),
            )


RULE = Rule(
    RuleName.DUPLICATE_NAME,
    summary=__doc__,
    severity="error",
    check_set=check_set,
)
