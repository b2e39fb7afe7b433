"""What decoding one tool takes, as plain data: its schemas, places and codecs.

A place is what the schema says about one position in the arguments, such as the keys allowed there.
A codec turns a value from the shape that the model sends back into the spec's.

Each of the three is a graph that may have cycles, so it is written as a table whose rows refer to
each other by index. `decoder.ts` declares the shape of the rows, and reads them.
"""

from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

from toolschema.convert.codecs.nulls import defaults_to_null, depends_on_presence
from toolschema.convert.codecs.union import UnionCodec
from toolschema.convert.codecs.values import (
    Codec,
    DelegatingCodec,
    ItemsCodec,
    JsonStringCodec,
    Member,
    MembersCodec,
    PairsCodec,
    WrappedCodec,
    all_traits,
)
from toolschema.errors import UsageError
from toolschema.schema.formats import FORMATS
from toolschema.schema.keywords import (
    BY_TYPE,
    CONSTRAINTS,
    ONE_SCHEMA,
    SCHEMA_LIST,
    SCHEMA_MAP,
)
from toolschema.schema.kinds import kinds
from toolschema.schema.model import Schema
from toolschema.schema.node import Definitions, Keywords
from toolschema.schema.places import Place
from toolschema.values import Json

Item = TypeVar("Item")

# Unions of recursive definitions can make a number of places that is exponential in their size.
_MAX_PLACES = 20_000
_CONTAINER_KEYWORDS = BY_TYPE["object"] | BY_TYPE["array"]
_INNER_KINDS: dict[type[Codec], str] = {
    ItemsCodec: "items",
    WrappedCodec: "wrapped",
    PairsCodec: "pairs",
}


class _Table(Generic[Item]):
    """Numbers items in the order they are met. Iterating also reaches those added meanwhile."""

    def __init__(self) -> None:
        self._items: list[Item] = []
        self._indexes: dict[Hashable, int] = {}

    def index(self, item: Item, key: Hashable) -> int:
        if key not in self._indexes:
            self._indexes[key] = len(self._items)
            self._items.append(item)
        return self._indexes[key]

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items)


class DecoderTables:
    """The tables for one tool. Raises `UsageError` if they would be too large."""

    def __init__(self, schema: Schema, codec: Codec) -> None:
        self.patterns: dict[str, None] = {}  # all that the rows use, in order
        self._schemas = _Table[tuple[Keywords, Definitions]]()
        self._places = _Table[Place]()
        self._codecs = _Table[Codec]()
        self._changes: dict[int, bool] = {}  # by a codec's id: whether decoding changes a value
        self._root_place = schema.validator.root_place

        self._schema(schema.root, schema.definitions)
        self._place(self._root_place)
        self._codec(codec)
        self.places = [self._place_row(place) for place in self._places]
        self.codecs = [self._codec_row(codec) for codec in self._codecs]
        self.schemas = [self._schema_row(*found) for found in self._schemas]

    def _schema(self, schema: Keywords, definitions: Definitions) -> int:
        return self._schemas.index((schema, definitions), (id(schema), id(definitions)))

    def _schema_row(self, schema: Keywords | bool, definitions: Definitions) -> Json:
        """Copy a schema without its annotations, and with each `$ref` as the index of a row."""
        if isinstance(schema, bool):
            return schema
        row = {keyword: value for keyword, value in schema.items() if keyword in CONSTRAINTS}
        for keyword, value in row.items():
            if keyword in ONE_SCHEMA:
                row[keyword] = self._schema_row(value, definitions)
            elif keyword in SCHEMA_LIST:
                row[keyword] = [self._schema_row(part, definitions) for part in value]
            elif keyword in SCHEMA_MAP:
                row[keyword] = {n: self._schema_row(s, definitions) for n, s in value.items()}
        if "$ref" in row:
            row["$ref"] = self._schema(definitions[row["$ref"]], definitions)
        if schema.get("format") in FORMATS:
            row["format"] = schema["format"]
        self.patterns.update(dict.fromkeys(row.get("patternProperties", ())))
        if "pattern" in row:
            self.patterns[row["pattern"]] = None
        return row

    def _place(self, place: Place) -> int:
        # Places with no contents differ only in their flags, so they share a few rows.
        key = id(place) if self._has_contents(place) else tuple(_flags(place))
        index = self._places.index(place, key)
        if index >= _MAX_PLACES:
            raise UsageError(f"its arguments have more than {_MAX_PLACES:,} distinct positions")
        return index

    def _has_contents(self, place: Place) -> bool:
        describes_contents = any(not _CONTAINER_KEYWORDS.isdisjoint(p) for p in place.parts)
        return describes_contents or place is self._root_place

    def _place_row(self, place: Place) -> Json:
        row: dict[str, Json] = dict.fromkeys(_flags(place), True)
        if not self._has_contents(place):
            return row
        row["contents"] = {
            "members": [[name, self._place(member)] for name, member in place.members.items()],
            "patterns": [[text, self._place(place.patterned_member)] for text in place.patterns],
            "items": [self._place(item) for item in place.items],
        }
        if place.other_member:
            row["contents"]["other"] = self._place(place.other_member)
        return row

    def _codec(self, codec: Codec) -> int | None:
        """Give a codec's index, or None if it decodes every value to itself."""
        if id(codec) not in self._changes:
            self._changes[id(codec)] = bool(all_traits(codec) - {"keeps-null"})
        if not self._changes[id(codec)]:
            return None
        if type(codec) is DelegatingCodec:
            return self._codec(codec.inner)
        return self._codecs.index(codec, id(codec))

    def _codec_row(self, codec: Codec) -> Json:
        match codec:
            case JsonStringCodec():
                return {"kind": "json"}
            case DelegatingCodec():
                return {"kind": _INNER_KINDS[type(codec)], "inner": self._codec(codec.inner)}
            case MembersCodec():
                return self._members_row(codec)
            case UnionCodec(drops_all_nulls=True):
                return {"kind": "drop-nulls"}
            case UnionCodec():
                return self._union_row(codec)
        raise NotImplementedError(f"decoder.ts has no counterpart of {type(codec).__name__}")

    def _members_row(self, codec: MembersCodec) -> Json:
        members = [
            self._member(name, member)
            for name, member in codec.members.items()
            if member.sent_as != name
            or member.null_is_absent
            or self._codec(member.codec) is not None
        ]
        row = {"kind": "members", "members": members}
        return row | {"rest": self._member("", codec.rest)} if codec.rest else row

    def _member(self, name: str, member: Member) -> Json:
        return {
            "name": name,
            "sentAs": member.sent_as,
            "codec": self._codec(member.codec),
            "nullIsAbsent": member.null_is_absent,
        }

    def _union_row(self, codec: UnionCodec) -> Json:
        branches = [
            {
                "types": sorted(kinds(branch.sent, codec.sent.definitions)),
                "sent": self._schema(branch.sent, codec.sent.definitions),
                "source": self._schema(branch.source, codec.source.definitions),
                "codec": self._codec(branch.codec),
            }
            for branch in codec.branches
        ]
        return {"kind": "union", "branches": branches}


def _flags(place: Place) -> list[str]:
    flags = {
        "integer": place.takes_only_integers,
        "defaultsToNull": defaults_to_null(place),
        "testsPresence": depends_on_presence(place),
    }
    return [name for name, is_set in flags.items() if is_set]
