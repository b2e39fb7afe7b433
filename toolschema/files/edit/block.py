"""Text edits to a list or mapping in YAML's block style, which is laid out by indentation."""

import re
from collections.abc import Iterator

from toolschema.files.edit.buffer import ContainerChanges, EditBuffer, Step, TextEdit, apply_edits
from toolschema.files.edit.style import members_of
from toolschema.files.parse.source_map import DOCUMENT_LIST, Span
from toolschema.values import Json

_UP_TO_DASH = re.compile(r"(?:\s++|#[^\r\n]*+|[&!]\S*+)*+")  # space, comments, anchors and tags
_COLON = re.compile(r"(?:\s*+:)?")
_COLON_AND_ANCHOR = re.compile(r"(?:\s*+:)?(?:[ \t]++[&!]\S*+)*+")
_REST_OF_LINE = re.compile(r"[^\r\n]*+\r?\n?")
_HEADER_THAT_KEEPS_NEWLINE = re.compile(r"[|>]\d?(?=\s)")  # `|` or `>`, and not `|-`
_COMMENT_LINE = re.compile(r"(?P<indent> *+)#[^\r\n]*+\r?\n?")


def apply_without_final_newline(buffer: EditBuffer, edits: list[TextEdit]) -> str:
    """Apply edits to a file that does not end with a line break, and keep it that way.

    The buffer has added one, which is removed again here.
    """
    size = len(buffer.text)
    if any(edit.start < edit.end == size for edit in edits):
        return apply_edits(buffer.text, edits)  # the last line is deleted, with its line break
    if any(edit.start == size for edit in edits):
        edits = [*edits, *_protect_final_block_scalar(buffer, edits)]
    return apply_edits(buffer.text, edits).removesuffix(buffer.style.newline)


def _protect_final_block_scalar(buffer: EditBuffer, edits: list[TextEdit]) -> list[TextEdit]:
    """Change a final `|` to `|-`, so that its text gains no line break when lines are appended."""
    source_map, last = buffer.source_map, buffer.source_map.root
    while last.node == DOCUMENT_LIST or source_map.is_block(last):
        *_, last = source_map.children(last).values()
    header = _HEADER_THAT_KEEPS_NEWLINE.match(buffer.text, last.value_start)
    text_after = buffer.text[source_map.end(last) : -len(buffer.style.newline)]
    is_edited = any(edit.start <= last.value_start < edit.end for edit in edits)
    if not header or text_after.strip(" ") or is_edited:
        return []
    return [TextEdit(header.end(), header.end(), "-")]


