"""The state of one lowering: one schema, for one form of one target."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import NamedTuple

from toolschema.convert.codecs.union import UnionCodec
from toolschema.convert.codecs.values import IDENTITY, Codec, DelegatingCodec
from toolschema.convert.codecs.wire import WireSchemas
from toolschema.convert.lowering.support import is_restricted, plain_keywords
from toolschema.diagnostics import Diagnostic, Effect
from toolschema.rule_names import RuleName
from toolschema.schema.loops import required_loops
from toolschema.schema.model import Schema
from toolschema.schema.node import ROOT_REF, Keywords, Node, children, walk
from toolschema.targets.constructs import Construct
from toolschema.targets.target import Target
from toolschema.values import KeyPath

# Copying may add this many nodes to a schema, and go on to this depth.
_BUDGET = 5_000
_DEEPEST = 64
# Once that is spent, later references can still be inlined if they are small.
_ALLOWANCE = 200
_ALWAYS_LOWERED = ("properties", "items", "anyOf")


class Lowered(NamedTuple):
    """`wire` is JSON Schema, whatever the target's dialect. It may share parts of the source."""

    wire: Keywords
    codec: Codec = IDENTITY


UNSATISFIABLE = Lowered({"not": {}})


class KeptDefinition(NamedTuple):
    """A definition that stays one: the `$ref` that is sent, and the codec once it is lowered."""

    ref: str
    codec: DelegatingCodec


class _Outline(NamedTuple):
    """A definition's size, and the references in it with their depths."""

    size: int
    refs: list[tuple[str, int]]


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
        shared: "Lowering | None" = None,
    ) -> None:
        self.schema = schema
        self.target = target
        self.vendor = target.vendor
        self.reshape = reshape
        self.as_text = as_text  # the unions that an earlier try found to be ambiguous
        self.shared = shared  # of the file's shared definitions, if `schema` reaches any
        self.is_restricted = is_restricted(target)
        self.diagnostics: list[Diagnostic] = []
        self.obstacles: list[Diagnostic] = []
        self.choices: list[UnionCodec] = []
        self.wire = WireSchemas()
        self.kept: dict[str, KeptDefinition] = {}  # by `$ref` in the source
        self.used: dict[str, None] = {}  # the kept references that have been met, in order
        self.inlining: frozenset[str] = frozenset({ROOT_REF})
        self.loosened: set[str] | None = None  # worked out by the first that asks
        self.depth = 0
        self._lower = lower
        self._plain = plain_keywords(target)
        self._met: dict[int, Node] = {}
        self._outlines: dict[str, _Outline] = {}
        self.is_expanding = False
        self.spent = 0  # nodes copied

    def lower(self, node: Node) -> Lowered:
        if self.is_expanding:
            self.spent += _size(node)
            if self.spent > self.budget or self.depth > _DEEPEST:
                raise _OverBudget
        if self.is_plain(node):
            return Lowered(node)
        self.depth += 1
        lowered = self._lower(self, node)
        self.depth -= 1
        return lowered

    def is_plain(self, node: Node) -> bool:
        """Whether `node` is a scalar that is sent just as it is. Most nodes are."""
        name = node.get("type")
        return type(name) is str and name in self._plain and self._plain[name].issuperset(node)

    def is_copy(self, node: Node) -> bool:
        """Whether `node` has been lowered before, and no budget is counting the copy yet."""
        if self.is_expanding:
            return False
        is_known = id(node) in self._met
        self._met[id(node)] = node
        return is_known

    def expand(self, refs: Collection[str], lower: Callable[[], Lowered]) -> Lowered | None:
        """Lower something that copies parts of the schema. None if that grows past the budget."""
        inlining, was_expanding, depth = self.inlining, self.is_expanding, self.depth
        marks = [(found, len(found)) for found in (self.diagnostics, self.obstacles, self.choices)]
        self.inlining, self.is_expanding = inlining.union(refs), True
        try:
            return lower()
        except _OverBudget:
            if was_expanding:
                raise
            for found, length in marks:
                del found[length:]
            self.spent, self.depth = min(self.spent, self.budget - _ALLOWANCE), depth
            return None
        finally:
            self.inlining, self.is_expanding = inlining, was_expanding

    def note(self, effect: Effect, rule: RuleName, path: KeyPath, message: str) -> None:
        self.diagnostics.append(Diagnostic(path, message, "", None, rule, "note", effect))

    def start_definition(self) -> None:
        """Forget what the last shared definition reported and spent, so each stands alone."""
        self.diagnostics, self.obstacles, self.choices = [], [], []
        self.used, self._met, self.inlining = {}, {}, frozenset()
        self.spent, self.depth, self.is_expanding = 0, 0, False

    def is_shared(self, ref: str) -> bool:
        return self.shared is not None and ref not in self.schema.local_definitions

    def is_too_large_to_inline(self, ref: str) -> bool:
        """Whether writing `ref` out is far past the limits. Finding out by trying is slow."""
        if self.is_expanding:
            return False
        size = 0
        pending: list[tuple[str, int, tuple[str, ...]]] = [(ref, self.depth, ())]
        while pending:
            ref, depth, trail = pending.pop()
            own_size, inner_refs = self._outline(ref)
            size += own_size
            if depth > 2 * _DEEPEST or size > 2 * self.budget:
                return True
            trail = (*trail, ref)
            pending += [
                (inner, depth + inner_depth, trail)
                for inner, inner_depth in inner_refs
                if inner not in trail and inner not in self.inlining
            ]
        return False

    def _outline(self, ref: str) -> _Outline:
        if self.shared and self.is_shared(ref):
            return self.shared._outline(ref)
        if ref not in self._outlines:
            size, inner_refs = 0, []
            pending = [(self.schema.definitions[ref], 0)]
            while pending:
                node, depth = pending.pop()
                size += _size(node)
                if "$ref" in node:
                    inner_refs.append((node["$ref"], depth))
                pending += [(child, depth + 1) for child in children(node, _ALWAYS_LOWERED)]
            self._outlines[ref] = _Outline(size, inner_refs)
        return self._outlines[ref]

    @cached_property
    def looping(self) -> frozenset[int]:
        """The ids of the `$ref` nodes on a loop that the target refuses."""
        schema = self.schema
        if not schema.definitions or Construct.REQUIRED_RECURSION not in self.target.unsupported:
            return frozenset()
        shared = self.shared.looping if self.shared else frozenset()
        local = schema.recursive.intersection(schema.local_definitions)
        return shared.union(map(id, required_loops(schema, local))) if local else shared

    @cached_property
    def budget(self) -> int:
        """How many nodes copying may add."""
        schema = self.schema
        if self.shared is None:
            return _BUDGET + sum(map(_size, schema.own_nodes))
        # By definition, since their sizes are known.
        shared = (self._outline(ref).size for ref in schema.definitions)
        return _BUDGET + sum(map(_size, walk([schema.root]))) + sum(shared)


def _size(node: Node) -> int:
    return 1 + len(node.get("enum", ())) // 4 + len(node.get("description", "")) // 100
