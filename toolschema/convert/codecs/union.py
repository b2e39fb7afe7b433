"""The codec of a union: it has to tell from a value alone which branch that is."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from toolschema.convert.codecs.values import Codec, CodecError, all_traits
from toolschema.convert.codecs.wire import WireSchemas
from toolschema.schema.kinds import are_exclusive, kinds
from toolschema.schema.model import Schema
from toolschema.schema.node import Keywords, Node
from toolschema.values import Json, json_type


class Branch(NamedTuple):
    source: Node
    wire: Keywords
    codec: Codec


@dataclass(eq=False)
class UnionCodec(Codec):
    source: Schema
    wire: WireSchemas
    node: Node
    branches: list[Branch]
    _drops_all_nulls: bool = False

    def check_decodable(self) -> bool:
        """Once every definition is lowered: find a way to decode, or say that there is none."""
        traits = [all_traits(branch.codec) for branch in self.branches]
        changed: list[Keywords] = []
        unchanged: list[Keywords] = []
        for branch, own in zip(self.branches, traits, strict=True):
            (changed if own - {"keeps-null"} else unchanged).append(branch.wire)
        definitions = self.wire.definitions
        if (
            not changed
            or are_exclusive([*changed, {"anyOf": unchanged}], definitions)
            or are_exclusive([*changed, *unchanged], definitions)
        ):
            return True
        # If every null stands for an absent field, it does not matter which branch is meant.
        self._drops_all_nulls = set().union(*traits) == {"fills"}
        return self._drops_all_nulls

    def encode(self, value: Json) -> Json:
        source, wire = self.source.validator, self.wire.validator
        for branch in self.branches:
            if source.fits(branch.source, value):
                sent = branch.codec.encode(value)
                if wire.fits(branch.wire, sent):
                    return sent
        return value

    def decode(self, value: Json) -> Json:
        if self._drops_all_nulls:
            return _without_nulls(value)
        source, wire = self.source.validator, self.wire.validator
        alike = [
            b for b in self.branches if json_type(value) in kinds(b.wire, self.wire.definitions)
        ]
        if len(alike) == 1:
            return alike[0].codec.decode(value)
        for branch in alike:
            if wire.fits(branch.wire, value):
                return branch.codec.decode(value)
        # The model strayed from what it was sent, which may still be right by the source.
        for branch in alike:
            with suppress(CodecError):
                if source.fits(branch.source, decoded := branch.codec.decode(value)):
                    return decoded
        return value

    def below(self) -> list[Codec]:
        return [branch.codec for branch in self.branches]


def _without_nulls(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _without_nulls(member) for key, member in value.items() if member is not None}
    return [*map(_without_nulls, value)] if isinstance(value, list) else value
