"""`Finding`: a diagnostic with its file, tool and targets, as users and programs get it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from toolschema.diagnostics import SEVERITIES, Diagnostic, Severity
from toolschema.files.document import Document
from toolschema.files.linked import locate
from toolschema.spec.model import Tool
from toolschema.values import Json, KeyPath, to_pointer
from toolschema.wording import join_words


class Related(NamedTuple):
    """Another tool that a finding concerns."""

    tool: str
    file: str
    line: int | None
    column: int | None


class Origin(NamedTuple):
    """The place in Python code that a synced tool came from. `line` is None if it is not found."""

    file: str
    line: int | None


@dataclass(eq=False, repr=False, slots=True)
class Finding:
    """A problem that lint or convert reports.

    `targets` and the properties are public, and are the fields of the JSON report. `document` is
    the spec that was checked. `line` and `column` are None if it was given as Python data.
    """

    document: Document
    diagnostic: Diagnostic
    subject: Tool | None = None
    related_tools: tuple[Tool, ...] = ()
    targets: list[str] = field(default_factory=list)
    vendor: str = ""  # the vendor of `targets`, as the message spells it
    _position: tuple[int | None, int | None] | None = field(default=None, init=False)

    @classmethod
    def about(cls, tool: Tool, diagnostic: Diagnostic, related: Iterable[Tool] = ()) -> Self:
        """Attach a diagnostic to the tool that it is about."""
        return cls(tool.document, diagnostic, tool, tuple(related))

    @property
    def location(self) -> tuple[Document, KeyPath]:
        """The file and the path in it: `document`, unless a `$ref` led to another file."""
        return locate(self.document, self.diagnostic.path)

    @property
    def rule(self) -> str:
        return str(self.diagnostic.rule)

    @property
    def severity(self) -> Severity:
        return self.diagnostic.severity or "warning"

    @property
    def message(self) -> str:
        return self.diagnostic.message

    @property
    def help(self) -> str:
        return self.diagnostic.help

    @property
    def file(self) -> str:
        return self.location[0].name

    @property
    def line(self) -> int | None:
        return self._line_col()[0]

    @property
    def column(self) -> int | None:
        return self._line_col()[1]

    @property
    def tool(self) -> str | None:
        return self.subject.name if self.subject and self.subject.name else None

    @property
    def pointer(self) -> str:
        return to_pointer(self.location[1])

    @property
    def effect(self) -> str | None:
        return str(self.diagnostic.effect) if self.diagnostic.effect else None

    @property
    def related(self) -> list[Related]:
        return [_related(tool) for tool in self.related_tools]

    @property
    def origin(self) -> Origin | None:
        if self.subject is None or self.subject.source is None:
            return None
        from toolschema.spec.origin import find_origin

        found = find_origin(self.subject, self.diagnostic.path)
        return Origin(*found) if found else None

    def to_dict(self) -> dict[str, Json]:
        line, column = self._line_col()
        origin, diagnostic = self.origin, self.diagnostic
        document, path = self.location
        return {
            "rule": self.rule,
            "severity": self.severity,
            "message": diagnostic.message,
            "help": diagnostic.help,
            "file": document.name,
            "line": line,
            "column": column,
            "tool": self.tool,
            "pointer": to_pointer(path),
            "targets": self.targets,
            "effect": self.effect,
            "related": [related._asdict() for related in self.related],
            "origin": origin._asdict() if origin else None,
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Finding) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.to_dict().items())
        return f"Finding({fields})"

    def _line_col(self) -> tuple[int | None, int | None]:
        if self._position is None:
            document, path = self.location
            self._position = document.position(path) or (None, None)
        return self._position


def merge_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Merge the findings that differ only in their vendor, and sort them by file and line."""
    by_document: dict[Document, dict[object, list[Finding]]] = {}
    for finding in findings:
        diagnostic = finding.diagnostic
        key = diagnostic.path, diagnostic.rule, diagnostic.severity, _split_at_vendor(finding)
        by_document.setdefault(finding.document, {}).setdefault(key, []).append(finding)
    return [
        finding
        for groups in by_document.values()
        for finding in sorted(map(_merge_vendors, groups.values()), key=_sort_key)
    ]


def _split_at_vendor(finding: Finding) -> tuple[str, ...]:
    """Give the message before and after the vendor's name, or whole if it names none."""
    message, vendor = finding.diagnostic.message, finding.vendor
    start = message.find(vendor) if vendor else -1
    while start > 0 and message.count("`", 0, start) % 2:  # in backticks, so the user's text
        start = message.find(vendor, start + 1)
    return (message,) if start < 0 else (message[:start], message[start + len(vendor) :])


def _merge_vendors(group: list[Finding]) -> Finding:
    """Combine findings into one whose message names all their vendors."""
    first = group[0]
    if len(group) == 1:
        return first
    vendors = join_words(dict.fromkeys([finding.vendor for finding in group]))
    diagnostic = first.diagnostic._replace(message=vendors.join(_split_at_vendor(first)))
    targets = list(dict.fromkeys([name for finding in group for name in finding.targets]))
    return replace(first, diagnostic=diagnostic, targets=targets, vendor=vendors)


def _sort_key(finding: Finding) -> tuple[int, int, int]:
    line, column = finding._line_col()
    return line or 0, column or 0, SEVERITIES.index(finding.severity)


def _related(tool: Tool) -> Related:
    line, column = tool.document.position(tool.path_of("name")) or (None, None)
    return Related(tool.name, tool.document.name, line, column)
