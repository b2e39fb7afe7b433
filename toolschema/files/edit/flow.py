"""Text edits to a container in brackets: JSON, or flow YAML."""

import re
from collections.abc import Iterator
from itertools import pairwise

from toolschema.files.edit.buffer import Change, EditBuffer, Splice
from toolschema.files.parse.source_map import Span
from toolschema.values import Json

_COMMENT_AFTER = re.compile(r"[ \t]*+(,?)[ \t]*+(?:#|//)[^\r\n]*+")
_OPENER = re.compile(r"(?:[&!]\S*+\s++)*+.")


class FlowContainer:
    """Turns a `Change` to one list or mapping in brackets into splices."""

    def __init__(self, buffer: EditBuffer, container: Span, value: Json) -> None:
        self._buffer = buffer
        self._container = container
        self._value = value
        self.members = buffer.source_map.children(container)
        opener = _OPENER.match(buffer.text, container.value_start)
        assert opener
        self._inside = opener.end(), buffer.source_map.end(container) - 1
        ends = [self._inside[0], *map(buffer.source_map.end, self.members.values())]
        starts = [*(member.start for member in self.members.values()), self._inside[1]]
        # Removing a member takes the comma on one side or the other.
        self._with_commas = dict(
            zip(self.members, zip(ends[:-1], starts[1:], strict=True), strict=True)
        )

    def can_remove(self, step: str | int) -> bool:
        return self._buffer.source_map.is_disposable(*self._with_commas[step])

    def can_replace(self, step: str | int) -> bool:
        source_map, member = self._buffer.source_map, self.members[step]
        return source_map.is_disposable(member.value_start, source_map.end(member))

    def splices(self, change: Change) -> Iterator[Splice]:
        for step, key in change.renamed.items():
            yield self._buffer.renaming(self.members[step], key, in_flow=True)
        for step, value in change.replaced.items():
            yield self._replace(step, value)
        kept = [member for step, member in self.members.items() if step not in change.removed]
        if not kept:
            yield self._refill(change.added)
            return
        for (step, member), (_, following) in pairwise(self.members.items()):
            if step in change.removed and member.start < kept[-1].start:
                yield Splice(member.start, following.start)
        *_, last = self.members.values()
        yield Splice(self._buffer.source_map.end(kept[-1]), self._buffer.source_map.end(last))
        if change.added:
            yield from self._add(last, change.added)

    def _replace(self, step: str | int, value: Json) -> Splice:
        buffer, member, old = self._buffer, self.members[step], self._value[step]
        was_inline = isinstance(old, dict | list) and old and not self._is_multiline(member)
        margin = None if was_inline else buffer.margin(member.start)
        return buffer.in_place(member, buffer.style.flow(value, margin, buffer.quote(member)))

    def _is_multiline(self, member: Span) -> bool:
        line_col = self._buffer.lines.line_col
        return line_col(member.value_start)[0] < line_col(self._buffer.source_map.end(member))[0]

    def _refill(self, added: list[tuple[str | None, Json]]) -> Splice:
        """Replace the whole inside of a container that keeps no member."""
        buffer, (start, end) = self._buffer, self._inside
        value = dict(added) if isinstance(self._value, dict) else [item for _, item in added]
        text = buffer.style.flow(value, buffer.margin(self._container.start))[1:-1]
        return Splice(start if buffer.source_map.is_disposable(start, end) else end, end, text)

    def _add(self, last: Span, added: list[tuple[str | None, Json]]) -> Iterator[Splice]:
        buffer, style = self._buffer, self._buffer.style
        end, margin = buffer.source_map.end(last), buffer.margin(last.start)
        quote = buffer.quote(last) if isinstance(self._value, list) else ""
        comma = style.comma if margin is None else "," + style.newline + margin
        text = "".join(comma + style.flow_member(*member, margin, quote) for member in added)
        comment = _COMMENT_AFTER.match(buffer.text, end)
        if margin is None or not comment:
            yield Splice(end, end, text)
        elif comment[1]:  # the comment stays with its member, and a trailing comma stays last
            yield Splice(comment.end(), comment.end(), text[1:] + ",")
        else:
            yield Splice(end, end, ",")
            yield Splice(comment.end(), comment.end(), text[1:])
