"""A value together with the text it was read from."""

from typing import NamedTuple

from toolschema.errors import InputError
from toolschema.files.lines import Lines
from toolschema.files.parse.source_map import SourceMap, nearest_span
from toolschema.values import Json, KeyPath

_MAX_EXCERPT_LENGTH = 160
_CONTEXT = 40  # the characters of a long line that are shown before the token


class Excerpt(NamedTuple):
    """A line, or a window on a long one, and the part to underline. `column` counts from 1."""

    line_text: str
    column: int
    width: int


class Document:
    """A parsed file. If `many`, `value` is the list of its YAML documents or JSON Lines."""

    def __init__(
        self,
        name: str,
        value: Json,
        text: str = "",
        many: bool = False,
        source_map: SourceMap | None = None,  # None for Python data, which has no text
        encoding: str = "utf-8",
        bom: bool = False,
    ) -> None:
        self.name = name
        self.value = value
        self.text = text
        self.lines = Lines(text)
        self.many = many
        self.source_map = source_map
        self.encoding = encoding
        self.bom = bom

    @property
    def is_yaml(self) -> bool:
        return self.source_map is not None and self.source_map.is_yaml

    def position(self, path: KeyPath) -> tuple[int, int] | None:
        """Find the line and column of the key or list item at `path`, or its nearest ancestor."""
        if self.source_map is None:
            return None
        return self.lines.line_col(nearest_span(self.source_map, path).start)

    def error(self, cause: str, path: KeyPath | None = None) -> InputError:
        """Make an error about the value at `path`, or about the whole document."""
        position = None if path is None else self.position(path)
        return InputError(cause, self.name, *(position or ()))

    def excerpt(self, path: KeyPath) -> Excerpt | None:
        """Give the text at `position(path)`, for a display with carets."""
        if self.source_map is None:
            return None
        span = nearest_span(self.source_map, path)
        start = self.lines.start(span.start)
        before = ""
        if span.start - start > _MAX_EXCERPT_LENGTH - _CONTEXT:
            start, before = span.start - _CONTEXT, "..."
        end = self.lines.end(span.start, start + _MAX_EXCERPT_LENGTH)
        after = "..." if self.text[end : end + 1].strip("\r\n") else ""
        token_end = span.key_end if span.key_end > span.start else self.source_map.end(span)
        return Excerpt(
            before + self.text[start:end] + after,
            len(before) + span.start - start + 1,
            max(1, min(token_end, end) - span.start),
        )

    def encode(self, text: str) -> bytes:
        """Encode `text` as this file is encoded, with its byte order mark."""
        return ("\ufeff" + text if self.bom else text).encode(self.encoding)
