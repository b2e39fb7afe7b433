"""Rows of text in aligned columns."""

import unicodedata
from collections.abc import Sequence

_NARROWEST = 24


def columns(rows: Sequence[Sequence[str]], width: int | None = None) -> list[str]:
    """Align rows in columns. The last one is wrapped to `width`, if that leaves it room."""
    widths = [max(map(cells_of, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(padded, row, widths)).rstrip() for row in rows]
    indent = " " * sum(each + 2 for each in widths[:-1])
    if width is None or width - len(indent) < _NARROWEST:
        return lines
    from textwrap import wrap

    return [
        part
        for line in lines
        for part in wrap(line, width, subsequent_indent=indent, break_on_hyphens=False)
    ]


def padded(text: str, width: int) -> str:
    """Add spaces to `text` until it takes `width` cells on a terminal."""
    return text + " " * (width - cells_of(text))


def cells_of(text: str) -> int:
    """Count the cells that `text` takes on a terminal."""
    if text.isascii():
        return len(text)
    drawn = (char for char in text if unicodedata.category(char) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in drawn)
