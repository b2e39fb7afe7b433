"""Reports for a pull request: the verdict first, and the details folded away."""

from toolschema.evaluate.formats import content
from toolschema.evaluate.formats.content import Table
from toolschema.evaluate.recall import SearchResult
from toolschema.evaluate.results import CaseResult, Evaluation, Run
from toolschema.render import markdown
from toolschema.wording import pluralize

MARKER = "<!-- toolschema eval -->"  # lets a CI job find its earlier comment
_MAX_ROWS = 25  # of each table, since a comment's length is limited


def render(evaluation: Evaluation) -> str:
    blocks = [MARKER, f"### Tool evaluation: {markdown.code(evaluation.file)}"]
    if evaluation.stopped:
        blocks.append(f"**Stopped early:** {markdown.message(evaluation.stopped)}")
    for run in evaluation.runs:
        blocks += _run(run)
    summary = content.summary_table(evaluation.runs)
    blocks.append(_table(summary.header, [list(map(markdown.text, row)) for row in summary.rows]))
    if evaluation.replayed:
        blocks.append(f"Replayed from {markdown.code(evaluation.replayed)}.")
    return "\n\n".join(blocks) + "\n"


def render_search(result: SearchResult) -> str:
    rows = [
        [markdown.code(lookup.case.id), _codes(lookup.missed, ", "), _codes(lookup.found, ", ")]
        for lookup in result.lookups
        if lookup.missed
    ]
    blocks = [MARKER, content.search_headline(result)]
    if rows:
        blocks.append(_table(["Case", "Missed", "Found"], rows))
    return "\n\n".join(blocks) + "\n"


def _run(run: Run) -> list[str]:
    blocks = [f"{markdown.code(run.model)}: {content.headline(run)}."]
    notes = content.error_lines(run)
    if run.comparison:
        first, *evidence = content.verdict_lines(run.comparison)
        blocks[0] += f" **{markdown.message(first)}**"
        notes = evidence + notes
    if notes:
        shown = map(content.shorten, notes[:_MAX_ROWS])
        blocks.append("\n".join(f"- {markdown.message(note)}" for note in shown))
    if failed := content.failed_cases(run):
        rows = [_failed_case(result, run) for result in failed]
        blocks.append(_table(["Case", "Expected", "Called", "Why"], rows))
    if (tools := content.tool_table(run)).rows:
        blocks += _folded_tools(tools)
    return blocks


def _failed_case(result: CaseResult, run: Run) -> list[str]:
    attempt, _ = result.failures[0]
    return [
        f"{markdown.code(result.case.id)}<br>{content.pass_rate(result, run)}",
        _codes(content.call_lines(result.case.expect), "<br>"),
        _codes(content.call_lines(attempt.calls), "<br>"),
        "<br>".join(markdown.message(content.shorten(why)) for why in content.explanation(attempt)),
    ]


def _folded_tools(tools: Table) -> list[str]:
    rows = [[markdown.code(name), *map(markdown.text, cells)] for name, *cells in tools.rows]
    title = f"{pluralize(len(rows), 'tool')} with wrong or missing calls"
    return [f"<details><summary>{title}</summary>", _table(tools.header, rows), "</details>"]


def _codes(texts: list[str], separator: str) -> str:
    return separator.join(map(markdown.code, texts))


def _table(header: list[str], rows: list[list[str]]) -> str:
    table = markdown.table(list(map(markdown.text, header)), rows[:_MAX_ROWS])
    more = len(rows) - _MAX_ROWS
    return f"{table}\n\nand {more:,} more." if more > 0 else table
