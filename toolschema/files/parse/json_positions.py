"""Positions in valid JSON text, found only when they are asked for."""

import json
import re
from collections.abc import Iterator, Mapping

from toolschema.files.parse.json_values import STRING, skip_space
from toolschema.files.parse.source_map import STREAM, Member

_KEY = re.compile(rf"[\s,]*+({STRING})\s*+:\s*+")
_ITEM = re.compile(r"[\s,]*+(?=[^\]])")
_decode = json.JSONDecoder().raw_decode

_Found = dict[str | int, Member]
_Scan = Iterator[tuple[str | int, Member]]


class JsonLayout:
    """A node is the offset of its value. A container is scanned only as far as needed."""

    is_yaml = False

    def __init__(self, text: str, many: bool) -> None:
        self._text = text
        self._scans: dict[int, tuple[_Found, _Scan]] = {}
        self._ends = {STREAM: len(text)}
        start = skip_space(text, 0)
        if start == len(text):
            start, many = 0, True
        self.root = Member(start, start, start, STREAM if many else start)

    def child(self, parent: Member, step: str | int) -> Member | None:
        found, rest = self._scans.get(parent.node) or self._begin(parent.node)
        if step not in found:
            for key, member in rest:
                found[key] = member
                if key == step:
                    break
        return found.get(step)

    def children(self, parent: Member) -> Mapping[str | int, Member]:
        found, rest = self._scans.get(parent.node) or self._begin(parent.node)
        found.update(rest)
        return found

    def end(self, member: Member) -> int:
        if member.node not in self._ends:
            self._ends[member.node] = _decode(self._text, member.node)[1]
        return self._ends[member.node]

    def is_block(self, member: Member) -> bool:
        return False

    def is_shared(self, member: Member) -> bool:
        return False

    def is_disposable(self, start: int, end: int) -> bool:
        return True

    def _begin(self, node: int) -> tuple[_Found, _Scan]:
        opener = "[" if node == STREAM else self._text[node]
        scan = {"{": self._members, "[": self._items}.get(opener)
        self._scans[node] = {}, scan(node + 1) if scan else iter(())
        return self._scans[node]

    def _members(self, offset: int) -> _Scan:
        text = self._text
        while match := _KEY.match(text, offset):
            key, value = match[1], match.end()
            member = Member(match.start(1), match.end(1), value, value)
            yield json.loads(key) if "\\" in key else key[1:-1], member
            offset = _decode(text, value)[1]

    def _items(self, offset: int) -> _Scan:
        index = 0
        while match := _ITEM.match(self._text, offset):
            start = match.end()
            member = Member(start, start, start, start)
            yield index, member
            index, offset = index + 1, self.end(member)
