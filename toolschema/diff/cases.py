"""Splitting a schema into its enum values and its cases, so that spelling does not matter."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from toolschema.errors import Error
from toolschema.schema.keywords import CONDITIONS, CONSTRAINTS, TYPES
from toolschema.schema.kinds import are_exclusive, enum_values, is_closed, kinds
from toolschema.schema.merge import flatten
from toolschema.schema.model import Schema
from toolschema.schema.node import Keywords, Node, is_never, parts, walk
from toolschema.values import Json, hash_key, json_type

MOST_ALTERNATIVES = 5_000
_ALL_VALUES: dict[str, list[Json]] = {"boolean": [True, False], "null": [None]}

# By kind, the branches of a `oneOf` that one value might fit together.
_Overlaps: TypeAlias = tuple[dict[str, Node], ...]


class TooComplex(Error):
    """A comparison that would take too long."""


@dataclass(eq=False)
class Case:
    """One alternative for one kind of value, with no `$ref`, union or `enum` of its own."""

    kind: str
    written: Node
    node: Node  # the same, but closed if only its declared keys are used

    @property
    def constraints(self) -> Keywords:
        return {keyword: v for keyword, v in self.written.items() if keyword in CONSTRAINTS}


@dataclass(eq=False)
class Allowed:
    """A value fits the schema if it is one of `values`, or fits one of `cases`."""

    node: Node
    values: dict[object, Json] = field(default_factory=dict)  # by identity
    cases: list[Case] = field(default_factory=list)
    samples: dict[int, list[Json]] = field(default_factory=dict)  # by depth, once asked for

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset([*map(json_type, self.values.values()), *(c.kind for c in self.cases)])

    def of_kind(self, kind: str) -> list[Case]:
        return [case for case in self.cases if case.kind == kind]


class Side:
    """One version of a schema.

    With `closes`, an object that declares properties and is silent on others has no others.
    """

    def __init__(self, schema: Schema, closes: bool) -> None:
        self.definitions = schema.definitions
        self.fits = schema.validator.fits
        self._closes = closes
        self._keys: dict[int, tuple[Node, object]] = {}  # the node keeps its id in use
        self._by_required_key: dict[int, tuple[Node, dict[str | None, list[int]]]] = {}
        self._known: dict[object, Allowed] = {}

    def key(self, node: Node) -> object:
        """Give a key that is equal for all nodes that merely lead to the same written ones."""
        if id(node) not in self._keys:
            pieces = parts(node, self.definitions, ("allOf",))
            key = frozenset(id(piece) for piece in pieces if piece.keys() - {"$ref", "allOf"})
            self._keys[id(node)] = node, None if any(map(is_never, pieces)) else key
        return self._keys[id(node)][1]

    def allowed(self, node: Node, is_call: bool = False) -> Allowed:
        """Split `node` into the values and cases that it allows."""
        key = self.key(node), is_call
        if key not in self._known:
            self._known[key] = self._allowed(node, is_call)
        return self._known[key]

    def accepts(self, allowed: Allowed, value: Json) -> bool:
        return hash_key(value) in allowed.values or any(
            self.fits(case.node, value) for case in allowed.of_kind(json_type(value))
        )

    def _allowed(self, node: Node, is_call: bool) -> Allowed:
        allowed = Allowed(flatten(node, self.definitions))
        for flat, overlaps in self._alternatives(node):
            possible = kinds(flat, self.definitions) & ({"object"} if is_call else set(TYPES))
            bare, listed = flat.without("enum", "const"), enum_values(flat)
            by_kind = {
                kind: _with(bare, [rivals[kind] for rivals in overlaps if kind in rivals])
                for kind in TYPES
                if kind in possible
            }
            if listed is None:
                listed = [value for kind in by_kind for value in _ALL_VALUES.get(kind, ())]
                allowed.cases += [
                    self._object_case(bare, overlaps, is_call)
                    if kind == "object"
                    else Case(kind, case, case)
                    for kind, case in by_kind.items()
                    if kind not in _ALL_VALUES
                ]
            for value in listed:
                if json_type(value) in by_kind and self.fits(by_kind[json_type(value)], value):
                    allowed.values[hash_key(value)] = value
        return allowed

    def _alternatives(self, node: Node) -> Iterator[tuple[Node, _Overlaps]]:
        pending: list[tuple[Node, _Overlaps]] = [(node, ())]
        for _ in range(MOST_ALTERNATIVES):
            node, overlaps = pending.pop()
            flat = flatten(node, self.definitions)
            if keyword := next((k for k in ("anyOf", "oneOf") if k in flat), None):
                rest = flat.without(keyword)
                if keyword == "oneOf":
                    overlaps += (self._overlaps(flat),)
                pending += [(_chosen(rest, branch), overlaps) for branch in flat[keyword][::-1]]
            else:
                yield flat, overlaps
            if not pending:
                return
        raise TooComplex(f"its unions make more than {MOST_ALTERNATIVES:,} alternatives")

    def _overlaps(self, flat: Node) -> dict[str, Node]:
        found, rest = {}, flat.without("oneOf")
        possible = [(branch, kinds(branch, self.definitions)) for branch in flat["oneOf"]]
        for kind in TYPES:
            rivals = [branch for branch, its_kinds in possible if kind in its_kinds]
            in_context = [{"type": kind, "allOf": [rest, branch]} for branch in rivals]
            if len(rivals) > 1 and not are_exclusive(in_context, self.definitions):
                found[kind] = flat.derive({"oneOf": rivals})
        return found

    def _object_case(self, bare: Node, overlaps: _Overlaps, is_call: bool) -> Case:
        """Build an object's case. If closed, only branches that need no other key rival it."""
        unions = [rivals["object"] for rivals in overlaps if "object" in rivals]
        used = self._as_used(bare, is_call)
        if is_closed(used):
            narrowed = (self._rivals_within(union, used.get("properties", ())) for union in unions)
            unions = [union for union in narrowed if len(union["oneOf"]) > 1]
        return Case("object", _with(bare, unions), _with(used, unions))

    def _rivals_within(self, union: Node, keys: Collection[str]) -> Node:
        if id(union) not in self._by_required_key:
            index: dict[str | None, list[int]] = {}
            lists = [flatten(b, self.definitions).get("required", ()) for b in union["oneOf"]]
            counts = Counter(key for required in lists for key in required)
            for position, required in enumerate(lists):
                rarest = min(required, key=counts.__getitem__, default=None)
                index.setdefault(rarest, []).append(position)
            self._by_required_key[id(union)] = union, index
        index = self._by_required_key[id(union)][1]
        positions = sorted(position for key in (None, *keys) for position in index.get(key, ()))
        return union.derive({"oneOf": [union["oneOf"][position] for position in positions]})

    def _as_used(self, case: Node, is_call: bool) -> Node:
        is_silent = case.keys().isdisjoint(("additionalProperties", "unevaluatedProperties"))
        declares = case.get("properties") or (is_call and "patternProperties" not in case)
        if not (is_silent and declares):
            return case
        members = dict(case.get("properties", {}))
        for name in self._mentioned(case):
            members.setdefault(name, case.derive({}))
        return case.derive(
            {**case, "properties": members, "additionalProperties": not self._closes}
        )

    def _mentioned(self, case: Node) -> Iterator[str]:
        """Yield the keys that an object names, if only in a condition."""
        tests = [part.without("oneOf") for part in conjuncts(case)]
        for part in walk(tests, self.definitions, ("allOf", "anyOf", "oneOf", *CONDITIONS)):
            for keyword in ("properties", "required", "dependentSchemas", "dependentRequired"):
                yield from part.get(keyword, ())
            for names in part.get("dependentRequired", {}).values():
                yield from names


def conjuncts(case: Node) -> list[Node]:
    """List the case itself, and the `allOf` parts that could not be merged into it."""
    return [case.without("allOf"), *case["allOf"]] if "allOf" in case else [case]


def _with(node: Node, more: list[Node]) -> Node:
    return node.derive({**node, "allOf": [*node.get("allOf", ()), *more]}) if more else node


def _chosen(rest: Node, branch: Node) -> Node:
    """Narrow a union to one branch, keeping that branch's position in the file."""
    chosen = branch.derive(_with(rest, [branch]))
    chosen.origins = {keyword: rest.path_of(keyword) for keyword in rest}
    return chosen
