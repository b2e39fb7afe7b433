"""What editing a container in brackets and editing one in block YAML have in common."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from toolschema.files.edit.style import Style
from toolschema.files.lines import Lines
from toolschema.files.parse.source_map import SourceMap, Span
from toolschema.values import Json

_MARGIN = re.compile(r"[ \t]*+")


class Splice(NamedTuple):
    """New text in the place of a range of the old."""

    start: int
    end: int
    text: str = ""


@dataclass
class Change:
    """All that happens to one container. Members are named by their old key or index."""

    replaced: dict[str | int, Json] = field(default_factory=dict)
    renamed: dict[str | int, str] = field(default_factory=dict)
    removed: set[str | int] = field(default_factory=set)
    added: list[tuple[str | None, Json]] = field(default_factory=list)


class EditBuffer(NamedTuple):
    """The text that is being edited. It ends with a line break."""

    text: str
    lines: Lines
    source_map: SourceMap
    style: Style

    def margin(self, offset: int) -> str | None:
        """Give the indentation before `offset`, or None if other text is before it on its line."""
        margin = _MARGIN.match(self.text, self.lines.start(offset), offset)
        return margin[0] if margin and margin.end() == offset else None

    def quote(self, member: Span) -> str:
        """Give the first character of a value, which for a string tells how it is quoted."""
        return self.text[member.value_start]

    def in_place(self, member: Span, text: str) -> Splice:
        """Replace a member's value, which in YAML may be empty and touch its colon or dash."""
        start, end = member.value_start, self.source_map.end(member)
        return Splice(start, end, text if start < end else " " + text)

    def renaming(self, member: Span, key: str, in_flow: bool) -> Splice:
        """Replace a member's key, in the same kind of quotes."""
        text = self.style.scalar(key, in_flow, self.text[member.start])
        return Splice(member.start, member.key_end, text)


def spliced(text: str, splices: list[Splice]) -> str:
    """Apply splices to `text`. Insertions at one offset stay in the order given."""
    pieces: list[str] = []
    offset = 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += text[offset:start], new
        offset = end
    return "".join(pieces) + text[offset:]
