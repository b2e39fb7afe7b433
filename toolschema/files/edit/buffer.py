"""The text that is being edited, and the types that describe an edit."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from toolschema.files.edit.style import Member, Style
from toolschema.files.lines import Lines
from toolschema.files.parse.source_map import SourceMap, Span
from toolschema.values import Json

Step: TypeAlias = str | int  # a member's key or index

_INDENT = re.compile(r"[ \t]*+")


class TextEdit(NamedTuple):
    """Replaces the range from `start` to `end` with `text`."""

    start: int
    end: int
    text: str = ""


@dataclass
class ContainerChanges:
    """All changes to one list or mapping. Members are named by their old key or index."""

    replaced: dict[Step, Json] = field(default_factory=dict)
    renamed: dict[Step, str] = field(default_factory=dict)
    removed: set[Step] = field(default_factory=set)
    added: list[Member] = field(default_factory=list)


class EditBuffer(NamedTuple):
    """A file's text with its positions and style. The text always ends with a line break."""

    text: str
    lines: Lines
    source_map: SourceMap
    style: Style

    def indent_before(self, offset: int) -> str | None:
        """Give the indentation before `offset`, or None if other text is before it on its line."""
        indent = _INDENT.match(self.text, self.lines.start(offset), offset)
        return indent[0] if indent and indent.end() == offset else None

    def first_character(self, member: Span) -> str:
        """Give the first character of a value, which shows how it is quoted or bracketed."""
        return self.text[member.value_start]

    def replace_value(self, member: Span, text: str) -> TextEdit:
        """Replace a member's value with `text`."""
        start, end = member.value_start, self.source_map.end(member)
        # An empty YAML value starts right after its colon or dash, so it needs a space.
        return TextEdit(start, end, text if start < end else " " + text)

    def rename_key(self, member: Span, key: str, in_flow: bool) -> TextEdit:
        """Replace a member's key, in the same kind of quotes."""
        text = self.style.scalar(key, in_flow, self.text[member.start])
        return TextEdit(member.start, member.key_end, text)


def apply_edits(text: str, edits: list[TextEdit]) -> str:
    """Apply edits that do not overlap. Insertions at one offset stay in the order given."""
    pieces: list[str] = []
    offset = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        pieces += [text[offset : edit.start], edit.text]
        offset = edit.end
    return "".join(pieces) + text[offset:]
