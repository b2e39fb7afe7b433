"""Applying findings' fixes, in passes, until no more apply."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from toolschema.files.document import Document
from toolschema.files.read import parse_document
from toolschema.findings import Finding
from toolschema.fix import Fix
from toolschema.reader.tool_file import read_spec
from toolschema.spec.model import ToolFile

_MAX_PASSES = 10


class Fixed(NamedTuple):
    """The result of fixing a tool set."""

    specs: list[ToolFile]  # in the order given; one that no fix touched is the same object
    findings: list[Finding]  # those that remain
    applied: int


def fix_set(
    specs: Sequence[ToolFile], lint: Callable[[list[ToolFile]], list[Finding]], unsafe: bool = False
) -> Fixed:
    """Fix a tool set in memory. One fix can uncover another, so each pass lints again."""
    from toolschema.files.edit.rewrite import rewrite

    current, count = list(specs), 0
    findings = lint(current)
    for _ in range(_MAX_PASSES):
        fixes: dict[Document, list[Fix]] = {}
        for finding in findings:
            if (fix := finding.diagnostic.fix) and (fix.safe or unsafe):
                fixes.setdefault(finding.document, []).append(fix)
        before = count
        for index, spec in enumerate(current):
            document = spec.document
            if document not in fixes or any(tool.source for tool in spec.tools):
                continue
            text, applied = rewrite(document, list(map(spec.with_copies, fixes[document])))
            if applied:
                current[index] = read_spec(
                    parse_document(document.encode(text), document.name),
                    spec.linked_files,
                )
                count += len(applied)
        if count == before:
            _remove_unapplied_fixes(findings, unsafe)
            break
        findings = lint(current)
    return Fixed(current, findings, count)


def _remove_unapplied_fixes(findings: list[Finding], unsafe: bool) -> None:
    """Stop offering the fixes that could not be made, such as one that would delete a comment."""
    for finding in findings:
        if (fix := finding.diagnostic.fix) and (fix.safe or unsafe):
            finding.diagnostic = finding.diagnostic._replace(fix=None)
