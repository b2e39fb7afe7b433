"""Text edits to a container in brackets: JSON, or flow YAML."""

import re
from collections.abc import Iterator
from itertools import pairwise

from toolschema.files.edit.buffer import Change, EditBuffer, Splice
from toolschema.files.parse.source_map import Member
from toolschema.values import Json

_COMMENT_AFTER = re.compile(r"[ \t]*+(,?)[ \t]*+#[^\r\n]*+")
_OPENER = re.compile(r"(?:[&!]\S*+\s++)*+.")


class FlowContainer:
    def __init__(self, page: EditBuffer, container: Member, value: Json) -> None:
        self._page = page
        self._container = container
        self._value = value
        self.members = page.layout.children(container)
        opener = _OPENER.match(page.text, container.value_start)
        assert opener
        self._inside = opener.end(), page.layout.end(container) - 1
        ends = [self._inside[0], *map(page.layout.end, self.members.values())]
        starts = [*(member.start for member in self.members.values()), self._inside[1]]
        # A member goes with the comma on one side or the other.
        self._reach = dict(zip(self.members, zip(ends[:-1], starts[1:], strict=True), strict=True))

    def can_remove(self, step: str | int) -> bool:
        return self._page.layout.is_disposable(*self._reach[step])

    def can_replace(self, step: str | int) -> bool:
        layout, member = self._page.layout, self.members[step]
        return layout.is_disposable(member.value_start, layout.end(member))

    def splices(self, change: Change) -> Iterator[Splice]:
        for step, key in change.renamed.items():
            yield self._page.renaming(self.members[step], key, in_flow=True)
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
        yield Splice(self._page.layout.end(kept[-1]), self._page.layout.end(last))
        if change.added:
            yield from self._add(last, change.added)

    def _replace(self, step: str | int, value: Json) -> Splice:
        page, member, old = self._page, self.members[step], self._value[step]
        was_inline = isinstance(old, dict | list) and old and not self._is_spread(member)
        margin = None if was_inline else page.margin(member.start)
        return page.in_place(member, page.style.flow(value, margin, page.quote(member)))

    def _is_spread(self, member: Member) -> bool:
        place = self._page.lines.line_col
        return place(member.value_start)[0] < place(self._page.layout.end(member))[0]

    def _refill(self, added: list[tuple[str | None, Json]]) -> Splice:
        """The whole inside of a container that keeps no member."""
        page, (start, end) = self._page, self._inside
        value = dict(added) if isinstance(self._value, dict) else [item for _, item in added]
        text = page.style.flow(value, page.margin(self._container.start))[1:-1]
        return Splice(start if page.layout.is_disposable(start, end) else end, end, text)

    def _add(self, last: Member, added: list[tuple[str | None, Json]]) -> Iterator[Splice]:
        page, style = self._page, self._page.style
        end, margin = page.layout.end(last), page.margin(last.start)
        quote = page.quote(last) if isinstance(self._value, list) else ""
        comma = style.comma if margin is None else "," + style.newline + margin
        text = "".join(comma + style.flow_member(*member, margin, quote) for member in added)
        comment = _COMMENT_AFTER.match(page.text, end)
        if margin is None or not comment:
            yield Splice(end, end, text)
        elif comment[1]:  # the comment stays with its member, and a trailing comma stays last
            yield Splice(comment.end(), comment.end(), text[1:] + ",")
        else:
            yield Splice(end, end, ",")
            yield Splice(comment.end(), comment.end(), text[1:])