class BlockContainer:
    """Turns the changes to one indented list or mapping into text edits."""

    def __init__(self, buffer: EditBuffer, container: Span, value: Json) -> None:
        self._buffer = buffer
        self._container = container
        self._value = value
        self.members = buffer.source_map.children(container)
        self._starts: dict[Step, int] = {}  # the offset of each key or dash
        offset = container.value_start
        for step, member in self.members.items():
            is_item = isinstance(step, int)
            self._starts[step] = self._skip(_UP_TO_DASH, offset) if is_item else member.start
            offset = buffer.source_map.end(member)
        self._first = next(iter(self.members))
        self._column = self._column_of(self._starts[self._first])

    def can_remove(self, step: Step) -> bool:
        """Whether removing the member would delete no comment and no anchor."""
        return self._buffer.source_map.can_delete(self._starts[step], self._line_end(step))

    def can_replace(self, step: Step) -> bool:
        """Whether replacing the member's value would delete no comment and no anchor."""
        source_map, member = self._buffer.source_map, self.members[step]
        end = self._line_end(step) if source_map.is_block(member) else source_map.end(member)
        return source_map.can_delete(member.value_start, end)

    def text_edits(self, changes: ContainerChanges) -> Iterator[TextEdit]:
        """Yield the edits that make `changes`."""
        buffer = self._buffer
        for step, key in changes.renamed.items():
            yield buffer.rename_key(self.members[step], key, in_flow=False)
        for step, value in changes.replaced.items():
            yield from self._delete_characters(step, value) or [self._replace(step, value)]
        *_, last = self.members.values()
        quote = buffer.first_character(last) if isinstance(self._value, list) else ""
        added = buffer.style.block(changes.added, self._column, quote)
        if len(changes.removed) == len(self.members):
            yield from self._replace_all_members(added)
            return
        yield from self._remove(changes.removed)
        if added:
            offset = self._line_after(last)
            yield TextEdit(offset, offset, " " * self._column + added + buffer.style.newline)

    def _delete_characters(self, step: Step, new: Json) -> list[TextEdit]:
        """Delete non-ASCII characters, such as U+200B, from a `|` or `>` block in place.

        This keeps the block's line wrapping. Gives no edits if `new` differs in any other way.
        """
        buffer, member, old = self._buffer, self.members[step], self._value[step]
        if buffer.first_character(member) not in "|>" or not isinstance(new, str):
            return []
        deleted = set(old) - set(new)
        if any(map(str.isascii, deleted)) or "".join(c for c in old if c not in deleted) != new:
            return []
        offsets = range(member.value_start, buffer.source_map.end(member))
        return [
            TextEdit(offset, offset + 1) for offset in offsets if buffer.text[offset] in deleted
        ]

    def _replace(self, step: Step, value: Json) -> TextEdit:
        """Replace a member's value, in block style or on one line."""
        buffer, style, member = self._buffer, self._buffer.style, self.members[step]
        was_block = buffer.source_map.is_block(member)
        if was_block:
            is_inline = not (isinstance(value, dict | list) and value)
        else:
            had_brackets = buffer.first_character(member) in "[{" and bool(self._value[step])
            is_inline = had_brackets or style.fits_on_one_line(value)
        if isinstance(step, str) and (was_block or not is_inline):
            return self._replace_after_key(step, value, is_inline)
        if is_inline:
            quote = "" if was_block else buffer.first_character(member)
            return buffer.replace_value(member, style.inline(value, quote))
        column = self._column_of(member.value_start)
        if member.value_start == buffer.source_map.end(member):
            column += 1  # an empty item gains a space after its dash
        return buffer.replace_value(member, style.block(members_of(value), column))

    def _replace_after_key(self, key: str, value: Json, is_inline: bool) -> TextEdit:
        """Replace all that follows a key's colon, except the comments before and beside it."""
        buffer, style, member = self._buffer, self._buffer.style, self.members[key]
        start, end = self._skip(_COLON, member.key_end), self._line_end(key)
        before = buffer.text[start : member.value_start].rstrip()
        if is_inline:
            return TextEdit(start, end, f" {style.inline(value)}{before}")
        was_block = buffer.source_map.is_block(member)
        beside = "" if was_block else buffer.text[buffer.source_map.end(member) : end]
        return TextEdit(start, end, before + beside + style.block_under_key(value, self._column))

    def _remove(self, removed: set[Step]) -> Iterator[TextEdit]:
        """Remove some of the members, but not all."""
        buffer, start = self._buffer, self._starts[self._first]
        removed_up_to = 0
        if self._first in removed and buffer.indent_before(start) is None:
            # As in `- name: a`. The dash stays, and the first member that is kept moves up to it.
            removed_up_to = next(self._starts[step] for step in self.members if step not in removed)
            if not buffer.source_map.can_delete(start, removed_up_to):
                removed_up_to = self._line_end(self._first)
            yield TextEdit(start, removed_up_to)
        for step in removed:
            if self._starts[step] >= removed_up_to:
                yield self._remove_lines(step)

    def _replace_all_members(self, added: str) -> Iterator[TextEdit]:
        """Write new members, or a pair of brackets, into a container that keeps no member."""
        container, first = self._container, self._first
        brackets = "{}" if isinstance(self._value, dict) else "[]"
        has_key = container.key_end > container.start
        if added or not has_key:
            yield TextEdit(self._starts[first], self._line_end(first), added or brackets)
        else:
            after_colon = self._skip(_COLON_AND_ANCHOR, container.key_end)
            yield TextEdit(after_colon, after_colon, " " + brackets)
            yield self._remove_lines(first)
        yield from (self._remove_lines(step) for step in self.members if step != first)

    def _remove_lines(self, step: Step) -> TextEdit:
        start = self._buffer.lines.start(self._starts[step])
        return TextEdit(start, self._skip(_REST_OF_LINE, self._line_end(step)))

    def _line_after(self, member: Span) -> int:
        """Find the start of the line after a member and the comments indented under it."""
        offset = self._skip(_REST_OF_LINE, self._buffer.source_map.end(member))
        while comment := _COMMENT_LINE.match(self._buffer.text, offset):
            if len(comment["indent"]) <= self._column:
                break
            offset = comment.end()
        return offset

    def _line_end(self, step: Step) -> int:
        """Find the end of a member's last line, before the line break."""
        return self._buffer.lines.end(self._buffer.source_map.end(self.members[step]))

    def _column_of(self, offset: int) -> int:
        """Count the characters before `offset` on its line."""
        return offset - self._buffer.lines.start(offset)

    def _skip(self, pattern: re.Pattern[str], offset: int) -> int:
        """Give the offset after what `pattern` matches at `offset`."""
        found = pattern.match(self._buffer.text, offset)
        return found.end() if found else offset
