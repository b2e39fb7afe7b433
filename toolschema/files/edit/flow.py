"""Text edits to a list or mapping in brackets: JSON, or YAML's flow style."""

import re
from collections.abc import Iterator
from itertools import pairwise

from toolschema.files.edit.buffer import ContainerChanges, EditBuffer, Step, TextEdit
from toolschema.files.edit.style import Member
from toolschema.files.parse.source_map import Span
from toolschema.values import Json

_TRAILING_COMMENT = re.compile(r"[ \t]*+(?P<comma>,?)[ \t]*+(?:#|//)[^\r\n]*+")
_OPENING_BRACKET = re.compile(r"(?:[&!]\S*+\s++|#.*+\s++)*+.")  # after an anchor, tag or comment


class FlowContainer:
    """Turns the changes to one list or mapping in brackets into text edits."""

    def __init__(self, buffer: EditBuffer, container: Span, value: Json) -> None:
        self._buffer = buffer
        self._container = container
        self._value = value
        self.members = buffer.source_map.children(container)
        bracket = _OPENING_BRACKET.match(buffer.text, container.value_start)
        assert bracket
        self._inner_start = bracket.end()
        self._inner_end = buffer.source_map.end(container) - 1
        # Removing a member removes a comma too, so all text between its neighbours may go.
        ends = [self._inner_start, *map(buffer.source_map.end, self.members.values())]
        starts = [*(member.start for member in self.members.values()), self._inner_end]
        self._between_neighbours = {
            step: (ends[index], starts[index + 1]) for index, step in enumerate(self.members)
        }

    def can_remove(self, step: Step) -> bool:
        """Whether removing the member would delete no comment and no anchor."""
        return self._buffer.source_map.can_delete(*self._between_neighbours[step])

    def can_replace(self, step: Step) -> bool:
        """Whether replacing the member's value would delete no comment and no anchor."""
        source_map, member = self._buffer.source_map, self.members[step]
        return source_map.can_delete(member.value_start, source_map.end(member))

    def text_edits(self, changes: ContainerChanges) -> Iterator[TextEdit]:
        """Yield the edits that make `changes`."""
        end_of = self._buffer.source_map.end
        for step, key in changes.renamed.items():
            yield self._buffer.rename_key(self.members[step], key, in_flow=True)
        for step, value in changes.replaced.items():
            yield self._replace(step, value)
        kept = [member for step, member in self.members.items() if step not in changes.removed]
        if not kept:
            yield self._replace_all_members(changes.added)
            return
        # Remove a member with the comma after it or, at the end of the container, the one before.
        for (step, member), (_, following) in pairwise(self.members.items()):
            if step in changes.removed and member.start < kept[-1].start:
                yield TextEdit(member.start, following.start)
        *_, last = self.members.values()
        yield TextEdit(end_of(kept[-1]), end_of(last))  # empty if the last member stays
        if changes.added:
            yield from self._append(last, changes.added)

    def _replace(self, step: Step, value: Json) -> TextEdit:
        """Replace a value. A container that was on one line stays on one."""
        buffer, member, old = self._buffer, self.members[step], self._value[step]
        was_one_line = isinstance(old, dict | list) and old and not self._is_multiline(member)
        indent = None if was_one_line else buffer.indent_before(member.start)
        text = buffer.style.flow(value, indent, buffer.first_character(member))
        return buffer.replace_value(member, text)

    def _is_multiline(self, member: Span) -> bool:
        first_line, _ = self._buffer.lines.line_col(member.value_start)
        last_line, _ = self._buffer.lines.line_col(self._buffer.source_map.end(member))
        return first_line < last_line

    def _replace_all_members(self, added: list[Member]) -> TextEdit:
        """Write `added` between the brackets of a container that keeps none of its members."""
        buffer, start, end = self._buffer, self._inner_start, self._inner_end
        value = dict(added) if isinstance(self._value, dict) else [item for _, item in added]
        with_brackets = buffer.style.flow(value, buffer.indent_before(self._container.start))
        if not buffer.source_map.can_delete(start, end):
            start = end  # the container holds only a comment, which stays
        return TextEdit(start, end, with_brackets[1:-1])

    def _append(self, last: Span, added: list[Member]) -> Iterator[TextEdit]:
        """Add members after the last one, each on its own line if that one is."""
        buffer, style = self._buffer, self._buffer.style
        end, indent = buffer.source_map.end(last), buffer.indent_before(last.start)
        quote = buffer.first_character(last) if isinstance(self._value, list) else ""
        comma = style.comma if indent is None else "," + style.newline + indent
        text = "".join(comma + style.flow_member(*member, indent, quote) for member in added)
        comment = _TRAILING_COMMENT.match(buffer.text, end)
        if indent is None or not comment:
            yield TextEdit(end, end, text)
            return
        # The comment stays on the line of its member, and the comma goes before it.
        text = text.removeprefix(",")
        if comment["comma"]:
            text += ","  # the file uses trailing commas
        else:
            yield TextEdit(end, end, ",")
        yield TextEdit(comment.end(), comment.end(), text)
