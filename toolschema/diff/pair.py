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
    """Which way a comparison runs: every value that the writer allows must fit the reader.

    The writer is the old version for calls and the new one for results. Inside a condition,
    properties only test a value, so the view `is_literal`: it closes no object.
    """

    old: Side
    new: Side
    old_is_writer: bool
    is_literal: bool

    def writer_first(self, old: T, new: T) -> tuple[T, T]:
        """Turn (old, new) into (writer's, reader's). The same swap turns them back."""
        return (old, new) if self.old_is_writer else (new, old)

    def of_writer(self, old: T, new: T) -> T:
        return old if self.old_is_writer else new

    def of_reader(self, old: T, new: T) -> T:
        return new if self.old_is_writer else old

    @property
    def writer(self) -> Side:
        return self.of_writer(self.old, self.new)

    @property
    def reader(self) -> Side:
        return self.of_reader(self.old, self.new)

    def kind(self, is_narrower: bool) -> Kind:
        """Classify a change by which the new version allows less, or more."""
        return "breaking" if is_narrower == self.old_is_writer else "safe"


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
    old_is_writer: bool


class Place(NamedTuple):
    """A path in the new version's file or, with `is_old`, in the old one's."""

    path: KeyPath
    is_old: bool = False


class Difference(NamedTuple):
    """One difference between two schemas.

    If it has `proofs` and they all hold, it is replaced by `if_proved`, or else dropped.
    """

    kind: Kind
    message: str
    place: Place
    old: Json = ABSENT
    new: Json = ABSENT
    subpath: str = ""  # from the compared schemas to what differs, such as `.filter.tags[]`
    proofs: tuple[Pair | Claim, ...] = ()
    if_proved: "Difference | None" = None

    @property
    def is_harmful(self) -> bool:
        return self.kind in ("breaking", "unknown")


class Link(NamedTuple):
    """A pair further down, which has yet to be compared.

    `at_worst` caps how grave its differences count, where another union branch takes their values.
    """

    pair: Pair
    step: str = ""
    at_worst: Kind = "breaking"


Found: TypeAlias = Difference | Link


def verb(old: Json, new: Json) -> str:
    return "added" if old is ABSENT else "removed" if new is ABSENT else "changed"
