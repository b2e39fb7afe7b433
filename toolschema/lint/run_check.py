"""Running one check of one rule, so that a crash in it hides no other rule's findings."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from toolschema.diagnostics import Diagnostic
from toolschema.errors import UsageError
from toolschema.findings import Finding
from toolschema.lint.rule import Rule
from toolschema.spec.model import Tool, ToolFile

Subject = TypeVar("Subject", Tool, ToolFile)
Argument = TypeVar("Argument")


def check_each(
    rule: Rule,
    check: Callable[[Subject, Argument], Iterable[Diagnostic]],
    subjects: Iterable[Subject],
    argument: Argument,
) -> list[Finding]:
    """Run a check on each tool or file."""
    findings = []
    for subject in subjects:
        try:
            diagnostics = list(check(subject, argument))
        except UsageError:
            raise
        except Exception as error:
            diagnostics = [_crash_diagnostic(subject, error)]
        for diagnostic in diagnostics:
            tool = subject if isinstance(subject, Tool) else None
            findings.append(Finding(subject.document, diagnostic._replace(rule=rule.name), tool))
    return findings


def check_all(
    rule: Rule,
    check: Callable[[list[Tool], Argument], Iterable[Finding]],
    tools: list[Tool],
    argument: Argument,
) -> list[Finding]:
    """Run a check on the tools together."""
    try:
        findings = list(check(tools, argument)) if tools else []
    except UsageError:
        raise
    except Exception as error:
        findings = [Finding.about(tools[0], _crash_diagnostic(tools[0], error))]
    for finding in findings:
        finding.diagnostic = finding.diagnostic._replace(rule=rule.name)
    return findings


def _crash_diagnostic(subject: Tool | ToolFile, error: Exception) -> Diagnostic:
    return Diagnostic(
        subject.path_of("name") if isinstance(subject, Tool) else (),
        f"this rule crashed, so it has not checked this: {type(error).__name__}: {error}",
        "this is a bug in toolschema; please report it, and ignore the rule until it is fixed",
        severity="error",
    )
