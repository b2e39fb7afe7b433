"""The report for a pull request or a CI summary: the totals first, the long lists last."""

from collections.abc import Iterator

from toolschema.findings import Finding
from toolschema.render.markdown import code, message, table, text
from toolschema.report.budget import Budget
from toolschema.report.formats import words
from toolschema.report.model import Cell, Report


def render(report: Report) -> str:
    blocks = [
        "## Tool report",
        f"{text(words.scope(report))}. {text(words.ESTIMATES)}",
        _totals(report),
        *_heaviest(report),
        *_budget(report.budget),
        *_matrix(report),
        *_findings(report),
    ]
    return "\n\n".join(blocks) + "\n"


def _totals(report: Report) -> str:
    lines = words.totals(report) | {
        words.OUTCOMES[outcome]: [f"{column.outcomes[outcome]:,}" for column in report.columns]
        for outcome in words.outcomes_in(report)
    }
    targets = [code(column.target.name) for column in report.columns]
    return table(
        ["Target", *map(str.capitalize, lines)], zip(targets, *lines.values(), strict=True)
    )


def _heaviest(report: Report) -> Iterator[str]:
    if rows := report.heaviest():
        yield "### Heaviest tools"
        yield words.heaviest(report, rows)
        yield table(["Tool", "Tokens"], [(code(r.tool.name), words.token_range(r)) for r in rows])


def _budget(budget: Budget) -> Iterator[str]:
    yield f"### {text(words.budget_title(budget))}"
    yield message(words.budget_status(budget))
    rows = [
        (words.limit_name(limit), words.limit_use(limit), f"{limit.needed:,}")
        for limit in budget.limits
    ]
    yield table(["Limit", "Used", "Needed"], rows)


def _matrix(report: Report) -> Iterator[str]:
    yield "### Tools by targets"
    rows = [
        (code(words.name(row.tool)), f"{row.source_tokens:,}", *map(_cell, row.cells))
        for row in report.rows
    ]
    yield table(["Tool", "Source", *(code(c.target.name) for c in report.columns)], rows)
    yield "\n".join(
        f"- {words.OUTCOMES[outcome]}: {words.MEANINGS[outcome]}"
        for outcome in words.outcomes_in(report)
    )


def _cell(cell: Cell) -> str:
    outcome = words.OUTCOMES[cell.outcome]
    stressed = f"**{outcome}**" if cell.has_failed else outcome
    return f"{words.tokens(cell)} {stressed}".lstrip()


def _findings(report: Report) -> Iterator[str]:
    findings = words.findings_to_list(report)
    yield "### Findings"
    yield words.findings_count(findings)
    if findings:
        yield table(["Rule", "Tool", "Finding", "Place"], map(_finding, findings))


def _finding(finding: Finding) -> tuple[str, ...]:
    rule = f"{finding.severity} {code(finding.rule)}"
    places = ", ".join(map(code, words.places(finding)))
    return rule, code(finding.tool or ""), message(finding.message), places
