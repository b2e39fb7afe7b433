"""The state of one lowering: one schema, for one form of one target."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from toolschema.convert.codecs import SAME, Codec, Inner
from toolschema.findings.problem import Effect, Problem
from toolschema.schema.loops import required_loops
from toolschema.schema.model import Schema
from toolschema.schema.node import ROOT_REF, Keywords, Node
from toolschema.schema.validate import Validator
from toolschema.targets.profile import Profile
from toolschema.values import KeyPath

if TYPE_CHECKING:
    from toolschema.convert.choice import Choice

# Copying may add this many nodes to a schema, and go on to this depth.
_BUDGET = 5_000
_DEEPEST = 64
# Once that is spent, later references can still be inlined if they are small.
_ALLOWANCE = 200


class Lowered(NamedTuple):
    """`wire` is JSON Schema, whatever the target's dialect. It may share parts of the source."""

    wire: Keywords
    codec: Codec = SAME


NOTHING = Lowered({"not": {}})


class _OverBudget(Exception):
    pass


class Lowering:
    def __init__(
        self,
        schema: Schema,
        profile: Profile,
        reshape: bool,
        lower: Callable[["Lowering", Node], Lowered],
        as_text: Collection[KeyPath] = (),
    ) -> None:
        self.schema = schema
        self.profile = profile
        self.reshape = reshape
        self.as_text = as_text  # the unions that an earlier try found to be ambiguous
        # A tight form needs every value typed and every key named. Others take most schemas.
        self.is_tight = not profile.lacks.isdisjoint(("untyped-value", "free-form-object"))
        self.problems: list[Problem] = []
        self.obstacles: list[Problem] = []
        self.choices: list[Choice] = []
        self.definitions: dict[str, Keywords] = {}
        self.kept: dict[str, tuple[str, Inner]] = {}  # by source `$ref`: the sent one, its codec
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
        marks = [(found, len(found)) for found in (self.problems, self.obstacles, self.choices)]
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

    def note(self, effect: Effect, rule: str, path: KeyPath, message: str) -> None:
        self.problems.append(Problem(path, message, severity="note", rule=rule, effect=effect))

    @cached_property
    def looping(self) -> frozenset[int]:
        """The ids of the `$ref` nodes on a loop that the target refuses."""
        is_refused = self.schema.definitions and "required-recursion" in self.profile.lacks
        return frozenset(map(id, required_loops(self.schema) if is_refused else ()))

    @cached_property
    def wire_validator(self) -> Validator:
        """For use once the lowering is complete."""
        return Validator(self.definitions[ROOT_REF], self.definitions)

    @cached_property
    def _budget(self) -> int:
        return _BUDGET + sum(map(_size, self.schema.nodes))


def _size(node: Node) -> int:
    return 1 + len(node.get("enum", ())) // 4 + len(node.get("description", "")) // 100
