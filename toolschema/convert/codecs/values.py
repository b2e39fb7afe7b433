"""Codecs: two-way mappings between a value in the source's shape and in the shape that is sent.

`encode` goes from the source's shape to the sent one, and `decode` goes back. A value of an
unexpected type is returned unchanged, and validation against the source schema reports it later.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from toolschema.convert.codecs.json_text import CodecError, read_json
from toolschema.schema.validate import Violation
from toolschema.values import Json, compact

# What a codec does to values:
#   adds-null   sends null for an absent key, and drops that null when decoding
#   keeps-null  has a required, nullable key, whose null must survive decoding
#   reshapes    changes a value's structure or a key's name
Trait: TypeAlias = Literal["adds-null", "keeps-null", "reshapes"]


class Codec:
    """Maps a value to the shape that is sent, and back. This base class changes nothing."""

    def encode(self, value: Json) -> Json:
        return value

    def decode(self, value: Json) -> Json:
        return value

    def traits(self) -> set[Trait]:
        """Return what this codec does to values, not counting its children."""
        return set()

    def children(self) -> Iterable["Codec"]:
        """Return the codecs that this one calls."""
        return ()


IDENTITY = Codec()


def all_traits(codec: Codec) -> set[Trait]:
    """Collect the traits of `codec` and of every codec below it."""
    found: set[Trait] = set()
    pending, seen = [codec], set()
    while pending:
        if id(current := pending.pop()) not in seen:
            seen.add(id(current))
            found |= current.traits()
            pending += current.children()
    return found


def _decode_at(step: str | int, codec: Codec, value: Json) -> Json:
    """Decode a member or an item, and put its key or index in front of an error's path."""
    try:
        return codec.decode(value)
    except CodecError as error:
        path, message = error.violations[0]
        raise CodecError(Violation((step, *path), message)) from None


class JsonStringCodec(Codec):
    """Sends any value as JSON text."""

    def encode(self, value: Json) -> Json:
        return compact(value)

    def decode(self, value: Json) -> Json:
        return read_json(value) if isinstance(value, str) else value

    def traits(self) -> set[Trait]:
        return {"reshapes"}


@dataclass(eq=False)
class DelegatingCodec(Codec):
    """Calls `inner`, which may be set later: a `$ref` is lowered before its definition is."""

    inner: Codec = IDENTITY

    def encode(self, value: Json) -> Json:
        return self.inner.encode(value)

    def decode(self, value: Json) -> Json:
        return self.inner.decode(value)

    def children(self) -> Iterable[Codec]:
        return (self.inner,)


class ItemsCodec(DelegatingCodec):
    """Applies `inner` to each item of an array."""

    def encode(self, value: Json) -> Json:
        return [*map(self.inner.encode, value)] if isinstance(value, list) else value

    def decode(self, value: Json) -> Json:
        if not isinstance(value, list):
            return value
        return [_decode_at(index, self.inner, item) for index, item in enumerate(value)]


class WrappedCodec(DelegatingCodec):
    """Sends a value as `{"value": ...}`, so that its null differs from the null for "absent"."""

    def encode(self, value: Json) -> Json:
        return {"value": self.inner.encode(value)}

    def decode(self, value: Json) -> Json:
        is_wrapped = isinstance(value, dict) and value.keys() == {"value"}
        return self.inner.decode(value["value"] if is_wrapped else value)

    def traits(self) -> set[Trait]:
        return {"reshapes"}


class PairsCodec(DelegatingCodec):
    """Sends a map as a list of `{"key": ..., "value": ...}`."""

    def encode(self, value: Json) -> Json:
        if not isinstance(value, dict):
            return value
        return [{"key": key, "value": self.inner.encode(member)} for key, member in value.items()]

    def decode(self, value: Json) -> Json:
        if not isinstance(value, list):
            return value
        members = {}
        for index, pair in enumerate(value):
            if not _is_pair(pair):
                raise CodecError(Violation((index,), "must have a string `key` and a `value`"))
            if pair["key"] in members:
                raise CodecError(Violation((), f"has the key `{pair['key']}` twice"))
            members[pair["key"]] = _decode_at(pair["key"], self.inner, pair["value"])
        return members

    def traits(self) -> set[Trait]:
        return {"reshapes"}


def _is_pair(pair: Json) -> bool:
    is_shaped = isinstance(pair, dict) and pair.keys() == {"key", "value"}
    return is_shaped and isinstance(pair["key"], str)


class Member(NamedTuple):
    """How one property of an object is sent."""

    sent_as: str
    codec: Codec = IDENTITY
    null_is_absent: bool = False  # optional in the source, but required and nullable as sent
    keeps_null: bool = False  # required and nullable in the source


@dataclass(eq=False)
class MembersCodec(Codec):
    """Maps an object property by property. Keys not in `members` are sent as pairs in `rest`."""

    members: dict[str, Member]
    rest: Member | None = None

    @cached_property
    def _source_names(self) -> dict[str, str]:
        return {member.sent_as: name for name, member in self.members.items()}

    def encode(self, value: Json) -> Json:
        if not isinstance(value, dict):
            return value
        sent: dict[str, Json] = {}
        for name, member in self.members.items():
            if name in value:
                sent[member.sent_as] = member.codec.encode(value[name])
            elif member.null_is_absent:
                sent[member.sent_as] = None
        others = {name: other for name, other in value.items() if name not in self.members}
        if self.rest is None:
            return others | sent if others else sent
        if others or self.rest.null_is_absent:
            sent[self.rest.sent_as] = self.rest.codec.encode(others)
        return sent

    def decode(self, value: Json) -> Json:
        if not isinstance(value, dict):
            return value
        decoded: dict[str, Json] = {}
        for key, sent in value.items():
            name = self._source_names.get(key)
            if name is None:
                self._check_not_repeated(key, value)
                decoded[key] = sent
            elif sent is not None or not self.members[name].null_is_absent:
                decoded[name] = _decode_at(key, self.members[name].codec, sent)
        return self._with_rest(decoded, self.rest) if self.rest else decoded

    def _check_not_repeated(self, key: str, sent: dict[str, Json]) -> None:
        """Refuse a renamed property that came under both of its names."""
        if key in self.members and (sent_as := self.members[key].sent_as) in sent:
            raise CodecError(Violation((key,), f"repeats `{sent_as}`; leave it out"))

    def _with_rest(self, decoded: dict[str, Json], rest: Member) -> dict[str, Json]:
        """Replace the list of pairs in `decoded` with the keys that it holds."""
        pairs = decoded.pop(rest.sent_as, None)
        others = {} if pairs is None else _decode_at(rest.sent_as, rest.codec, pairs)
        if not isinstance(others, dict):
            raise CodecError(Violation((rest.sent_as,), "must be a list of key/value pairs"))
        for name in others:
            if name in decoded:
                raise CodecError(Violation((rest.sent_as,), f"repeats the key `{name}`"))
        return decoded | others

    def traits(self) -> set[Trait]:
        found: set[Trait] = {"reshapes"} if self.rest else set()
        for name, member in self.members.items():
            if member.sent_as != name:
                found.add("reshapes")
            if member.null_is_absent:
                found.add("adds-null")
            if member.keeps_null:
                found.add("keeps-null")
        return found

    def children(self) -> Iterable[Codec]:
        return [member.codec for member in (*self.members.values(), self.rest) if member]
