"""A value together with the text it was read from."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from toolschema.files.lines import Lines
from toolschema.files.parse.source_map import SourceMap, nearest
from toolschema.values import Json, KeyPath

_LONGEST_EXCERPT = 160
_LEAD = 40  # what a window on a long line shows before the token


class Excerpt(NamedTuple):
    """A line, or a window on a long one, and the part to underline. `column` counts from 1."""

    line_text: str
    column: int
    width: int


@dataclass(eq=False)
class Document:
    """One input. With `many`, `value` is the list of its YAML documents or JSON Lines."""

    name: str
    value: Json = field(repr=False)
    text: str = field(default="", repr=False)
    many: bool = False
    layout: SourceMap | None = None  # parsed data has none
    encoding: str = "utf-8"
    bom: bool = False

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    def position(self, path: KeyPath) -> tuple[int, int] | None:
        """The line and column of the key or list item at `path`, or of its nearest ancestor."""
        if self.layout is None:
            return None
        return self.lines.line_col(nearest(self.layout, path).start)

    def excerpt(self, path: KeyPath) -> Excerpt | None:
        """The text at `position(path)`, for a display with carets."""
        if self.layout is None:
            return None
        member = nearest(self.layout, path)
        start = self.lines.start(member.start)
        before = ""
        if member.start - start > _LONGEST_EXCERPT - _LEAD:
            start, before = member.start - _LEAD, "..."
        end = self.lines.end(member.start, start + _LONGEST_EXCERPT)
        after = "..." if self.text[end : end + 1].strip("\r\n") else ""
        token_end = member.key_end if member.key_end > member.start else self.layout.end(member)
        return Excerpt(
            before + self.text[start:end] + after,
            len(before) + member.start - start + 1,
            max(1, min(token_end, end) - member.start),
        )

    def encode(self, text: str) -> bytes:
        """`text` in this file's own encoding, with its byte order mark."""
        return ("\ufeff" * self.bom + text).encode(self.encoding)
