"""A problem with its place looked up: what users and programs are given."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from toolschema.findings.problem import SEVERITIES, VENDOR, Effect, Problem, Severity
from toolschema.source.document import Document
from toolschema.source.edit import Fix
from toolschema.spec.model import Tool
from toolschema.values import Json, KeyPath, to_pointer
from toolschema.wording import listed


class Related(NamedTuple):
    """Another tool that a finding concerns."""

    tool: str
    file: str
    line: int | None
    column: int | None


class Origin(NamedTuple):
    """For reports, fixes and baselines. Not part of the public API."""

    document: Document
    path: KeyPath
    tool: Tool | None
    fix: Fix | None


@dataclass(slots=True)
class Finding:
    """The fields are those of the JSON report. Parsed data has no `line` or `column`."""

    rule: str
    severity: Severity
    message: str
    help: str
    file: str
    line: int | None
    column: int | None
    tool: str | None
    pointer: str
    targets: list[str]
    effect: Effect | None
    related: list[Related]
    origin: Origin = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Json]:
        return {
            "rule": self.rule,
            "severity": self.severity,
            "message": self.message,
            "help": self.help,
            "file": self.file,
            "line": self.line,
            "column": self.column,
            "tool": self.tool,
            "pointer": self.pointer,
            "targets": self.targets,
            "effect": self.effect,
            "related": [related._asdict() for related in self.related],
        }


def locate(problems: Iterable[tuple[Document, Problem]]) -> list[Finding]:
    """One finding for each cause, listing its targets, in the order of files and lines."""
    causes: dict[object, list[Problem]] = {}
    documents: dict[Document, list[list[Problem]]] = {}
    for document, problem in problems:
        key = document, problem.path, problem.rule, problem.message, problem.severity
        if key not in causes:
            causes[key] = []
            documents.setdefault(document, []).append(causes[key])
        causes[key].append(problem)
    return [
        finding
        for document, groups in documents.items()
        for finding in sorted((_finding(document, group) for group in groups), key=_order)
    ]


def _order(finding: Finding) -> tuple[int, int, int]:
    return finding.line or 0, finding.column or 0, SEVERITIES.index(finding.severity)


def _finding(document: Document, group: list[Problem]) -> Finding:
    first = group[0]
    message, targets = first.message, []
    if first.target:
        targets = list(dict.fromkeys([problem.target for problem in group]))
        message = message.replace(VENDOR, listed(dict.fromkeys([p.vendor for p in group])))
    line, column = document.position(first.path) or (None, None)
    return Finding(
        first.rule,
        first.severity or "warning",
        message,
        first.help,
        document.name,
        line,
        column,
        first.tool.name or None if first.tool else None,
        to_pointer(first.path),
        targets,
        first.effect,
        [_related(tool) for tool in first.related],
        Origin(document, first.path, first.tool, first.fix),
    )


def _related(tool: Tool) -> Related:
    line, column = tool.document.position(tool.place("name")) or (None, None)
    return Related(tool.name, tool.document.name, line, column)
