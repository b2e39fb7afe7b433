"""The report as one HTML page, with models side by side and a confusion heat map for each."""

from typing import NamedTuple

from toolschema.evaluate.formats import content
from toolschema.evaluate.results import Evaluation, Run

_MAX_NAMES = 40  # on each axis of a heat map


class Cell(NamedTuple):
    called: str | None
    times: int
    share: float  # of its row


class HeatMap(NamedTuple):
    """Expected names by called names. None is no call."""

    columns: list[str | None]
    rows: dict[str | None, list[Cell]]
    left_out: int  # names, those with the fewest mistakes


def render(evaluation: Evaluation) -> str:
    from toolschema.render.html import render_page

    runs = evaluation.runs
    return render_page(
        __package__,
        "eval.html.jinja",
        evaluation=evaluation,
        runs=runs,
        content=content,
        heat_maps=list(map(_heat_map, runs)),
        case_rows=list(zip(*(run.cases for run in runs), strict=True)),
        tool_names=sorted({name for run in runs for name in run.tools}),
    )


def _heat_map(run: Run) -> HeatMap:
    def mistakes(name: str) -> int:
        precision, recall = run.tools[name]
        return precision.whole + recall.whole - 2 * precision.part

    kept = sorted(run.tools, key=mistakes, reverse=True)[:_MAX_NAMES]
    # Both axes have the same order, so that right calls lie on the diagonal.
    names = [*sorted(kept), None]
    rows = {}
    for expected in names:
        counts = {called: run.confusion[expected, called] for called in names}
        total = sum(counts.values()) or 1
        rows[expected] = [Cell(called, count, count / total) for called, count in counts.items()]
    return HeatMap(names, rows, len(run.tools) - len(kept))
