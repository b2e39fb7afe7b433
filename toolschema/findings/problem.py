"""What a rule or the converter has to say about a place in a document."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from toolschema.schema.faults import Fault
from toolschema.source.edit import Fix
from toolschema.spec.model import Tool
from toolschema.values import KeyPath

Severity: TypeAlias = Literal["error", "warning", "note"]
Effect: TypeAlias = Literal["exact", "reshaped", "loosened", "fallback", "refused"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
EFFECTS: tuple[Effect, ...] = get_args(Effect)  # the mildest first

# Stands in a message for the vendors it concerns, so that one cause gives one finding.
# It is a Unicode noncharacter, which users' text does not hold.
VENDOR = "\ufdd0"

_HOLDS_NAMES = ("properties", "$defs", "definitions")
_PART_OF: dict[str | int, str] = {
    "items": "each item of ",
    "additionalProperties": "each value in ",
}


@dataclass(slots=True)
class Problem:
    """`message` names the damage, and `help` the remedy. Neither ends in a full stop.

    The engine fills in `rule`, `severity` and, for a check of one tool, `tool`.
    """

    path: KeyPath
    message: str
    help: str = ""
    fix: Fix | None = None
    tool: Tool | None = None
    related: tuple[Tool, ...] = ()
    severity: Severity | None = None
    rule: str = ""
    effect: Effect | None = None
    target: str = ""
    vendor: str = ""


def from_faults(faults: Iterable[Fault], rule: str | None = None) -> list[Problem]:
    """The faults that `rule` reports, or all of them."""
    return [
        Problem(fault.path, fault.message, fault.help, fault.fix, rule=fault.rule)
        for fault in faults
        if rule in (None, fault.rule)
    ]


def subject(path: KeyPath) -> str:
    """How a message names the schema at `path`: by the nearest property or definition."""
    found, index = "the root schema", 0
    # Forwards, since a name may itself be `properties`.
    while index < len(path) - 1:
        if path[index] in _HOLDS_NAMES:
            below = path[index + 2] if index + 2 < len(path) else ""
            found = f"{_PART_OF.get(below, '')}`{path[index + 1]}`"
            index += 1
        index += 1
    return found
