"""Findings for people: the place, the source line, the damage and the remedy."""

from collections import Counter
from collections.abc import Iterator

from toolschema.findings.finding import Finding, Related
from toolschema.findings.problem import SEVERITIES
from toolschema.output.colour import Paint, plain
from toolschema.output.columns import cells_of
from toolschema.output.escape import printable
from toolschema.output.outcome import Outcome
from toolschema.source.document import Excerpt
from toolschema.wording import counted, listed

_MOST_RELATED = 5


def render(outcome: Outcome, paint: Paint = plain, verbose: bool = False) -> str:
    """Notes need no action, so they get one line for each kind, unless `verbose`."""
    notes, blocks = "", []
    for finding, more in outcome.shown(verbose):
        if verbose or finding.severity != "note":
            blocks.append(block(finding, paint))
        else:
            notes += (
                f"{_headline(finding, paint)}{paint(and_more(more), 'faint') if more else ''}\n"
            )
    is_folded = notes.count("\n") + len(blocks) < len(outcome.findings)
    return "\n".join(filter(None, [notes, *blocks, summary(outcome, paint, is_folded)]))


def and_more(count: int) -> str:
    return f" (and {count:,} more)" if count else ""


def _headline(finding: Finding, paint: Paint) -> str:
    label = paint(f"{finding.severity}[{finding.rule}]", finding.severity)
    return f"{paint(place(finding) + ':', 'strong')} {label} {printable(finding.message)}"


def block(finding: Finding, paint: Paint = plain) -> str:
    lines = [_headline(finding, paint)]
    number = str(finding.line or "")
    margin = " " * len(number)
    if excerpt := finding.origin.document.excerpt(finding.origin.path):
        source, indent, width = _drawn(excerpt)
        bar = paint(f"{margin} |", "faint")
        carets = " " * indent + paint("^" * width, finding.severity)
        lines += [bar, f"{paint(f'{number} |', 'faint')} {source}", f"{bar} {carets}"]
    for label, text in remarks(finding):
        lines.append(f"{paint(f'{margin} = {label}:', 'faint')} {printable(text)}")
    return "\n".join(lines) + "\n"


def place(found: Finding | Related) -> str:
    return printable(f"{found.file}:{found.line}:{found.column}" if found.line else found.file)


def summary(outcome: Outcome, paint: Paint = plain, is_folded: bool = False) -> str:
    found = outcome.counts
    counts = [paint(counted(found[kind], kind), kind) for kind in SEVERITIES if found[kind]]
    if is_folded:
        counts[-1] += " (--verbose lists all)"
    if not (found["error"] or found["warning"] or outcome.unread):
        counts.insert(0, paint("no problems", "good"))
    if outcome.unread:
        counts.append(paint(f"{counted(len(outcome.unread), 'file')} not read", "error"))
    checked = f"{counted(outcome.tools, 'tool')} in {counted(outcome.files, 'file')}"
    lines = [f"Checked {checked}: {', '.join(counts)}."]
    if outcome.in_baseline:
        lines.append(f"The baseline hides {counted(outcome.in_baseline, 'finding')}.")
    if outcome.fixed:
        lines.append(f"Fixed {counted(outcome.fixed, 'finding')}.")
    fixes = Counter(fix.safe for finding in outcome.findings if (fix := finding.origin.fix))
    if offers := [f"{fixes[safe]:,} with {_flags(safe)}" for safe in (True, False) if fixes[safe]]:
        lines.append(f"Fixable: {listed(offers)}.")
    return "\n".join(lines) + "\n"


def remarks(finding: Finding) -> Iterator[tuple[str, str]]:
    """What follows a finding's message, each with its label."""
    # Deep in a long file, the source line does not say whose parameter this is.
    if finding.tool and f"`{finding.tool}`" not in finding.message:
        yield "tool", finding.tool
    for related in finding.related[:_MOST_RELATED]:
        yield "see", f"`{related.tool}` at {place(related)}"
    if finding.related[_MOST_RELATED:]:
        yield "see", counted(len(finding.related) - _MOST_RELATED, "more tool")
    if fix := finding.origin.fix:
        flags = _flags(fix.safe)
        yield "help", f"{finding.help} ({flags} does)" if finding.help else f"{flags} mends it"
    elif finding.help:
        yield "help", finding.help


def _flags(safe: bool) -> str:
    return "--fix" if safe else "--fix --unsafe-fixes"


def _drawn(excerpt: Excerpt) -> tuple[str, int, int]:
    """The line as it is shown, and the terminal cells before and under the carets."""
    text, start = excerpt.line_text, excerpt.column - 1
    parts = text[:start], text[start : start + excerpt.width], text[start + excerpt.width :]
    before, token, after = (printable(part.replace("\t", "    ")) for part in parts)
    return before + token + after, cells_of(before), max(1, cells_of(token))
