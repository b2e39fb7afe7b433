"""More tools in one set than a model chooses well from."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.lint.rules import Options
from toolschema.spec.model import Tool

SEVERITY = "warning"
OPTIONS = {"max": 20}


def check_set(tools: list[Tool], options: Options) -> Iterator[Problem]:
    loaded = [tool for tool in tools if not tool.is_deferred]
    limit = options["max"]
    if len(loaded) > limit:
        yield Problem(
            loaded[0].place("name"),
            f"this set has {len(loaded):,} tools, and past about {limit} a model picks the wrong "
            "one more often",
            "merge related tools, send each request only those it needs, or mark the rarely used "
            "ones `defer_loading: true`",
            tool=loaded[0],
        )
