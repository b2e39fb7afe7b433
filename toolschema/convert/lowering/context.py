"""The state of one lowering: one schema, for one form of one target."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import NamedTuple

from toolschema.convert.codecs.union import UnionCodec
from toolschema.convert.codecs.values import IDENTITY, Codec, DelegatingCodec
from toolschema.convert.codecs.wire import WireSchemas
from toolschema.diagnostics import Diagnostic, Effect
from toolschema.rule_names import RuleName
from toolschema.schema.loops import required_loops
from toolschema.schema.model import Schema
from toolschema.schema.node import ROOT_REF, Keywords, Node
from toolschema.targets.constructs import Construct
from toolschema.targets.target import Target
from toolschema.values import KeyPath

# Copying may add this many nodes to a schema, and go on to this depth.
_BUDGET = 5_000
_DEEPEST = 64
# Once that is spent, later references can still be inlined if they are small.
_ALLOWANCE = 200


class Lowered(NamedTuple):
    """`wire` is JSON Schema, whatever the target's dialect. It may share parts of the source."""

    wire: Keywords
    codec: Codec = IDENTITY


UNSATISFIABLE = Lowered({"not": {}})


class _OverBudget(Exception):
    pass


class Lowering:
    def __init__(
        self,
        schema: Schema,
        target: Target,
        reshape: bool,
        lower: Callable[["Lowering", Node], Lowered],
        as_text: Collection[KeyPath] = (),
    ) -> None:
        self.schema = schema
        self.target = target
        self.vendor = target.vendor
        self.reshape = reshape
        self.as_text = as_text  # the unions that an earlier try found to be ambiguous
        # A tight form needs every value typed and every key named. Others take most schemas.
        self.is_restricted = not target.unsupported.isdisjoint(
            (Construct.UNTYPED_VALUE, Construct.FREE_FORM_OBJECT)
        )
        self.diagnostics: list[Diagnostic] = []
        self.obstacles: list[Diagnostic] = []
        self.choices: list[UnionCodec] = []
        self.wire = WireSchemas()
        self.kept: dict[
            str, tuple[str, DelegatingCodec]
        ] = {}  # by source `$ref`: the sent one, its codec
        self.inlining: frozenset[str] = frozenset({ROOT_REF})
        self.loosened: set[str] | None = None  # worked out by the first that asks
        self.depth = 0
        self._lower = lower
        self._met: dict[int, Node] = {}
        self._is_expanding = False
        self._spent = 0

    def lower(self, node: Node) -> Lowered:
        if self._is_expanding:
            self._spent += _size(node)
            if self._spent > self._budget or self.depth > _DEEPEST:
                raise _OverBudget
        self.depth += 1
        lowered = self._lower(self, node)
        self.depth -= 1
        return lowered

    def is_copy(self, node: Node) -> bool:
        """Whether `node` has been lowered before, and no budget is counting the copy yet."""
        if self._is_expanding:
            return False
        is_known = id(node) in self._met
        self._met[id(node)] = node
        return is_known

    def expand(self, refs: Collection[str], lower: Callable[[], Lowered]) -> Lowered | None:
        """Lower something that copies parts of the schema. None if that grows past the budget."""
        inlining, was_expanding, depth = self.inlining, self._is_expanding, self.depth
        marks = [(found, len(found)) for found in (self.diagnostics, self.obstacles, self.choices)]
        self.inlining, self._is_expanding = inlining.union(refs), True
        try:
            return lower()
        except _OverBudget:
            if was_expanding:
                raise
            for found, length in marks:
                del found[length:]
            self._spent, self.depth = min(self._spent, self._budget - _ALLOWANCE), depth
            return None
        finally:
            self.inlining, self._is_expanding = inlining, was_expanding

    def note(self, effect: Effect, rule: RuleName, path: KeyPath, message: str) -> None:
        self.diagnostics.append(
            Diagnostic(path, message, severity="note", rule=rule, effect=effect)
        )

    @cached_property
    def looping(self) -> frozenset[int]:
        """The ids of the `$ref` nodes on a loop that the target refuses."""
        is_refused = (
            self.schema.definitions and Construct.REQUIRED_RECURSION in self.target.unsupported
        )
        return frozenset(map(id, required_loops(self.schema) if is_refused else ()))

    @cached_property
    def _budget(self) -> int:
        return _BUDGET + sum(map(_size, self.schema.nodes))


def _size(node: Node) -> int:
    return 1 + len(node.get("enum", ())) // 4 + len(node.get("description", "")) // 100
