"""Where the parts of a value stand in its text, whatever the syntax."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from toolschema.values import KeyPath

STREAM = -1  # the node of the list that several documents or JSON Lines make


class Member(NamedTuple):
    """A key with its value, a list item, or the root. Without a key, its offsets are equal."""

    start: int
    key_end: int
    value_start: int
    node: int  # the layout's own name for the value


class SourceMap(Protocol):
    root: Member
    is_yaml: bool

    def child(self, parent: Member, step: str | int) -> Member | None:
        """One member of a container, also through an alias or a merge key."""

    def children(self, parent: Member) -> Mapping[str | int, Member]:
        """The members written out in a container, in order."""

    def end(self, member: Member) -> int:
        """The offset after the last character of the member's value."""

    def is_block(self, member: Member) -> bool:
        """Whether the value is a container that is laid out by indentation."""

    def is_shared(self, member: Member) -> bool:
        """Whether the value is an alias, or an alias refers to it."""

    def is_disposable(self, start: int, end: int) -> bool:
        """Whether this text holds neither a comment nor an anchor that is in use."""


def nearest(layout: SourceMap, path: KeyPath) -> Member:
    """The member at `path`, or its nearest ancestor that exists."""
    member = layout.root
    for step in path:
        child = layout.child(member, step)
        if child is None:
            break
        member = child
    return member
