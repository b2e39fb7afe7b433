"""Positions in YAML text, from a compact table that is filled while parsing."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from toolschema.files.parse.source_map import DOCUMENT_LIST, Span

_BLOCK_HEADER = re.compile(r"(?:[&!]\S*\s+)*[|>]([-+0-9]*)[^\r\n]*")
_COLON = re.compile(r"[ \t]*:")


class Container(NamedTuple):
    """The extent and style of a list or a mapping in a `NodeTable`."""

    next_node: int  # the first one after its members
    is_mapping: bool
    bracket_end: int  # 0 in block style


class NodeTable:
    """Every key and value in the order of the text. A node is an index into these columns."""

    def __init__(self) -> None:
        self.starts = array("i")
        self.ends = array("i")
        self.texts: list[str | None] = []  # of scalars; None for a container
        self.containers: dict[int, Container] = {}
        self.aliases: dict[int, int] = {}  # from an alias to its anchor's node
        # From a mapping to the value of its `<<`. A mapping comes after those that it merges in.
        self.merges: dict[int, int] = {}
        self.roots: list[int] = []


class YamlSourceMap:
    """A `SourceMap` in which a node is an index into a `NodeTable`."""

    is_yaml = True

    def __init__(self, text: str, table: NodeTable) -> None:
        self._text = text
        self._table = table
        self._members_by_node: dict[int, dict[str | int, Span]] = {}
        self.root = self._item(table.roots[0]) if table.roots else Span(0, 0, 0, DOCUMENT_LIST)
        if len(table.roots) > 1:
            self.root = self.root._replace(node=DOCUMENT_LIST)

    def child(self, parent: Span, step: str | int) -> Span | None:
        node = self._table.aliases.get(parent.node, parent.node)
        return (self._merged.get(node) or self._members(node)).get(step)

    def children(self, parent: Span) -> Mapping[str | int, Span]:
        return self._members(parent.node)

    def end(self, span: Span) -> int:
        table, node = self._table, span.node
        if node == DOCUMENT_LIST:
            return len(self._text)
        if node in table.containers:
            if bracket_end := table.containers[node].bracket_end:
                return bracket_end
            return self.end(next(reversed(self._members(node).values())))
        if table.starts[node] == table.ends[node]:
            return span.value_start
        header = _BLOCK_HEADER.match(self._text, table.starts[node])
        scalar = self._text[table.starts[node] : table.ends[node]]
        if header and "+" in header[1]:  # its blank lines are part of it
            return table.starts[node] + len(scalar.removesuffix("\n").removesuffix("\r"))
        return table.starts[node] + len(scalar.rstrip(" \r\n"))

    def is_block(self, span: Span) -> bool:
        container = self._table.containers.get(span.node)
        return container is not None and not container.bracket_end

    def is_aliased(self, span: Span) -> bool:
        return span.node in self._table.aliases or span.node in self._anchors

    def can_delete(self, start: int, end: int) -> bool:
        return bisect_left(self._protected, start) == bisect_left(self._protected, end)

    @cached_property
    def _anchors(self) -> set[int]:
        return set(self._table.aliases.values())

    @cached_property
    def _protected(self) -> list[int]:
        """List the offsets of comments, and of anchors that are in use."""
        hashes = [found.start() for found in re.finditer(r"#(?<!\S#)", self._text)]
        anchors = [self._table.starts[node] for node in self._anchors]
        return sorted([*filter(self._is_comment, hashes), *anchors])

    def _is_comment(self, offset: int) -> bool:
        table = self._table
        node = bisect_right(table.starts, offset) - 1
        if node < 0 or table.texts[node] is None or offset >= table.ends[node]:
            return True
        header = _BLOCK_HEADER.match(self._text, table.starts[node])
        return header is not None and offset < header.end()

    @cached_property
    def _merged(self) -> dict[int, dict[str | int, Span]]:
        """For each mapping that has a merge key, list its merged members and its own."""
        table = self._table
        merged: dict[int, dict[str | int, Span]] = {}
        for owner, value in table.merges.items():
            merge = table.aliases.get(value, value)
            members: dict[str | int, Span] = {}
            sources = (
                [merge] if table.containers[merge].is_mapping else list(self._child_nodes(merge))
            )
            for node in reversed(sources):
                source = table.aliases.get(node, node)
                members |= merged.get(source) or self._members(source)
            merged[owner] = members | self._members(owner)
        return merged

    def _members(self, node: int) -> dict[str | int, Span]:
        if node not in self._members_by_node:
            nodes = self._child_nodes(node)
            if node in self._table.containers and self._table.containers[node].is_mapping:
                self._members_by_node[node] = dict(self._pair(key, next(nodes)) for key in nodes)
            else:
                self._members_by_node[node] = dict(enumerate(map(self._item, nodes)))
        return self._members_by_node[node]

    def _child_nodes(self, parent: int) -> Iterator[int]:
        containers = self._table.containers
        if parent == DOCUMENT_LIST:
            yield from self._table.roots
        elif parent in containers:
            node = parent + 1
            while node < containers[parent].next_node:
                yield node
                node = containers[node].next_node if node in containers else node + 1

    def _item(self, node: int) -> Span:
        start = self._table.starts[node]
        return Span(start, start, start, node)

    def _pair(self, key: int, value: int) -> tuple[str, Span]:
        table = self._table
        start = table.starts[value]
        # The two parsers disagree on where an empty value is.
        empty = start == table.ends[value] and value not in table.containers
        if empty and (colon := _COLON.match(self._text, table.ends[key])):
            start = colon.end()
        return table.texts[key] or "", Span(table.starts[key], table.ends[key], start, value)
