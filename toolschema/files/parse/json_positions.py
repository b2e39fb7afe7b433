"""Positions in valid JSON text, found only when they are asked for."""

import json
import re
from collections.abc import Iterator, Mapping

from toolschema.files.parse.json_values import STRING, skip_space
from toolschema.files.parse.source_map import STREAM, Span

_KEY = re.compile(rf"[\s,]*+({STRING})\s*+:\s*+")
_ITEM = re.compile(r"[\s,]*+(?=[^\]])")
# Decoding is the quickest way to find where a value ends.
_decode = json.JSONDecoder().raw_decode

_Members = dict[str | int, Span]
_Scan = Iterator[tuple[str | int, Span]]


class JsonSourceMap:
    """A `SourceMap` in which a node is the offset of its value.

    `text` is strict JSON. `written` is the text as the file has it, which may have comments where
    `text` has spaces.
    """

    is_yaml = False

    def __init__(self, text: str, written: str, many: bool) -> None:
        self._text = text
        self._written = written
        # For each container, the members found so far and the paused scan for the rest.
        self._scans: dict[int, tuple[_Members, _Scan]] = {}
        self._ends = {STREAM: len(text)}
        start = skip_space(text, 0)
        if start == len(text):
            start, many = 0, True
        self.root = Span(start, start, start, STREAM if many else start)

    def child(self, parent: Span, step: str | int) -> Span | None:
        found, rest = self._scans.get(parent.node) or self._start_scan(parent.node)
        if step in found:
            return found[step]
        for key, span in rest:
            found[key] = span
            if key == step:
                return span
        return None

    def children(self, parent: Span) -> Mapping[str | int, Span]:
        found, rest = self._scans.get(parent.node) or self._start_scan(parent.node)
        found.update(rest)
        return found

    def end(self, span: Span) -> int:
        if span.node not in self._ends:
            self._ends[span.node] = _decode(self._text, span.node)[1]
        return self._ends[span.node]

    def is_block(self, span: Span) -> bool:
        return False

    def is_shared(self, span: Span) -> bool:
        return False

    def is_disposable(self, start: int, end: int) -> bool:
        # Each comment starts with a slash that `text` lacks.
        return self._written.count("/", start, end) == self._text.count("/", start, end)

    def _start_scan(self, node: int) -> tuple[_Members, _Scan]:
        scan: _Scan = iter(())
        if node == STREAM:
            scan = self._items(0)
        elif self._text[node] == "{":
            scan = self._members(node + 1)
        elif self._text[node] == "[":
            scan = self._items(node + 1)
        self._scans[node] = {}, scan
        return self._scans[node]

    def _members(self, offset: int) -> _Scan:
        text = self._text
        while match := _KEY.match(text, offset):
            key, value = match[1], match.end()
            span = Span(match.start(1), match.end(1), value, value)
            yield json.loads(key) if "\\" in key else key[1:-1], span
            offset = _decode(text, value)[1]

    def _items(self, offset: int) -> _Scan:
        index = 0
        while match := _ITEM.match(self._text, offset):
            start = match.end()
            span = Span(start, start, start, start)
            yield index, span
            index, offset = index + 1, self.end(span)
