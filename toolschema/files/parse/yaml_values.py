"""Building JSON values from the YAML parser's events."""

from collections.abc import Callable

from ruamel.yaml.events import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    StreamEndEvent,
)

from toolschema.files.limits import (
    MAX_DEPTH,
    MAX_NODES,
    TOO_DEEP,
    TOO_MANY_NODES,
    ParseError,
    RepeatCounter,
    quoted,
)
from toolschema.files.parse.yaml_errors import check_null, find_no_break_spaces
from toolschema.files.parse.yaml_events import Event, unmasked, with_events
from toolschema.files.parse.yaml_positions import Container, NodeTable, YamlSourceMap
from toolschema.files.parse.yaml_scalars import check_tag, plain_value, tagged_value
from toolschema.values import Json

_IN_PROGRESS = object()  # marks an anchor whose value is still being built, to detect a cycle


def parse_yaml(text: str) -> tuple[list[Json], YamlSourceMap]:
    """Parse every document that is not empty, and record the positions of its keys and values."""
    values, table = with_events(text, lambda next_event: _Builder(text, next_event).build())
    return values, YamlSourceMap(text, table)


class _Builder:
    """Builds values from events, and fills a `NodeTable`.

    The library's own composer crashes on deep input, and loses the place of keys.
    """

    def __init__(self, text: str, next_event: Callable[[], Event]) -> None:
        self._text = text
        self._next = next_event
        self._table = NodeTable()
        self._anchors: dict[str, tuple[int, Json]] = {}
        self._repeats = RepeatCounter("YAML aliases")
        self._no_break_spaces = find_no_break_spaces(text)
        self._interned: dict[str, str] = {}  # equal scalars share one string, to save memory

    def build(self) -> tuple[list[Json], NodeTable]:
        table, values = self._table, []
        try:
            while type(event := self._next()) is not StreamEndEvent:
                if type(event) is DocumentStartEvent:
                    root = len(table.starts)
                    if (value := self._value(self._next(), 0)) is not None:
                        values.append(value)
                        table.roots.append(root)
        except ParseError as error:
            if error.offset is None:
                error.offset = table.starts[-1]  # the node being read
            raise
        return self._repeats.expanded(values), table

    def _record(self, event: Event) -> str | None:
        """Add a node to the table, and give its text if it is a scalar."""
        table, start, text = self._table, event.start_mark.index, None
        if type(event) is ScalarEvent:
            text = event.value
            if not text.isascii():
                text = unmasked(text)
                if not event.style and start in self._no_break_spaces:
                    raise self._no_break_spaces[start]
            text = self._interned.setdefault(text, text)
        table.starts.append(start)
        table.ends.append(event.end_mark.index)
        table.texts.append(text)
        return text

    def _value(self, event: Event, depth: int) -> Json:
        text = self._record(event)
        if len(self._table.texts) > MAX_NODES:
            raise ParseError(TOO_MANY_NODES)
        if text is None:
            if type(event) is AliasEvent:
                return self._alias(event.anchor, depth)
            return self._container(event, depth)
        if event.ctag is not None:
            value = tagged_value(text, event.tag)
        else:
            value = text if event.style else plain_value(text)
        if event.anchor:
            self._anchors[event.anchor] = len(self._table.starts) - 1, value
        return value

    def _alias(self, name: str, depth: int) -> Json:
        alias = quoted("*" + unmasked(name))
        if name not in self._anchors:
            raise ParseError(f"the alias {alias} has no anchor before it; quote it if it is text")
        node, value = self._anchors[name]
        if value is _IN_PROGRESS:
            raise ParseError(f"the alias {alias} is cyclic; use `$ref` for a recursive schema")
        self._table.aliases[len(self._table.starts) - 1] = node
        self._table.texts[-1] = self._table.texts[node]
        self._repeats.add(value, depth)
        return value

    def _container(self, event: Event, depth: int) -> Json:
        if depth >= MAX_DEPTH:
            raise ParseError(TOO_DEEP)
        table = self._table
        node = len(table.starts) - 1
        is_mapping = type(event) is MappingStartEvent
        if event.ctag is not None:
            check_tag(event.tag, "map" if is_mapping else "seq")
        if event.anchor:
            self._anchors[event.anchor] = node, _IN_PROGRESS
        if is_mapping:
            value, last = self._mapping(node, event.flow_style, depth + 1)
        else:
            value = []
            while type(last := self._next()) is not SequenceEndEvent:
                value.append(self._value(last, depth + 1))
        bracket_end = last.end_mark.index if event.flow_style else 0
        table.containers[node] = Container(len(table.starts), is_mapping, bracket_end)
        if event.anchor and self._anchors[event.anchor][0] == node:
            self._anchors[event.anchor] = node, value
        return value

    def _mapping(self, node: int, is_flow: bool, depth: int) -> tuple[Json, Event]:
        table = self._table
        mapping: dict[str, Json] = {}
        merge = None
        while type(event := self._next()) is not MappingEndEvent:
            key = self._key(event)
            if key in mapping:
                hint = "; merge several with `<<: [*a, *b]`" if key == "<<" else ""
                raise ParseError(f"duplicate key {quoted(key)}{hint}")
            if key == "<<" and not event.style:
                merge = len(table.starts)
            value = mapping[key] = self._value(self._next(), depth)
            if value is None:
                check_null(self._text, key, event.start_mark.index, event.end_mark.index, is_flow)
        if merge:
            table.merges[node] = merge
            mapping = _merged(mapping, table.starts[merge])
        return mapping, event

    def _key(self, event: Event) -> str:
        """Read a key as the text that is written, so `200` and `null` are names like any other."""
        key = self._record(event)
        if key is None:
            if type(event) is AliasEvent:
                self._alias(event.anchor, 0)
                key = self._table.texts[-1]
            if key is None:
                raise ParseError("a list or mapping cannot be a key; quote text such as `{{name}}`")
            return key
        if event.anchor:
            self._anchors[event.anchor] = len(self._table.starts) - 1, key
        if event.ctag is not None:
            check_tag(event.tag, "str", "int", "float", "bool", "null", "merge")
        return key


def _merged(mapping: dict[str, Json], offset: int) -> dict[str, Json]:
    """Apply a mapping's `<<`. Its own keys win, then those of the earlier source."""
    sources = mapping.pop("<<")
    merged: dict[str, Json] = {}
    for source in sources if isinstance(sources, list) else [sources]:
        if not isinstance(source, dict):
            raise ParseError("the merge key `<<` takes a mapping or a list of mappings", offset)
        for key, value in source.items():
            merged.setdefault(key, value)
    return merged | mapping
