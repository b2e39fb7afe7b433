"""YAML events as JSON values."""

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

from toolschema.files.limits import MAX_DEPTH, TOO_DEEP, ParseError, Repeats, quoted
from toolschema.files.parse.yaml_errors import check_null, no_break_spaces
from toolschema.files.parse.yaml_events import Event, restored, with_events
from toolschema.files.parse.yaml_positions import NodeTable, YamlLayout
from toolschema.files.parse.yaml_scalars import check_tag, plain_value, tagged_value
from toolschema.values import Json

_UNFINISHED = object()


def parse_yaml(text: str) -> tuple[list[Json], YamlLayout]:
    """The value of every document that is not empty, and where their parts stand."""
    values, tape = with_events(text, lambda next_event: _Builder(text, next_event).build())
    return values, YamlLayout(text, tape)


class _Builder:
    """Builds from events, as the C composer crashes on deep input and loses the place of keys."""

    def __init__(self, text: str, next_event: Callable[[], Event]) -> None:
        self._text = text
        self._next = next_event
        self._tape = NodeTable()
        self._anchors: dict[str, tuple[int, Json]] = {}
        self._repeats = Repeats("YAML aliases")
        self._no_break_spaces = no_break_spaces(text)
        self._keys: dict[str, str] = {}  # so that a key's thousands of uses are one string

    def build(self) -> tuple[list[Json], NodeTable]:
        tape, values = self._tape, []
        try:
            while type(event := self._next()) is not StreamEndEvent:
                if type(event) is DocumentStartEvent:
                    root = len(tape.starts)
                    if (value := self._value(self._next(), 0)) is not None:
                        values.append(value)
                        tape.roots.append(root)
        except ParseError as refusal:
            if refusal.offset is None:
                refusal.offset = tape.starts[-1]  # the node being read
            raise
        return self._repeats.expanded(values), tape

    def _record(self, event: Event) -> str | None:
        """Put a node on the tape. Returns its text if it is a scalar."""
        tape, text = self._tape, None
        if type(event) is ScalarEvent:
            text = event.value
            if not text.isascii():
                text = restored(text)
                if not event.style and event.start_mark.index in self._no_break_spaces:
                    raise self._no_break_spaces[event.start_mark.index]
        tape.starts.append(event.start_mark.index)
        tape.ends.append(event.end_mark.index)
        tape.texts.append(text)
        return text

    def _value(self, event: Event, depth: int) -> Json:
        text = self._record(event)
        if text is None:
            if type(event) is AliasEvent:
                return self._alias(event.anchor, depth)
            return self._container(event, depth)
        if event.ctag is not None:
            value = tagged_value(text, event.tag)
        else:
            value = text if event.style else plain_value(text)
        if event.anchor:
            self._anchors[event.anchor] = len(self._tape.starts) - 1, value
        return value

    def _alias(self, name: str, depth: int) -> Json:
        alias = quoted("*" + restored(name))
        if name not in self._anchors:
            raise ParseError(f"the alias {alias} has no anchor before it; quote it if it is text")
        node, value = self._anchors[name]
        if value is _UNFINISHED:
            raise ParseError(f"the alias {alias} is cyclic; use `$ref` for a recursive schema")
        self._tape.aliases[len(self._tape.starts) - 1] = node
        self._tape.texts[-1] = self._tape.texts[node]
        self._repeats.add(value, depth)
        return value

    def _container(self, event: Event, depth: int) -> Json:
        if depth >= MAX_DEPTH:
            raise ParseError(TOO_DEEP)
        tape = self._tape
        node = len(tape.starts) - 1
        is_mapping = type(event) is MappingStartEvent
        if event.ctag is not None:
            check_tag(event.tag, "map" if is_mapping else "seq")
        if event.anchor:
            self._anchors[event.anchor] = node, _UNFINISHED
        if is_mapping:
            value, last = self._mapping(node, event.flow_style, depth + 1)
        else:
            value = []
            while type(last := self._next()) is not SequenceEndEvent:
                value.append(self._value(last, depth + 1))
        closed = last.end_mark.index if event.flow_style else 0
        tape.containers[node] = len(tape.starts), is_mapping, closed
        if event.anchor and self._anchors[event.anchor][0] == node:
            self._anchors[event.anchor] = node, value
        return value

    def _mapping(self, node: int, is_flow: bool, depth: int) -> tuple[Json, Event]:
        tape = self._tape
        mapping: dict[str, Json] = {}
        merge = None
        while type(event := self._next()) is not MappingEndEvent:
            key = self._key(event)
            if key in mapping:
                hint = "; merge several with `<<: [*a, *b]`" if key == "<<" else ""
                raise ParseError(f"duplicate key {quoted(key)}{hint}")
            if key == "<<" and not event.style:
                merge = len(tape.starts)
            value = mapping[key] = self._value(self._next(), depth)
            if value is None:
                check_null(self._text, key, event.start_mark.index, event.end_mark.index, is_flow)
        if merge:
            tape.merges[node] = merge
            mapping = _merged(mapping, tape.starts[merge])
        return mapping, event

    def _key(self, event: Event) -> str:
        """A key is its text as written, so `200` and `null` are names like any other."""
        key = self._record(event)
        if type(event) is AliasEvent:
            self._alias(event.anchor, 0)
            key = self._tape.texts[-1]
        if key is None:
            raise ParseError("a list or mapping cannot be a key; quote text such as `{{name}}`")
        if event.anchor and type(event) is ScalarEvent:
            self._anchors[event.anchor] = len(self._tape.starts) - 1, key
        if getattr(event, "ctag", None) is not None:
            check_tag(event.tag, "str", "int", "float", "bool", "null", "merge")
        key = self._tape.texts[-1] = self._keys.setdefault(key, key)
        return key


def _merged(mapping: dict[str, Json], offset: int) -> dict[str, Json]:
    """A mapping's own keys win over merged ones, and an earlier source over a later one."""
    sources = mapping.pop("<<")
    merged: dict[str, Json] = {}
    for source in sources if isinstance(sources, list) else [sources]:
        if not isinstance(source, dict):
            raise ParseError("the merge key `<<` takes a mapping or a list of mappings", offset)
        for key, value in source.items():
            merged.setdefault(key, value)
    return merged | mapping
