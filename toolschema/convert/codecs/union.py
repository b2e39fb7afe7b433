"""The codec of a union, which has to tell from a value alone which branch it belongs to."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from toolschema.convert.codecs.json_text import CodecError
from toolschema.convert.codecs.values import Codec, all_traits
from toolschema.convert.codecs.wire import WireSchemas
from toolschema.schema.kinds import are_exclusive, kinds
from toolschema.schema.model import Schema
from toolschema.schema.node import Keywords, Node
from toolschema.schema.validation_scope import remembered
from toolschema.values import Json, json_type


class Branch(NamedTuple):
    """One alternative: its schema in the source and as it is sent, and the codec between them."""

    source: Node
    wire: Keywords
    codec: Codec


@dataclass(eq=False)
class UnionCodec(Codec):
    """Hands a value to the codec of the branch that it fits."""

    source: Schema
    wire: WireSchemas
    node: Node
    branches: list[Branch]
    drops_all_nulls: bool = False

    def check_decodable(self) -> bool:
        """Choose a way to decode, and say if there is one. Call it once lowering is complete."""
        traits = [all_traits(branch.codec) for branch in self.branches]
        changed: list[Keywords] = []
        unchanged: list[Keywords] = []
        for branch, own in zip(self.branches, traits, strict=True):
            if own - {"keeps-null"}:
                changed.append(branch.wire)
            else:
                unchanged.append(branch.wire)
        definitions = self.wire.definitions
        if (
            not changed
            or are_exclusive([*changed, {"anyOf": unchanged}], definitions)
            or are_exclusive([*changed, *unchanged], definitions)
        ):
            return True
        # If every null stands for an absent field, it does not matter which branch is meant.
        self.drops_all_nulls = set().union(*traits) == {"fills"}
        return self.drops_all_nulls

    @cached_property
    def branches_by_kind(self) -> dict[str, list[Branch]]:
        """The branches that a sent value of each kind may belong to."""
        found: dict[str, list[Branch]] = {}
        for branch in self.branches:
            for kind in sorted(kinds(branch.wire, self.wire.definitions)):
                found.setdefault(kind, []).append(branch)
        return found

    def encode(self, value: Json) -> Json:
        return remembered(self, self.source, value, lambda: self._encode(value))

    def decode(self, value: Json) -> Json:
        if self.drops_all_nulls:
            return _without_nulls(value)
        return remembered(self, self.wire, value, lambda: self._decode(value))

    def _encode(self, value: Json) -> Json:
        source, wire = self.source.validator, self.wire.validator
        for branch in self.branches:
            if source.fits(branch.source, value):
                sent = branch.codec.encode(value)
                if wire.fits(branch.wire, sent):
                    return sent
        return value

    def _decode(self, value: Json) -> Json:
        source, wire = self.source.validator, self.wire.validator
        alike = self.branches_by_kind.get(json_type(value), [])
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
