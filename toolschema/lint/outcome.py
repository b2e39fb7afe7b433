"""What a lint run found: the input of every format."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from toolschema.diagnostics import Severity
from toolschema.errors import InputError
from toolschema.findings import Finding
from toolschema.rule_names import RuleName


@dataclass(eq=False, repr=False)
class Outcome:
    """The findings of a run, and how much was read, fixed and hidden."""

    findings: list[Finding]
    files: int
    tools: int
    unread: list[InputError]
    fixed: int = 0
    in_baseline: int = 0

    @property
    def counts(self) -> Counter[Severity]:
        return Counter([finding.severity for finding in self.findings])

    def shown(self, verbose: bool) -> list[tuple[Finding, int]]:
        """List the findings to display, each with the number of similar ones folded into it.

        Unless `verbose`, most notes are left out. Notes about a target or a built-in tool are
        folded into the first of each rule and effect. They come first, so that errors and warnings
        end up at the bottom of the terminal.
        """
        notes: dict[object, list[Finding]] = {}
        rest = []
        for finding in self.findings:
            if verbose or finding.severity != "note":
                rest.append((finding, 0))
            elif finding.targets or finding.diagnostic.rule is RuleName.BUILTIN_TOOL:
                notes.setdefault((finding.rule, finding.effect), []).append(finding)
        return [(alike[0], len(alike) - 1) for alike in notes.values()] + rest


def path_from(root: Path, file: str) -> str:
    """Name `file` relative to the repository at `root`, as CI services expect."""
    path = Path(os.path.normpath(Path(file).absolute()))
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
