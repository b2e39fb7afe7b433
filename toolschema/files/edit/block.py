"""Text edits to a container in block YAML."""

import re
from collections.abc import Iterator

from toolschema.files.edit.buffer import Change, EditBuffer, Splice, spliced
from toolschema.files.edit.style import members_of
from toolschema.files.parse.source_map import STREAM, Span
from toolschema.values import Json

_TO_DASH = re.compile(r"(?:\s++|#[^\r\n]*+|[&!]\S*+)*+")
_COLON = re.compile(r"(?:\s*+:)?")
_COLON_AND_ANCHOR = re.compile(r"(?:\s*+:)?(?:[ \t]++[&!]\S*+)*+")
_REST_OF_LINE = re.compile(r"[^\r\n]*+\r?\n?")
_KEEPS_BREAK = re.compile(r"[|>]\d?(?=\s)")
_COMMENT_LINE = re.compile(r"( *+)#[^\r\n]*+\r?\n?")


def without_last_break(buffer: EditBuffer, splices: list[Splice]) -> str:
    """Apply splices to a file with no final line break, and drop the one the buffer added."""
    size, last = len(buffer.text), buffer.source_map.root
    if any(splice.start < splice.end == size for splice in splices):
        return spliced(buffer.text, splices)  # the break went with its line
    if any(splice.start == size for splice in splices):
        while last.node == STREAM or buffer.source_map.is_block(last):
            *_, last = buffer.source_map.children(last).values()
        # A `|` or `>` text that ended the file must not gain the break before the new lines.
        header = _KEEPS_BREAK.match(buffer.text, last.value_start)
        is_last = not buffer.text[buffer.source_map.end(last) : -len(buffer.style.newline)].strip(
            " "
        )
        if header and is_last and not any(s.start <= last.value_start < s.end for s in splices):
            splices = [*splices, Splice(header.end(), header.end(), "-")]
    return spliced(buffer.text, splices).removesuffix(buffer.style.newline)


class BlockContainer:
    """Turns a `Change` to one indented list or mapping into splices."""

    def __init__(self, buffer: EditBuffer, container: Span, value: Json) -> None:
        self._buffer = buffer
        self._container = container
        self._value = value
        self.members = buffer.source_map.children(container)
        self._starts: dict[str | int, int] = {}  # of each key or dash
        offset = container.value_start
        for step, member in self.members.items():
            is_item = isinstance(step, int)
            self._starts[step] = self._skip(_TO_DASH, offset) if is_item else member.start
            offset = buffer.source_map.end(member)
        self._first = next(iter(self.members))
        self._column = buffer.lines.line_col(self._starts[self._first])[1] - 1

    def can_remove(self, step: str | int) -> bool:
        return self._buffer.source_map.is_disposable(self._starts[step], self._line_end(step))

    def can_replace(self, step: str | int) -> bool:
        source_map, member = self._buffer.source_map, self.members[step]
        if source_map.is_block(member):
            return source_map.is_disposable(member.value_start, self._line_end(step))
        return source_map.is_disposable(member.value_start, source_map.end(member))

    def splices(self, change: Change) -> Iterator[Splice]:
        buffer = self._buffer
        for step, key in change.renamed.items():
            yield buffer.renaming(self.members[step], key, in_flow=False)
        for step, value in change.replaced.items():
            yield from self._replace(step, value)
        *_, last = self.members.values()
        quote = buffer.quote(last) if isinstance(self._value, list) else ""
        added = buffer.style.block(change.added, self._column, quote)
        if len(change.removed) == len(self.members):
            yield from self._refill(added)
            return
        yield from self._remove(change.removed)
        if added:
            end = self._after(last)
            yield Splice(end, end, " " * self._column + added + buffer.style.newline)

    def _replace(self, step: str | int, value: Json) -> Iterator[Splice]:
        buffer, style, member = self._buffer, self._buffer.style, self.members[step]
        old, was_block = self._value[step], buffer.source_map.is_block(member)
        if buffer.quote(member) in "|>" and (deletions := self._deletions(member, old, value)):
            yield from deletions
            return
        if was_block:
            is_inline = not (isinstance(value, dict | list) and value)
        else:
            is_inline = style.is_short(value) or (buffer.quote(member) in "[{" and bool(old))
        if is_inline and (isinstance(step, int) or not was_block):
            quote = "" if was_block else buffer.quote(member)
            yield buffer.in_place(member, style.inline(value, quote))
        elif isinstance(step, int):
            start = member.value_start
            column = buffer.lines.line_col(start)[1] - 1
            if start == buffer.source_map.end(member):  # an empty item gains a space after its dash
                column += 1
            yield buffer.in_place(member, style.block(members_of(value), column))
        else:
            # Comments after the key, or after a value on the key's line, stay where they are.
            colon, end = self._skip(_COLON, member.key_end), buffer.source_map.end(member)
            before = buffer.text[colon : member.value_start].rstrip()
            after = "" if was_block else buffer.text[end : self._line_end(step)]
            if is_inline:
                text = f" {style.inline(value)}{before}"
            else:
                text = before + after + style.below_key(value, self._column)
            yield Splice(colon, self._line_end(step), text)

    def _deletions(self, member: Span, old: str, new: Json) -> list[Splice]:
        """Delete characters such as U+200B one by one, if that is all, so that the lines stay."""
        lost = set(old) - set(new) if isinstance(new, str) else set()
        if any(map(str.isascii, lost)) or "".join(c for c in old if c not in lost) != new:
            return []
        offsets = range(member.value_start, self._buffer.source_map.end(member))
        return [
            Splice(offset, offset + 1) for offset in offsets if self._buffer.text[offset] in lost
        ]

    def _remove(self, removed: set[str | int]) -> Iterator[Splice]:
        buffer, start = self._buffer, self._starts[self._first]
        done = 0
        if self._first in removed and buffer.margin(start) is None:  # it shares a dash's line
            done = next(self._starts[step] for step in self.members if step not in removed)
            if not buffer.source_map.is_disposable(start, done):
                done = self._line_end(self._first)
            yield Splice(start, done)
        yield from (self._remove_lines(step) for step in removed if self._starts[step] >= done)

    def _refill(self, added: str) -> Iterator[Splice]:
        """Write new members, or a pair of brackets, into a container that keeps no member."""
        container, first = self._container, self._first
        brackets = "{}" if isinstance(self._value, dict) else "[]"
        if added or container.key_end == container.start:
            yield Splice(self._starts[first], self._line_end(first), added or brackets)
        else:
            head = self._skip(_COLON_AND_ANCHOR, container.key_end)
            yield Splice(head, head, " " + brackets)
            yield self._remove_lines(first)
        yield from (self._remove_lines(step) for step in self.members if step != first)

    def _remove_lines(self, step: str | int) -> Splice:
        """Remove a member's lines."""
        start = self._buffer.lines.start(self._starts[step])
        return Splice(start, self._skip(_REST_OF_LINE, self._line_end(step)))

    def _after(self, last: Span) -> int:
        """Find the start of the line after the last member and the comments indented under it."""
        offset = self._skip(_REST_OF_LINE, self._buffer.source_map.end(last))
        while (line := _COMMENT_LINE.match(self._buffer.text, offset)) and line[1][self._column :]:
            offset = line.end()
        return offset

    def _line_end(self, step: str | int) -> int:
        return self._buffer.lines.end(self._buffer.source_map.end(self.members[step]))

    def _skip(self, pattern: re.Pattern[str], offset: int) -> int:
        found = pattern.match(self._buffer.text, offset)
        return found.end() if found else offset
