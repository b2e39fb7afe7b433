"""Converting offsets in a text to lines and columns."""

import re

_STRIDE = 4096
_BREAK = re.compile(r"\r\n?|\n")


class Lines:
    """Finds lines in a text. A checkpoint every 4,096 characters keeps each look-up short."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._break = "\n" if "\n" in text else "\r"
        self._checkpoints = [(1, 0)]  # the number and start offset of the line at each

    def line_col(self, offset: int) -> tuple[int, int]:
        """Give the line and column of `offset`, both from 1."""
        checkpoints = self._checkpoints
        index = offset // _STRIDE
        while len(checkpoints) <= index:
            checkpoints.append(self._advance(len(checkpoints) - 1, len(checkpoints) * _STRIDE))
        line, start = self._advance(index, offset)
        return line, offset - start + 1

    def start(self, offset: int) -> int:
        """Find where the line that holds `offset` starts."""
        return offset - self.line_col(offset)[1] + 1

    def end(self, offset: int, limit: int | None = None) -> int:
        """Find where the line that holds `offset` ends, before its line break; at most `limit`."""
        limit = len(self._text) if limit is None else min(limit, len(self._text))
        found = _BREAK.search(self._text, offset, limit)
        return found.start() if found else limit

    def newline(self) -> str:
        """Give the line break that the text uses."""
        found = _BREAK.search(self._text)
        return found[0] if found else "\n"

    def _advance(self, index: int, offset: int) -> tuple[int, int]:
        """Give the number and start of the line at `offset`, counting from checkpoint `index`."""
        line, start = self._checkpoints[index]
        if breaks := self._text.count(self._break, index * _STRIDE, offset):
            return line + breaks, self._text.rfind(self._break, 0, offset) + 1
        return line, start
