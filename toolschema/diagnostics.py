"""`Diagnostic`: a problem found while reading, converting or linting."""

from enum import StrEnum
from typing import Literal, NamedTuple, TypeAlias

from toolschema.fix import Fix
from toolschema.rule_names import RuleName
from toolschema.values import KeyPath

Severity: TypeAlias = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


class Effect(StrEnum):
    """What conversion does to a tool, from the least to the most severe."""

    EXACT = "exact"
    RESHAPED = "reshaped"
    LOOSENED = "loosened"
    FALLBACK = "fallback"
    REFUSED = "refused"


EFFECTS = tuple(Effect)


class Diagnostic(NamedTuple):
    """A problem at one place in a file.

    `message` says what is wrong, and `help` how to fix it. Neither ends in a full stop. A lint
    check may leave `rule` and `severity` out, and then gets those of its rule.
    """

    path: KeyPath
    message: str
    help: str = ""
    fix: Fix | None = None
    rule: RuleName | None = None
    severity: Severity | None = None
    effect: Effect | None = None

    @property
    def is_error(self) -> bool:
        return self.severity == "error"
