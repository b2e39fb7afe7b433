"""Tools by targets: the input of every report format."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from toolschema.convert.tool_plan import ToolPlan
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

    @cached_property
    def changes(self) -> list[Finding]:
        """All that convert reports about this tool for this target."""
        return _changes([self])

    @property
    def losses(self) -> list[Finding]:
        return [change for change in self.changes if change.effect != Effect.EXACT]

    @property
    def exact_rewrites(self) -> list[Finding]:
        return [change for change in self.changes if change.effect == Effect.EXACT]

    @property
    def has_failed(self) -> bool:
        """Whether the tool fell back or was refused."""
        return self.outcome in (Effect.FALLBACK, Effect.REFUSED)


@dataclass
class Row:
    """One tool on every target."""

    tool: Tool
    source_tokens: int
    cells: list[Cell]

    @cached_property
    def worst(self) -> Cell:
        """The first cell with the worst outcome."""
        return max(self.cells, key=lambda cell: EFFECTS.index(cell.outcome))

    @property
    def outcome(self) -> Effect:
        return self.worst.outcome

    @property
    def is_exact(self) -> bool:
        return self.outcome == Effect.EXACT

    @cached_property
    def tokens(self) -> list[int]:
        """The tool's tokens on each target that takes it."""
        return [cell.tokens for cell in self.cells if cell.tokens is not None]

    @property
    def failures(self) -> list[Finding]:
        """Why the tool fell back or was refused, once for each cause."""
        changes = _changes(cell for cell in self.cells if cell.has_failed)
        return [change for change in changes if change.effect and change.severity != "note"]


@dataclass
class Column:
    """Every tool on one target."""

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

    @property
    def request_tokens(self) -> int:
        """The tokens that every request pays for."""
        return self.tokens - self.deferred_tokens


@dataclass
class Report:
    """The matrix of tools by targets, with the strict budget and lint's findings."""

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
        """Give the costliest tools, each measured on the target where it costs most."""
        sent = (row for row in self.rows if row.tokens)
        return sorted(sent, key=lambda row: -max(row.tokens))[:most]

    def share(self, rows: list[Row]) -> float:
        """Give the share of all tokens, over all targets, that `rows` take."""
        return sum(sum(row.tokens) for row in rows) / sum(c.tokens for c in self.columns)


def _changes(cells: Iterable[Cell]) -> list[Finding]:
    return merge_findings(finding for cell in cells for finding in cell.plan.findings)
