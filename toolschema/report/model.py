"""Tools by targets: the input of every report format."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from toolschema.convert.plan import ToolPlan
from toolschema.diagnostics import EFFECTS, Effect
from toolschema.findings import Finding, merge_findings
from toolschema.report.budget import Budget
from toolschema.spec.model import Tool
from toolschema.targets.target import Target
from toolschema.values import Json


@dataclass
class Cell:
    """One tool on one target. A refused tool has no output and no tokens."""

    target: Target
    plan: ToolPlan
    output: Json = None
    tokens: int | None = None
    is_deferred: bool = False  # the model loads it only when it needs it

    @property
    def outcome(self) -> Effect:
        return self.plan.outcome

    @property
    def changes(self) -> list[Finding]:
        return _changes([self])


@dataclass
class Row:
    tool: Tool
    source_tokens: int
    cells: list[Cell]

    @cached_property
    def outcome(self) -> Effect:
        """The gravest on any target."""
        return max((cell.outcome for cell in self.cells), key=EFFECTS.index)

    @cached_property
    def tokens(self) -> list[int]:
        """On each target that takes the tool."""
        return [cell.tokens for cell in self.cells if cell.tokens is not None]

    @property
    def setbacks(self) -> list[Finding]:
        """Why the tool fell back or was refused, once for each cause."""
        lost = [cell for cell in self.cells if cell.outcome in ("fallback", "refused")]
        return [found for found in _changes(lost) if found.effect and found.severity != "note"]


@dataclass
class Column:
    target: Target
    cells: list[Cell]

    @cached_property
    def outcomes(self) -> Counter[Effect]:
        return Counter(cell.outcome for cell in self.cells)

    @property
    def tokens(self) -> int:
        return sum(cell.tokens or 0 for cell in self.cells)

    @property
    def deferred_tokens(self) -> int:
        return sum(cell.tokens or 0 for cell in self.cells if cell.is_deferred)


@dataclass
class Report:
    files: list[str]
    reshape: bool
    rows: list[Row]
    columns: list[Column]
    budget: Budget
    findings: list[Finding]

    @property
    def source_tokens(self) -> int:
        return sum(row.source_tokens for row in self.rows)

    def heaviest(self, most: int = 10) -> list[Row]:
        """Each tool is weighed on the target where it costs most."""
        sent = (row for row in self.rows if row.tokens)
        return sorted(sent, key=lambda row: -max(row.tokens))[:most]

    def share(self, rows: list[Row]) -> float:
        """What `rows` take of all tokens, over all targets."""
        return sum(sum(row.tokens) for row in rows) / sum(c.tokens for c in self.columns)


def _changes(cells: Iterable[Cell]) -> list[Finding]:
    return merge_findings(finding for cell in cells for finding in cell.plan.findings)
