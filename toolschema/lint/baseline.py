"""The findings that a project has accepted for now, so that only new ones fail."""

import json
import os
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from toolschema.errors import InputError
from toolschema.files.read import read_document
from toolschema.findings import Finding
from toolschema.lint.registry import RULES
from toolschema.values import Json, to_pointer

VERSION = 1


class Entry(NamedTuple):
    """A finding's identity, which does not change when lines move or tools are reordered."""

    file: str
    rule: str
    tool: str
    pointer: str  # within the tool; without a tool, within the file


def entry_of(finding: Finding, file: str) -> Entry:
    """Identify a finding by its rule, its tool and its place within that tool."""
    path, tool = finding.diagnostic.path, finding.subject
    if finding.related:  # reordering a group moves its finding to another of its tools
        names = sorted({finding.tool or "", *(related.tool for related in finding.related)})
        return Entry(file, finding.rule, ", ".join(names), "")
    is_at_a_name = path[-1:] == ("name",) or path[-2:-1] == ("properties",)
    if is_at_a_name and RULES[finding.rule].is_about_sets:
        # A finding about a whole set, such as its size, is placed at whichever name comes first.
        return Entry(file, finding.rule, "", "")
    if tool and path[: len(tool.path)] == tool.path:
        return Entry(file, finding.rule, tool.name, to_pointer(path[len(tool.path) :]))
    # A shared definition belongs to no tool, and a list's index is no stable part of a place.
    steps = path if "$defs" in path or "definitions" in path else path[-1:]
    return Entry(file, finding.rule, "", to_pointer(tuple(s for s in steps if isinstance(s, str))))


class Baseline:
    """A baseline file. `checked` gives, for each file of this run, the rules that ran on it."""

    def __init__(
        self, file: Path, checked: Mapping[str, Container[str]], may_be_new: bool = False
    ) -> None:
        self._name = cache(lambda name: Path(os.path.relpath(name, file.parent)).as_posix())
        self._checked = {self._name(name): rules for name, rules in checked.items()}
        self._entries = [] if may_be_new and not file.exists() else _read(file)
        self._missing_files = {
            name
            for name in {entry.file for entry in self._entries} - self._checked.keys()
            if not (file.parent / name).exists()
        }

    def accepted(self, findings: Iterable[Finding]) -> list[Finding]:
        """Give the findings that are in the baseline. Each entry matches at most one."""
        # A missing file may have been renamed, so its entries match findings in any file.
        unused = Counter(
            entry._replace(file="") if entry.file in self._missing_files else entry
            for entry in self._entries
        )
        found = []
        for finding in findings:
            entry = entry_of(finding, self._name(finding.document.name))
            for key in (entry, entry._replace(file="")):
                if unused[key]:
                    unused[key] -= 1
                    found.append(finding)
                    break
        return found

    def rewritten(self, findings: Iterable[Finding]) -> bytes:
        """Give the baseline's new content. Entries that this run did not check stay."""
        new = Counter(entry_of(finding, self._name(finding.document.name)) for finding in findings)
        kept = Counter(
            entry
            for entry in self._entries
            if entry.file not in self._missing_files
            and entry.rule not in self._checked.get(entry.file, ())
        )
        entries = sorted((new | kept).elements())
        lines = ",".join(f"\n    {json.dumps(entry._asdict())}" for entry in entries)
        return f'{{\n  "version": {VERSION},\n  "findings": [{lines}\n  ]\n}}\n'.encode()


def _read(file: Path) -> list[Entry]:
    if not file.exists():
        raise InputError("there is no such baseline; --write-baseline writes it", str(file))
    value = read_document(file).value
    version = value.get("version") if isinstance(value, dict) else None
    if isinstance(version, int) and version > VERSION:
        cause = f"this baseline is version {version}; upgrade toolschema, which reads {VERSION}"
        raise InputError(cause, str(file))
    entries = value.get("findings") if version == VERSION else None
    if not isinstance(entries, list) or not all(map(_is_entry, entries)):
        raise InputError("this is not a baseline that --write-baseline wrote", str(file))
    return [Entry(**entry) for entry in entries]


def _is_entry(value: Json) -> bool:
    has_keys = isinstance(value, dict) and value.keys() == set(Entry._fields)
    return has_keys and all(isinstance(text, str) for text in value.values())
