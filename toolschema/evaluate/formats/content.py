"""The sentences and tables that the text, Markdown and HTML reports share.

Everything here is plain text, with names in backticks. Each format escapes it in its own way.
"""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from toolschema.evaluate.cases import Expectation
from toolschema.evaluate.gate import ALPHA
from toolschema.evaluate.recall import SearchResult
from toolschema.evaluate.results import Attempt, CaseResult, Comparison, Run, Share
from toolschema.evaluate.scoring import ModelCall
from toolschema.wording import join_code, pluralize

NO_CALL = "no call"
_MAX_LENGTH = 200


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def percent(share: float | None) -> str:
    """Format a share, and never round one to 100% or 0% that is not."""
    if share is None:
        return "-"
    rounded = round(share * 100)
    return f"{min(max(rounded, 1), 99) if 0 < share < 1 else rounded}%"


def fraction(share: Share) -> str:
    return f"{percent(share.value)} ({share.part:,}/{share.whole:,})" if share.whole else "-"


def shorten(text: str) -> str:
    """Put `text` on one line of a length that suits a report."""
    text = " ".join(text.split())
    return text if len(text) <= _MAX_LENGTH else text[: _MAX_LENGTH - 3] + "..."


def call_lines(calls: Sequence[Expectation | ModelCall]) -> list[str]:
    """Write each call as its name and arguments."""
    lines = []
    for call in calls:
        arguments = call.arguments or ""
        if not isinstance(arguments, str):
            arguments = json.dumps(arguments, ensure_ascii=False)
        lines.append(shorten(f"{call.name} {arguments}"))
    return lines or [NO_CALL]


def explanation(attempt: Attempt) -> list[str]:
    """Give the faults that a list of the calls does not make plain, and any answer in words."""
    if not attempt.calls:
        return [f'it said "{shorten(attempt.text)}"'] if attempt.text.strip() else []
    return attempt.faults


def failed_cases(run: Run) -> list[CaseResult]:
    """Give the cases that failed at least once: regressions first, then by pass rate."""
    broken = run.comparison.verdict.broken if run.comparison else []
    failed = [result for result in run.cases if result.failures]
    return sorted(failed, key=lambda r: (r.case.id not in broken, r.passed / len(r.answered)))


def pass_rate(result: CaseResult, run: Run) -> str:
    """Say how often a case passed, and how often it did with the old tools."""
    words = f"passed {result.passed} of {len(result.answered)}"
    if run.comparison and (tally := run.comparison.verdict.tallies.get(result.case.id)):
        words += f", was {tally.old_passed} of {tally.old_total}"
    return words


def error_lines(run: Run) -> list[str]:
    """Give each cause of an attempt without a usable answer, with the cases that it hit."""
    ids: dict[str, list[str]] = {}
    old = run.comparison.old.cases if run.comparison else []
    for side, results in (("", run.cases), (" with the old tools", old)):
        for result in results:
            for attempt in result.attempts:
                if attempt.error:
                    ids.setdefault(f"{side}: {attempt.error}", []).append(result.case.id)
    return [f"no answer to {join_code(dict.fromkeys(hit))}{cause}" for cause, hit in ids.items()]


def headline(run: Run) -> str:
    passed = run.passed
    words = f"{passed.part:,} of {pluralize(passed.whole, 'attempt')} passed"
    if passed.whole:
        words += f" ({percent(passed.value)})"
    if run.errors:
        words += f", and {run.errors:,} got no usable answer"
    return words


def verdict_lines(comparison: Comparison) -> list[str]:
    """Say what the gate found: its verdict first, then the evidence."""
    verdict, against = comparison.verdict, f"against `{comparison.against}`"
    total = verdict.total
    if verdict.regressions:
        lines = [f"Regression {against}."]
    elif verdict.unjudged or not total.is_judged:
        lines = [f"No verdict {against}."]
    else:
        lines = [f"No regression {against}."]
    for id, tally in verdict.retrials.items():
        doubt = "got too few answers to tell why" if id in verdict.unjudged else "may be noise"
        finding = "is broken" if id in verdict.broken else f"dropped, but {doubt}"
        lines.append(
            f"Case `{id}` {finding}: run again, it passed {tally.new_passed} of {tally.new_total} "
            f"with the new tools and {tally.old_passed} of {tally.old_total} with the old."
        )
    if total.is_judged:
        old, new = (
            Share(total.old_passed, total.old_total),
            Share(total.new_passed, total.new_total),
        )
        meaning = "a real drop" if None in verdict.regressions else "no significant drop"
        change = f"from {fraction(old)} to {fraction(new)}"
        test = f"p = {verdict.p_value:.2g}, where {ALPHA} or less fails"
        lines.append(f"The total went {change}: {meaning} ({test}).")
    if comparison.skipped:
        skipped = join_code(comparison.skipped)
        lines.append(f"Not compared, since the old tools cannot answer them: {skipped}.")
    return lines


def summary_table(runs: Sequence[Run]) -> Table:
    """Give the overall figures, with a column for each model."""
    columns = [_figures(run) for run in runs]
    rows = [[label, *(column[label] for column in columns)] for label in columns[0]]
    return Table(["", *(run.model for run in runs)], rows)


def _figures(run: Run) -> dict[str, str]:
    median, slow, turns = run.latency_ms(50), run.latency_ms(95), run.mean_turns
    return {
        "Passed": fraction(run.passed),
        "Right tools": fraction(run.selection),
        "Right arguments": fraction(run.arguments),
        "Valid calls": fraction(run.validity),
        "Turns, mean": "-" if turns is None else f"{turns:.1f}",
        "Latency, p50 / p95": "-" if median is None else f"{median:,.0f} / {slow:,.0f} ms",
        "Tokens, in / out": "{:,} / {:,}".format(*run.tokens),
    }


def tool_table(run: Run) -> Table:
    """Give the precision and recall of each tool that is not perfect, and what took its place."""
    rows = []
    for name, (precision, recall) in run.tools.items():
        if precision.part < max(precision.whole, recall.whole):
            instead = Counter(
                {called: n for (wanted, called), n in run.confusion.items() if wanted == name}
            )
            del instead[name]
            others = [f"{other or NO_CALL} ({count})" for other, count in instead.most_common(3)]
            rows.append([name, fraction(precision), fraction(recall), ", ".join(others)])
    return Table(["Tool", "Precision", "Recall", "Called instead"], rows)


def search_headline(result: SearchResult) -> str:
    figures = [f"{percent(result.recall(k))} at {k}" for k in sorted({1, result.k})]
    scope = f"{pluralize(len(result.lookups), 'case')} and {pluralize(result.tool_count, 'tool')}"
    return f"Search recall is {' and '.join(figures)}, over {scope}."
