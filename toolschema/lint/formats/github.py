"""Findings as GitHub Actions workflow commands, which annotate a pull request."""

from pathlib import Path

from toolschema.errors import InputError
from toolschema.findings import Finding
from toolschema.lint.formats import text
from toolschema.lint.outcome import Outcome, path_from
from toolschema.render.escape import printable

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def render(outcome: Outcome, root: Path, verbose: bool = False) -> str:
    """Write one command for each finding shown, with file names relative to `root`."""
    lines = [
        _command("error", "toolschema", error, root, [error.cause]) for error in outcome.unread
    ]
    for finding, more in outcome.shown(verbose):
        remarks = [f"{label}: {remark}" for label, remark in text.remarks(finding)]
        title = f"toolschema ({finding.rule})"
        level, message = _LEVELS[finding.severity], finding.message + text.and_more(more)
        lines.append(_command(level, title, finding, root, [message, *remarks]))
    return "".join(lines) + text.summary(outcome)


def _command(level: str, title: str, at: Finding | InputError, root: Path, lines: list[str]) -> str:
    given = {"title": title, "file": path_from(root, at.file), "line": at.line, "col": at.column}
    if isinstance(at, Finding) and (origin := at.origin):  # annotate the Python code instead
        given |= {"file": path_from(root, origin.file), "line": origin.line, "col": None}
    properties = ",".join(
        f"{key}={_escape_property(str(value))}" for key, value in given.items() if value
    )
    return f"::{level} {properties}::{'%0A'.join(map(_escape_data, lines))}\n"


def _escape_data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _escape_property(text: str) -> str:
    return _escape_data(text).replace(":", "%3A").replace(",", "%2C")
