"""What a conversion changed, a line for each thing: place, effect, tool and cause."""

from collections import Counter
from collections.abc import Iterable, Sequence

from toolschema.findings.finding import Finding
from toolschema.output.colour import Paint
from toolschema.output.escape import printable
from toolschema.output.text import place
from toolschema.wording import counted

LOSSES = ("loosened", "fallback", "refused")
_MOST_NOTES = 3
_MOST_WARNINGS = 10
_OUTCOMES = {
    "exact": "exact",
    "reshaped": "reshaped",
    "loosened": "loosened",
    "fallback": "fell back",
    "refused": "left out",
}


def render(findings: Sequence[Finding], paint: Paint, verbose: bool) -> list[str]:
    """In short: every error, and the first few warnings and losses, but no exact rewrite."""
    if verbose:
        return [line for finding in findings for line in _lines(finding, paint)]
    errors = [f for f in findings if f.severity == "error"]
    warnings = [f for f in findings if f.severity == "warning"]
    notes = [f for f in findings if f.severity == "note" and f.effect != "exact"]
    shown = [*notes[:_MOST_NOTES], *warnings[:_MOST_WARNINGS], *errors]
    lines = [line for finding in shown for line in _lines(finding, paint)]
    if hidden := len(errors) + len(warnings) + len(notes) - len(shown):
        lines.append(paint(f"and {hidden:,} more (--verbose lists all)", "faint"))
    return lines


def summary(outcomes: Iterable[str], target: str) -> str:
    """From what became of each tool."""
    counts = Counter(outcomes)
    parts = [f"{counts[name]:,} {words}" for name, words in _OUTCOMES.items() if counts[name]]
    converted = counted(counts.total() - counts["refused"], "tool")
    return f"Converted {converted} for {printable(target)}: {', '.join(parts)}."


def _lines(finding: Finding, paint: Paint) -> list[str]:
    label = paint(f"{finding.effect or finding.severity}:", finding.severity)
    tool = f" {printable(finding.tool)}:" if finding.tool else ""
    line = f"{paint(place(finding) + ':', 'strong')} {label}{tool} {printable(finding.message)}"
    if finding.help and finding.severity != "note":
        return [line, f"  {paint('help:', 'faint')} {printable(finding.help)}"]
    return [line]
