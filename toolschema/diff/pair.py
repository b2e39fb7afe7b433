"""An old and a new schema for the same value, and what comparing them can yield."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias, TypeVar

from toolschema.diff.cases import Case, Side
from toolschema.diff.change import ABSENT, Kind
from toolschema.schema.node import Node
from toolschema.values import Json, KeyPath

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class View:
    """Which way a comparison runs: every value of the source must fit the target.

    The source is the old version for calls and the new one for results. Inside a condition,
    properties only test a value, so the view is `literal`: JSON Schema's meaning and no more.
    """

    old: Side
    new: Side
    old_is_source: bool
    is_literal: bool

    def ordered(self, old: T, new: T) -> tuple[T, T]:
        """Give old and new in the order source, target."""
        return (old, new) if self.old_is_source else (new, old)

    @property
    def source(self) -> Side:
        return self.ordered(self.old, self.new)[0]

    @property
    def target(self) -> Side:
        return self.ordered(self.old, self.new)[1]

    def kind(self, is_narrower: bool) -> Kind:
        """Classify a change by which the new version allows less, or more."""
        return "breaking" if is_narrower == self.old_is_source else "safe"


class Pair(NamedTuple):
    """Two schemas or two cases, in a view. `is_call` marks the root of the parameters."""

    old: Node | Case
    new: Node | Case
    view: View
    is_call: bool = False


class Claim(NamedTuple):
    """A claim to prove: that `old` allows nothing that `new` does not, or the reverse."""

    old: Node
    new: Node
    old_is_source: bool


class Place(NamedTuple):
    """A path in the new version's file or, with `is_old`, in the old one's."""

    path: KeyPath
    is_old: bool = False


class Difference(NamedTuple):
    """One difference between two schemas.

    If there are proofs under `unless` and they all hold, `otherwise` stands in its place.
    """

    kind: Kind
    message: str
    place: Place
    old: Json = ABSENT
    new: Json = ABSENT
    step: str = ""
    unless: tuple[Pair | Claim, ...] = ()
    otherwise: "Difference | None" = None

    @property
    def is_harmful(self) -> bool:
        return self.kind in ("breaking", "unknown")


class Link(NamedTuple):
    """A pair further down, which has yet to be compared.

    Another alternative may take what it refuses, which `at_worst` says.
    """

    pair: Pair
    step: str = ""
    at_worst: Kind = "breaking"


Found: TypeAlias = Difference | Link


def verb(old: Json, new: Json) -> str:
    return "added" if old is ABSENT else "removed" if new is ABSENT else "changed"
