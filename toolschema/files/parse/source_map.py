"""The interface that maps the parts of a JSON or YAML value to offsets in its text."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from toolschema.values import KeyPath

DOCUMENT_LIST = -1  # the root node of a file with several YAML documents or JSON Lines


class Span(NamedTuple):
    """The offsets of a key with its value, of a list item, or of the root.

    Where there is no key, the three offsets are equal.
    """

    start: int
    key_end: int
    value_start: int
    node: int  # identifies the value to its source map


class SourceMap(Protocol):
    """Finds the spans of a parsed text, from its root down."""

    root: Span
    is_yaml: bool

    def child(self, parent: Span, step: str | int) -> Span | None:
        """Find one member of a container, also through an alias or a merge key."""

    def children(self, parent: Span) -> Mapping[str | int, Span]:
        """List the members that are written out in a container, in order."""

    def end(self, span: Span) -> int:
        """Find the offset after the last character of the span's value."""

    def is_block(self, span: Span) -> bool:
        """Whether the value is a container that is laid out by indentation."""

    def is_aliased(self, span: Span) -> bool:
        """Whether the value is an alias, or an alias refers to it."""

    def can_delete(self, start: int, end: int) -> bool:
        """Whether this range of the text holds neither a comment nor an anchor that is in use."""


def nearest_span(source_map: SourceMap, path: KeyPath) -> Span:
    """Find the span at `path`, or that of its nearest ancestor that exists."""
    span, find_child = source_map.root, source_map.child
    for step in path:
        child = find_child(span, step)
        if child is None:
            break
        span = child
    return span
