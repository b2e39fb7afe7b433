"""More tools in one set than a model chooses well from."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.lint.rules import Options
from toolschema.spec.model import Tool

SEVERITY = "warning"
OPTIONS = {"advised": 20, "max": 40}


def check_set(tools: list[Tool], options: Options) -> Iterator[Problem]:
    loaded = [tool for tool in tools if tool.extras.get("defer_loading") is not True]
    limit = min(options["advised"], options["max"])
    if len(loaded) > limit:
        yield Problem(
            loaded[0].place("name"),
            f"this set has {len(loaded):,} tools, and past about {limit} a model picks the wrong "
            "one more often",
            "merge related tools, send each request only those it needs, or mark the rarely used "
            "ones `defer_loading: true`",
            tool=loaded[0],
            severity=None if len(loaded) > options["max"] else "note",
        )
