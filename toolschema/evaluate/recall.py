"""Whether tool search finds the tools that each case expects."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from toolschema.errors import UsageError
from toolschema.evaluate.cases import Case
from toolschema.search.index import ToolIndex
from toolschema.spec.model import Tool


class Lookup(NamedTuple):
    """One case's prompt as a query: the tools that it needs, and those found, best first."""

    case: Case
    expected: list[str]
    found: list[str]

    @property
    def missed(self) -> list[str]:
        return [name for name in self.expected if name not in self.found]


@dataclass
class SearchResult:
    k: int
    tool_count: int
    lookups: list[Lookup]

    def recall(self, k: int) -> float:
        """Give the share of a case's tools that are among the first `k` found, averaged."""
        return fmean(
            len(set(expected) & set(found[:k])) / len(expected)
            for _, expected, found in self.lookups
        )


def search_cases(cases: Sequence[Case], tools: Sequence[Tool], k: int) -> SearchResult:
    """Search all the tools for the prompt of each case that expects a call."""
    index = ToolIndex(tools)
    lookups = []
    for case in cases:
        if expected := list(dict.fromkeys(expectation.name for expectation in case.expect)):
            found = [tool.full_name for tool in index.rank(case.prompt)[:k]]
            lookups.append(Lookup(case, expected, found))
    if not lookups:
        raise UsageError("no case expects a call, so there is nothing to search for")
    return SearchResult(k, len(tools), lookups)
