"""Positions in YAML text, from a compact record that the reader keeps."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property

from toolschema.files.parse.source_map import STREAM, Member

_BLOCK_HEADER = re.compile(r"(?:[&!]\S*\s+)*[|>]([-+0-9]*)[^\r\n]*")
_COLON = re.compile(r"[ \t]*:")


class NodeTable:
    """Every key and value in the order of the text. A node is an index into these columns."""

    def __init__(self) -> None:
        self.starts = array("i")
        self.ends = array("i")
        self.texts: list[str | None] = []  # of scalars; None for a container
        # A container's first node after its members, whether it is a mapping, and its closing
        # bracket's end, or 0 in block style.
        self.containers: dict[int, tuple[int, bool, int]] = {}
        self.aliases: dict[int, int] = {}  # to the node of the anchor
        self.merges: dict[int, int] = {}  # to the value of a mapping's `<<`; sources come first
        self.roots: list[int] = []


class YamlLayout:
    is_yaml = True

    def __init__(self, text: str, tape: NodeTable) -> None:
        self._text = text
        self._tape = tape
        self._written: dict[int, dict[str | int, Member]] = {}
        self.root = self._item(tape.roots[0]) if tape.roots else Member(0, 0, 0, STREAM)
        if len(tape.roots) > 1:
            self.root = self.root._replace(node=STREAM)

    def child(self, parent: Member, step: str | int) -> Member | None:
        node = self._tape.aliases.get(parent.node, parent.node)
        return (self._merged.get(node) or self._members(node)).get(step)

    def children(self, parent: Member) -> Mapping[str | int, Member]:
        return self._members(parent.node)

    def end(self, member: Member) -> int:
        tape, node = self._tape, member.node
        if node == STREAM:
            return len(self._text)
        if node in tape.containers:
            return tape.containers[node][2] or self.end(
                next(reversed(self._members(node).values()))
            )
        if tape.starts[node] == tape.ends[node]:
            return member.value_start
        header = _BLOCK_HEADER.match(self._text, tape.starts[node])
        scalar = self._text[tape.starts[node] : tape.ends[node]]
        if header and "+" in header[1]:  # its blank lines are part of it
            return tape.starts[node] + len(scalar.removesuffix("\n").removesuffix("\r"))
        return tape.starts[node] + len(scalar.rstrip(" \r\n"))

    def is_block(self, member: Member) -> bool:
        container = self._tape.containers.get(member.node)
        return container is not None and not container[2]

    def is_shared(self, member: Member) -> bool:
        return member.node in self._tape.aliases or member.node in self._anchors

    def is_disposable(self, start: int, end: int) -> bool:
        return bisect_left(self._kept, start) == bisect_left(self._kept, end)

    @cached_property
    def _anchors(self) -> set[int]:
        return set(self._tape.aliases.values())

    @cached_property
    def _kept(self) -> list[int]:
        """The offsets of comments, and of anchors that are in use."""
        hashes = [found.start() for found in re.finditer(r"#(?<!\S#)", self._text)]
        anchors = [self._tape.starts[node] for node in self._anchors]
        return sorted([*filter(self._is_comment, hashes), *anchors])

    def _is_comment(self, offset: int) -> bool:
        tape = self._tape
        node = bisect_right(tape.starts, offset) - 1
        if node < 0 or tape.texts[node] is None or offset >= tape.ends[node]:
            return True
        header = _BLOCK_HEADER.match(self._text, tape.starts[node])
        return header is not None and offset < header.end()

    @cached_property
    def _merged(self) -> dict[int, dict[str | int, Member]]:
        """The members of each mapping that has a merge key, its own or not."""
        tape = self._tape
        merged: dict[int, dict[str | int, Member]] = {}
        for owner, value in tape.merges.items():
            merge = tape.aliases.get(value, value)
            members: dict[str | int, Member] = {}
            for node in reversed([merge] if tape.containers[merge][1] else [*self._nodes(merge)]):
                source = tape.aliases.get(node, node)
                members |= merged.get(source) or self._members(source)
            merged[owner] = members | self._members(owner)
        return merged

    def _members(self, node: int) -> dict[str | int, Member]:
        if node not in self._written:
            nodes = self._nodes(node)
            if node in self._tape.containers and self._tape.containers[node][1]:
                self._written[node] = dict(self._pair(key, next(nodes)) for key in nodes)
            else:
                self._written[node] = dict(enumerate(map(self._item, nodes)))
        return self._written[node]

    def _nodes(self, parent: int) -> Iterator[int]:
        containers = self._tape.containers
        if parent == STREAM:
            yield from self._tape.roots
        elif parent in containers:
            node = parent + 1
            while node < containers[parent][0]:
                yield node
                node = containers[node][0] if node in containers else node + 1

    def _item(self, node: int) -> Member:
        start = self._tape.starts[node]
        return Member(start, start, start, node)

    def _pair(self, key: int, value: int) -> tuple[str, Member]:
        tape = self._tape
        start = tape.starts[value]
        # The two parsers disagree on where an empty value is.
        empty = start == tape.ends[value] and value not in tape.containers
        if empty and (colon := _COLON.match(self._text, tape.ends[key])):
            start = colon.end()
        return tape.texts[key] or "", Member(tape.starts[key], tape.ends[key], start, value)
