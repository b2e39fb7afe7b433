"""The report as one page, with no script and nothing to fetch."""

from collections.abc import Iterator
from importlib.resources import files

from toolschema import __version__
from toolschema.diagnostics import Effect
from toolschema.findings import Finding
from toolschema.lint.registry import find_rule
from toolschema.render.location import format_location
from toolschema.report.budget import Allowance, Budget
from toolschema.report.formats import words
from toolschema.report.formats.markup import (
    Content,
    Markup,
    identifier,
    joined,
    listing,
    message,
    tag,
)
from toolschema.report.model import Cell, Report, Row
from toolschema.report.source import as_written
from toolschema.spec.model import Tool
from toolschema.wording import pluralize

_PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{title}
<style>
{style}</style>
</head>
<body>
{header}
<main>
{main}
</main>
{footer}
</body>
</html>
"""
_MOST_UNFOLDED = 12

# Ids are made of positions, since names may repeat and may hold anything.
_Anchors = dict[Tool, str]


def render(report: Report) -> str:
    anchors = {row.tool: f"tool-{number}" for number, row in enumerate(report.rows, 1)}
    charts = tag("div.charts", _heaviest(report, anchors), _budget(report.budget))
    main = [
        tag("ul.cards", _cards(report), aria_label="Targets"),
        tag("div.overview", _matrix(report, anchors), charts),
        _findings(report, anchors),
        _tools(report, anchors),
    ]
    return _PAGE.format(
        title=tag("title", f"Tool report: {words.scope(report)}"),
        style=(files(__package__) / "report.css").read_text("utf-8"),
        header=_header(report),
        main="\n".join(main),
        footer=tag("footer", f"Made by toolschema {__version__}. {words.ESTIMATES}"),
    )


def _header(report: Report) -> Markup:
    links = {"matrix": "Matrix", "findings": "Findings", "tools": "Source and output"}
    return tag(
        "header",
        tag("div", tag("h1", "Tool report"), tag("p", words.scope(report))),
        tag("nav", [tag("a", label, href=f"#{id}") for id, label in links.items()]),
    )


def _section(id: str, title: str, lead: Content, *content: Content) -> Markup:
    return tag("section", tag("h2", title), tag("p.lead", lead), content, id=id)


def _outcome(outcome: Effect, count: str = "") -> Markup:
    """Each has a word and a shape, as well as a colour."""
    return tag(f"span.status.{outcome}", f"{count} {words.OUTCOMES[outcome]}".lstrip())


def _cards(report: Report) -> Iterator[Markup]:
    per_request = next(iter(words.totals(report).values()))
    for column, tokens in zip(report.columns, per_request, strict=True):
        counts = {o: column.outcomes[o] for o in words.OUTCOMES if column.outcomes[o]}
        shares = [tag(f"span.{outcome}", style=f"flex:{n}") for outcome, n in counts.items()]
        yield tag(
            "li",
            tag("p.target", column.target.name),
            tag("p.cost", tag("strong", tokens), " estimated tokens per request"),
            tag("div.shares", shares, aria_hidden="true"),
            tag("p.counts", [(_outcome(outcome, f"{n:,}"), " ") for outcome, n in counts.items()]),
        )


def _matrix(report: Report, anchors: _Anchors) -> Markup:
    head = [tag("th", "Tool", scope="col"), tag("th.number", "Source", scope="col")]
    head += [tag("th", column.target.name, scope="col") for column in report.columns]
    foot = [
        tag(
            "tr",
            tag("th", label.capitalize(), scope="row"),
            tag("td.number", "" if index else f"{report.source_tokens:,}"),
            [tag("td.number", figure) for figure in figures],
        )
        for index, (label, figures) in enumerate(words.totals(report).items())
    ]
    table = tag(
        "table",
        tag("thead", tag("tr", head)),
        tag("tbody", [_matrix_row(row, anchors[row.tool]) for row in report.rows]),
        tag("tfoot", foot),
    )
    legend = [
        tag("div", tag("dt", _outcome(outcome)), tag("dd", words.MEANINGS[outcome]))
        for outcome in words.outcomes_in(report)
    ]
    return _section(
        "matrix",
        "Tools by targets",
        ["Outcome and tokens. A cell opens what that target gets.", _filter(report)],
        tag("div.scroll", table, tabindex="0", role="region", aria_label="Tools by targets"),
        tag("dl.legend", legend),
    )


def _filter(report: Report) -> Content:
    """The style sheet does the hiding."""
    if len({row.outcome == "exact" for row in report.rows}) < 2:
        return ""
    return tag("label", Markup('<input type="checkbox">'), " Hide exact tools")


def _matrix_row(row: Row, anchor: str) -> Markup:
    cells = [
        tag(
            f"td.{cell.outcome}",
            tag("a", _outcome(cell.outcome), " ", words.tokens(cell), href=f"#{anchor}-{number}"),
        )
        for number, cell in enumerate(row.cells, 1)
    ]
    name = tag("th", identifier(words.name(row.tool)), scope="row")
    source = tag("td.number", f"{row.source_tokens:,}")
    return tag("tr.all-exact" if row.outcome == "exact" else "tr", name, source, cells)


def _heaviest(report: Report, anchors: _Anchors) -> Content:
    rows = report.heaviest()
    if not rows:
        return ""
    whole = max(rows[0].tokens)
    bars = [
        tag(
            "li",
            _link(row.tool, anchors),
            tag("span.number", words.token_range(row).replace("-", "\N{EN DASH}")),
            _bar(min(row.tokens) / whole, max(row.tokens) / whole),
        )
        for row in rows
    ]
    return _section("tokens", "Heaviest tools", words.heaviest(report, rows), tag("ol.bars", bars))


def _budget(budget: Budget) -> Markup:
    lead = message(words.budget_status(budget))
    meters = tag("ul.bars.meters", map(_meter, budget.allowances))
    return _section("budget", words.budget_title(budget), lead, meters)


def _meter(allowance: Allowance) -> Markup:
    share, need = allowance.used / max(allowance.most, 1), words.allowance_need(allowance)
    return tag(
        "li.fallback" if need else "li",
        tag("span", words.allowance_name(allowance).capitalize()),
        tag("span.number", words.allowance_use(allowance), need and (", ", tag("em", need))),
        _bar(share, share),
    )


def _bar(solid: float, hatched: float) -> Markup:
    return tag("span.bar", style=f"--solid:{solid:.1%};--hatched:{hatched:.1%}", aria_hidden="true")


def _link(tool: Tool, anchors: _Anchors) -> Markup:
    return tag("a", identifier(words.name(tool)), href=f"#{anchors[tool]}")


def _findings(report: Report, anchors: _Anchors) -> Markup:
    findings = words.findings_to_list(report)
    kinds: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        kinds.setdefault((finding.severity, finding.rule), []).append(finding)
    groups = [
        tag(
            "details",
            tag(
                "summary",
                tag("code", rule),
                tag("span.about", message(find_rule(rule).summary)),
                tag(f"span.status.{severity}", pluralize(len(alike), severity)),
            ),
            tag("ul.found", [_finding(finding, anchors) for finding in alike]),
            open=len(alike if severity == "error" else findings) <= _MOST_UNFOLDED,
        )
        for (severity, rule), alike in kinds.items()
    ]
    lead = f"{words.findings_count(findings)} What convert changes is listed with each tool."
    return _section("findings", "Findings", lead, tag("div.folds", groups) if groups else "")


def _finding(finding: Finding, anchors: _Anchors) -> Markup:
    tool = _link(finding.subject, anchors) if finding.subject else ""
    return tag("li", tag("div", tool, tag("p.place", format_location(finding))), _said(finding))


def _said(finding: Finding) -> Markup:
    has_help = finding.help and finding.severity != "note"
    help = tag("p.help", "Help: ", message(finding.help)) if has_help else ""
    return tag("div", tag("p", message(finding.message)), help)


def _tools(report: Report, anchors: _Anchors) -> Markup:
    return _section(
        "tools",
        "Source and output",
        "Each tool as it is written, beside what a target gets and what was changed on the way.",
        tag("div.folds", [_tool(row, anchors[row.tool]) for row in report.rows]),
    )


def _tool(row: Row, anchor: str) -> Markup:
    """The gravest outcome is the one shown first."""
    gravest = next(cell for cell in row.cells if cell.outcome == row.outcome)
    outputs = [
        tag(
            "details",
            tag("summary", cell.target.name, " ", _outcome(cell.outcome)),
            tag("div.pane", _output(cell), id=f"{anchor}-{number}"),
            name=anchor,
            open=cell is gravest,
        )
        for number, cell in enumerate(row.cells, 1)
    ]
    source = tag(
        "div.source",
        tag("p.tab", "Source ", tag("span.place", row.tool.document.name)),
        tag("div.pane", listing(as_written(row.tool))),
    )
    return tag(
        "details",
        tag(
            "summary",
            identifier(words.name(row.tool)),
            tag("span.about", " ".join((row.tool.description or "").split())[:200]),
            _outcome(gravest.outcome),
        ),
        tag("div.sides", source, tag("div.outputs", outputs), id=anchor),
    )


def _output(cell: Cell) -> Markup:
    """What was lost comes before the JSON, and exact rewrites after it."""
    changes = cell.changes
    lost = _changes([change for change in changes if change.effect != Effect.EXACT])
    exact = _changes([change for change in changes if change.effect == Effect.EXACT])
    return joined([lost, "" if cell.output is None else listing(cell.output), exact])


def _changes(changes: list[Finding]) -> Content:
    items = [
        tag(
            "li",
            _outcome(Effect(c.effect))
            if c.effect
            else tag(f"span.status.{c.severity}", c.severity),
            _said(c),
        )
        for c in changes
    ]
    return tag("ul.changes", items) if items else ""
