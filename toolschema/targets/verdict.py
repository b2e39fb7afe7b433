"""The problem that something is for a vendor, from the status that its profile gives it."""

from toolschema.findings.problem import VENDOR, Problem
from toolschema.source.edit import Fix
from toolschema.targets.profile import CONSEQUENCE, SEVERITY_AS_IS, Status
from toolschema.values import KeyPath


def verdict(
    status: Status,
    path: KeyPath,
    cause: str,
    help: str,
    fix: Fix | None = None,
    consequence: str = "",
) -> list[Problem]:
    """The problem that something with this status is, or none if the vendor takes it."""
    if status not in SEVERITY_AS_IS:
        return []
    message = f"{cause}, so {VENDOR} {consequence or CONSEQUENCE[status]}"
    return [Problem(path, message, help, fix, severity=SEVERITY_AS_IS[status])]
