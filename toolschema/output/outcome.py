"""What a lint run found: the input of every format."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from toolschema.errors import InputError
from toolschema.findings.finding import Finding
from toolschema.findings.problem import Severity


@dataclass
class Outcome:
    findings: list[Finding]
    files: int
    tools: int
    unread: list[InputError]
    fixed: int = 0
    in_baseline: int = 0

    @cached_property
    def counts(self) -> Counter[Severity]:
        return Counter(finding.severity for finding in self.findings)
