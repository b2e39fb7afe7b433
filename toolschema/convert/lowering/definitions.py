"""Lowering the definitions that stay under `$defs`. Those that tools share are lowered once."""

from functools import cached_property
from typing import NamedTuple

from toolschema.convert.codecs.sent import SentSchemas
from toolschema.convert.codecs.union import UnionCodec
from toolschema.convert.codecs.values import DelegatingCodec
from toolschema.convert.lowering.context import UNSATISFIABLE, KeptDefinition, Lowering
from toolschema.convert.lowering.lower import lower
from toolschema.convert.lowering.obstacles import ANY_VALUE, lower_unsupported
from toolschema.diagnostics import Diagnostic
from toolschema.schema.model import Schema
from toolschema.schema.node import ROOT_REF, Keywords
from toolschema.schema.patterns import SlowPattern
from toolschema.targets.target import Target
from toolschema.values import KeyPath


def lower_local_definitions(lowering: Lowering) -> None:
    """Lower each of a tool's own definitions that a kept `$ref` reaches.

    Lowering one may add more. A worklist is used, since a long chain would overflow the stack.
    """
    lowering.inlining = frozenset()
    done = 0
    while pending := list(lowering.kept_definitions.items())[done:]:
        done += len(pending)
        for ref, kept in pending:
            if kept.ref != ROOT_REF:
                _lower_definition(lowering, ref)


def _lower_definition(lowering: Lowering, ref: str) -> None:
    definition, kept = lowering.schema.definitions[ref], lowering.kept_definitions[ref]
    lowered = lowering.lower(definition)
    if lowered is UNSATISFIABLE:
        lowered = lower_unsupported(lowering, definition, ANY_VALUE)
    lowering.sent.definitions[kept.ref], kept.codec.inner = lowered


class _LoweredDefinition(NamedTuple):
    """A lowered shared definition, and the findings that each tool which uses it inherits."""

    sent: Keywords
    uses: list[str]
    diagnostics: list[Diagnostic]
    obstacles: list[Diagnostic]
    copied_size: int
    failure: Exception | None
    ambiguous: list[UnionCodec]


class SharedLowering:
    """The shared definitions of one file, lowered for one target."""

    def __init__(self, schema: Schema, target: Target, reshape: bool) -> None:
        self.lowering = Lowering(schema, target, reshape, lower)
        self.lowering.kept_definitions = {
            r: KeptDefinition(r, DelegatingCodec()) for r in schema.definitions
        }

    def add_to(self, tool: Lowering) -> list[UnionCodec]:
        """Add to a tool's lowering the definitions that it uses. Return their ambiguous unions."""
        refs = [ref for ref in tool.used_refs if tool.is_shared(ref)]
        seen, ambiguous = set(refs), []
        for ref in refs:  # grows during the loop
            definition = self._definitions[ref]
            if definition.failure:
                raise definition.failure
            tool.sent.definitions[ref] = definition.sent
            tool.diagnostics += definition.diagnostics
            tool.obstacles += definition.obstacles
            tool.copied_size += definition.copied_size
            ambiguous += definition.ambiguous
            for used in definition.uses:
                if used not in seen:
                    seen.add(used)
                    refs.append(used)
        return ambiguous

    @cached_property
    def _definitions(self) -> dict[str, _LoweredDefinition]:
        """Every shared definition, lowered. With reshape, ambiguous unions become JSON text."""
        lowering = self.lowering
        json_text_paths: set[KeyPath] = set()
        lowering.json_text_paths = json_text_paths
        while True:
            lowering.sent = SentSchemas()
            lowering.sent.definitions[ROOT_REF] = {}
            unions: dict[str, list[UnionCodec]] = {}
            definitions = {}
            for ref in lowering.kept_definitions:
                definitions[ref] = self._lower(ref)
                unions[ref] = [] if lowering.obstacles else lowering.union_codecs
            for ref, definition in definitions.items():
                definition.ambiguous.extend(u for u in unions[ref] if not u.check_decodable())
            paths = {union.node.path for d in definitions.values() for union in d.ambiguous}
            if not lowering.reshape or paths <= json_text_paths:
                return definitions
            json_text_paths |= paths

    def _lower(self, ref: str) -> _LoweredDefinition:
        lowering, failure = self.lowering, None
        lowering.start_definition()
        try:
            _lower_definition(lowering, ref)
        except (SlowPattern, RecursionError) as error:  # only the tools that use it are refused
            failure = error
        return _LoweredDefinition(
            lowering.sent.definitions.setdefault(ref, {}),
            list(lowering.used_refs),
            lowering.diagnostics,
            lowering.obstacles,
            lowering.copied_size,
            failure,
            ambiguous=[],
        )
