"""A Responses tool that leaves `strict` out, and so lets the server make it strict."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.lint.sent import is_own_file, minds
from toolschema.source.edit import Fix, Put
from toolschema.spec.model import Tool
from toolschema.targets.profile import Profile
from toolschema.targets.verdict import verdict
from toolschema.wording import named

SEVERITY = "warning"


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    is_stated = profile.strict or tool.entry.get("strict") is not None
    if is_stated or not minds(profile, "implicit-strict"):
        return
    optional = dict.fromkeys(p.name for p in tool.parameters.parameters if not p.is_required)
    damage = f", and the model must then invent {named(optional)}" if optional else ""
    for problem in verdict(
        profile.constructs["implicit-strict"],
        tool.place("name"),
        f"`{tool.name}` leaves `strict` out",
        "write `strict: false`, or `strict: true` with a schema that is made for it",
        Fix((Put((*tool.path, "strict"), False),), bool(optional) and is_own_file(tool, profile)),
        consequence=f"may make it strict{damage}",
    ):
        problem.severity = problem.severity if optional else "note"
        yield problem
