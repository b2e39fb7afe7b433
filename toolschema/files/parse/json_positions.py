"""Positions in valid JSON text, found only when they are asked for."""

import json
import re
from collections.abc import Mapping

from toolschema.files.parse.json_values import STRING, skip_space
from toolschema.files.parse.source_map import DOCUMENT_LIST, Span

_SPACE = r"[ \t\r\n]*+"
_KEY = re.compile(rf"{_SPACE},?+{_SPACE}({STRING}){_SPACE}:{_SPACE}")
_ITEM = re.compile(rf"{_SPACE},?+{_SPACE}(?=[^\]])")
# Decoding is the quickest way to find where a value ends.
_decode = json.JSONDecoder().raw_decode

_Members = dict[str | int, Span]


class JsonSourceMap:
    """A `SourceMap` in which a node is the offset of its value.

    `text` is strict JSON. `written` is the text as the file has it, which may have comments where
    `text` has spaces.
    """

    is_yaml = False

    def __init__(self, text: str, written: str, many: bool) -> None:
        self._text = text
        self._written = written
        self._ends = {DOCUMENT_LIST: len(text)}
        self._found: dict[int, _Members] = {}  # the members of each container, as far as scanned
        start = skip_space(text, 0)
        if start == len(text):
            start, many = 0, True
        self.root = Span(start, start, start, DOCUMENT_LIST if many else start)

    def child(self, parent: Span, step: str | int) -> Span | None:
        found = self._found.get(parent.node)
        if found is None or step not in found:
            found = self._scan(parent.node, step)
        return found.get(step)

    def children(self, parent: Span) -> Mapping[str | int, Span]:
        return self._scan(parent.node, None)

    def end(self, span: Span) -> int:
        if span.node not in self._ends:
            self._ends[span.node] = _decode(self._text, span.node)[1]
        return self._ends[span.node]

    def is_block(self, span: Span) -> bool:
        return False

    def is_aliased(self, span: Span) -> bool:
        return False

    def can_delete(self, start: int, end: int) -> bool:
        # Each comment starts with a slash that `text` lacks.
        return self._written.count("/", start, end) == self._text.count("/", start, end)

    def _scan(self, node: int, wanted: str | int | None) -> _Members:
        """Find more members of the container at `node`, up to the one that is wanted."""
        text, found = self._text, self._found.setdefault(node, {})
        offset = self.end(next(reversed(found.values()))) if found else node + 1
        if node == DOCUMENT_LIST or text[node] == "[":
            while item := _ITEM.match(text, offset):
                start, index = item.end(), len(found)
                found[index] = span = Span(start, start, start, start)
                if index == wanted:
                    break
                offset = self.end(span)
        elif text[node] == "{":
            while member := _KEY.match(text, offset):
                (start, key_end), value = member.span(1), member.end()
                key = text[start + 1 : key_end - 1]
                if "\\" in key:
                    key = json.loads(member[1])
                found[key] = Span(start, key_end, value, value)
                if key == wanted:
                    break
                offset = _decode(text, value)[1]
        return found
