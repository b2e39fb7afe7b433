"""Users' text in Markdown, where it must stay text: no markup, HTML, links or mentions."""

import re
from collections.abc import Iterable, Sequence

from toolschema.render.escape import printable

# GitHub links addresses, mentions and issue numbers even when they are escaped, but not in code.
_LINKED = r"(?<!\S)(\S*(?:[@#]\w|://|www\.)\S*)"
_MARKUP = r"[\\`*_\[\]<>&~$!#]|^[-+=]|(?<=\d)[.)](?= )|:(?=[\w+-]+:)"


def text(words: str) -> str:
    """Escape `words`, so that they show as they are, on one line."""
    pieces = re.split(_LINKED, _one_line(words))
    return "".join(
        code(piece) if index % 2 else re.sub(_MARKUP, r"\\\g<0>", piece)
        for index, piece in enumerate(pieces)
    )


def code(words: str) -> str:
    """Put `words` in a code span, which nothing in them can end."""
    words = _one_line(words)
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    padding = " " if "`" in words else ""
    return f"{fence}{padding}{words}{padding}{fence}" if words else ""


def message(words: str) -> str:
    """Escape one of our messages, whose names in backticks stay code."""
    pieces = re.split(r"(?<![^ (])`([^`]+)`(?=[ ,;:?)]|\.?$|\. )", _one_line(words))
    return "".join(code(p) if index % 2 else text(p) for index, p in enumerate(pieces))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Lay out a table of cells that `text`, `code` or `message` made."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def _one_line(words: str) -> str:
    return printable(re.sub(r"\s+", " ", words))
