"""What is known about targets, for people."""

import textwrap
from collections.abc import Iterator, Sequence

from toolschema.output.colour import Paint, Role, plain
from toolschema.output.columns import columns
from toolschema.output.escape import printable
from toolschema.targets.limits import LIMITS
from toolschema.targets.profile import ANY_OTHER, CONSTRUCTS, Fact, Profile, Status
from toolschema.wording import named

_ROLES: dict[Status, Role] = {
    "accepted": "good",
    "refused": "error",
    "doubtful": "warning",
    "ignored": "warning",
    "avoided": "note",
}
_HEADINGS = {"root_keywords": "Keywords on the root schema", "fields": "Fields of a tool"}
_INDENT = " " * 12
_WIDTH = 88


def overview(profiles: Sequence[Profile], width: int | None = None) -> str:
    rows = [("Target", "Falls back to", "Facts dated", "Output")]
    for profile in profiles:
        months = sorted({f"{fact.date:%Y-%m}" for fact in profile.facts})
        dated = " to ".join(dict.fromkeys(months[:1] + months[-1:]))
        fallback = profile.fallback.name if profile.fallback else ""
        rows.append((printable(profile.name), fallback, dated, printable(profile.summary)))
    return "\n".join(columns(rows, width)) + "\n"


def facts(profile: Profile, paint: Paint = plain) -> str:
    lines = [paint(printable(f"{profile.name}: {profile.summary or profile.vendor}"), "strong")]
    if profile.fallback:
        lines.append(f"A tool that it cannot hold falls back to {profile.fallback.name}.")
    for topic in dict.fromkeys(fact.topic for fact in profile.facts):
        lines += ["", paint(_HEADINGS.get(topic, topic.capitalize()), "strong")]
        for fact in profile.facts:
            if fact.topic == topic:
                lines += _lines(fact, paint)
    return "\n".join(lines) + "\n"


def _lines(fact: Fact, paint: Paint) -> list[str]:
    first, *rest = [
        line for subject in _subjects(fact) for line in textwrap.wrap(printable(subject), _WIDTH)
    ] or [""]
    evidence = paint(printable(f"{fact.confidence}, {fact.date}, {fact.source}"), "faint")
    status = paint(fact.status.ljust(len(_INDENT) - 2), _ROLES[fact.status])
    return [f"  {status}{first}", *(_INDENT + line for line in (*rest, evidence))]


def _subjects(fact: Fact) -> Iterator[str]:
    detail = fact.detail
    if fact.topic == "constructs":
        yield from (CONSTRUCTS[name] for name in fact.of)
    elif fact.topic == "limits":
        yield f"more than {detail['most']:,} {LIMITS[fact.of[0]]}"
    elif fact.topic == "names":
        name = "a tool's name" if fact.of == ("tool",) else "a property's name"
        if "characters" in detail:
            yield f"{name} with a character outside [{detail['characters']}]"
        if "first" in detail:
            yield f"{name} that starts outside [{detail['first']}]"
        if "reserved" in detail:
            yield f"{name} that is {named(detail['reserved'], 'or', most=None)}"
    else:
        names = ", ".join("any that is not listed" if n == ANY_OTHER else n for n in fact.of)
        yield f"{names}: {', '.join(detail['values'])}" if "values" in detail else names
