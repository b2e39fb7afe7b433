"""All differences between two versions of a schema.

Each pair of schemas is looked at once and yields differences and links to pairs further down.
That makes a graph, so recursion ends and shared definitions are never expanded.
"""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice

from toolschema.diff.alternatives import alternative_differences
from toolschema.diff.annotations import annotation_differences
from toolschema.diff.bounds import bound_differences
from toolschema.diff.cases import Case, Side, TooComplex, conjuncts
from toolschema.diff.change import KINDS, Kind
from toolschema.diff.conditions import condition_differences
from toolschema.diff.members import item_differences, member_differences
from toolschema.diff.pair import Claim, Difference, Found, Link, Pair, Place, View
from toolschema.schema.model import Schema
from toolschema.schema.node import Node, is_any
from toolschema.schema.patterns import SlowPattern
from toolschema.values import compact, hash_key

MOST_STEPS = 200_000
_DEEPEST_TRIAL = 20
_STEPS_FOR_A_RIVAL = 2  # each case of an overlapping `oneOf` is set against every branch
_COMPENSATES = {"unknown": "may make up", "behavioural": "makes up"}
_At = tuple[str, Difference]


class SchemaComparer:
    """Compares the schemas of two versions of a tool set, and shared definitions only once."""

    def __init__(self) -> None:
        self._texts: dict[int, tuple[Node, str]] = {}  # the node keeps its id in use
        self._graphs: dict[tuple[Schema, Schema, bool], _Graph] = {}

    def differences(self, old: Schema, new: Schema, is_call: bool) -> list[Difference]:
        """List what differs, each with its whole path as `subpath`.

        An old call must fit the new schema. For results it is the other way round.
        """
        if self._as_text(old) == self._as_text(new):
            return []
        key = _holder_of_definitions(old), _holder_of_definitions(new), is_call
        graph = self._graphs.pop(key, None) or _Graph(*key)
        try:
            differences = graph.differences(old.root, new.root)
        except (TooComplex, SlowPattern) as error:  # the graph is then half built
            return [Difference("unknown", f"changed, but {error}", Place(new.root.path))]
        if key[:2] == (old.shared, new.shared):
            self._graphs[key] = graph
        return differences

    def _as_text(self, schema: Schema) -> tuple[str, dict[str, str]]:
        texts = {}
        for ref, node in schema.definitions.items():
            if id(node) not in self._texts:
                self._texts[id(node)] = node, compact(node)
            texts[ref] = self._texts[id(node)][1]
        return compact(schema.root), texts


def _holder_of_definitions(schema: Schema) -> Schema:
    return schema.shared if schema.shared and not schema.local_definitions else schema


class _Graph:
    """The pairs of schemas that have been compared, with what each yielded."""

    def __init__(self, old: Schema, new: Schema, is_call: bool) -> None:
        # Whoever reads a result passes over keys that the old version did not speak of.
        closed = Side(old, closes=is_call), Side(new, closes=True)
        self._view = View(*closed, old_is_writer=is_call, is_literal=False)
        sides = Side(old, closes=False), Side(new, closes=False)
        self._literal = {way: View(*sides, way, is_literal=True) for way in (True, False)}
        self._found: dict[object, tuple[Pair, list[Found]]] = {}  # the pair keeps its ids in use
        self._proved: set[object] = set()
        self._guessed: set[object] = set()
        self._trials = 0
        self._steps = 0

    def differences(self, old: Node, new: Node) -> list[Difference]:
        """Compare two roots breadth first, to report what is shared at its shortest path."""
        root = Pair(old, new, self._view, is_call=self._view.old_is_writer)
        self._steps = 0
        found = []
        pending, seen = deque([Link(root)]), set()
        while pending:
            pair, path, at_worst = pending.popleft()
            if (key := (_key(pair), at_worst)) in seen:
                continue
            seen.add(key)
            for item in self._compared(pair):
                if isinstance(item, Link):
                    milder = max(at_worst, item.at_worst, key=KINDS.index)
                    pending.append(Link(item.pair, path + item.step, milder))
                elif difference := self._settled(item, at_worst):
                    found.append((path, difference))
        # Several cases can share one keyword, and several paths one definition.
        found = _deduplicated(_deduplicated(found, lambda path, _: path), lambda _, d: d.place)
        return [
            difference._replace(subpath=path + difference.subpath) for path, difference in found
        ]

    def seems_harmless(self, pair: Pair) -> bool:
        """Guess whether a pair is compatible. It is no proof: open pairs are trusted."""
        if self._trials >= _DEEPEST_TRIAL:
            return True
        self._trials += 1
        verdict = self._is_harmless(pair, self._guessed)
        self._trials -= 1
        return verdict

    def spend(self, steps: int) -> None:
        """Count steps, and raise `TooComplex` past the limit."""
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise TooComplex(f"comparing it takes more than {MOST_STEPS:,} steps")

    def _settled(self, difference: Difference, at_worst: Kind) -> Difference | None:
        proofs = map(self._as_pair, difference.proofs)
        if difference.proofs and all(self._is_harmless(pair, self._proved) for pair in proofs):
            return difference.if_proved and self._settled(difference.if_proved, at_worst)
        if KINDS.index(difference.kind) < KINDS.index(at_worst):
            message = f"{difference.message}; another alternative {_COMPENSATES[at_worst]} for it"
            return difference._replace(kind=at_worst, message=message)
        return difference

    def _is_harmless(self, start: Pair, harmless: set[object]) -> bool:
        pending, seen = deque([start]), set()
        while pending:
            pair = pending.popleft()
            if (key := _key(pair)) in seen or key in harmless:
                continue
            seen.add(key)
            for item in self._compared(pair):
                if isinstance(item, Link):
                    if item.at_worst != "behavioural":
                        pending.append(item.pair)
                elif item.is_harmful and not item.proofs:
                    return False
                elif item.is_harmful:
                    pending += map(self._as_pair, item.proofs)
        harmless |= seen
        return True

    def _as_pair(self, proof: Pair | Claim) -> Pair:
        if isinstance(proof, Pair):
            return proof
        return Pair(proof.old, proof.new, self._literal[proof.old_is_writer])

    def _compared(self, pair: Pair) -> list[Found]:
        self.spend(1)
        if (key := _key(pair)) not in self._found:
            self._found[key] = pair, []
            self._found[key] = pair, list(self._compare(*pair))
        return self._found[key][1]

    def _compare(
        self, old: Node | Case, new: Node | Case, view: View, is_call: bool
    ) -> Iterator[Found]:
        if isinstance(old, Node) and isinstance(new, Node):
            yield from annotation_differences(old, new, view)
            before, after = view.old.allowed(old, is_call), view.new.allowed(new, is_call)
            found = alternative_differences(before, after, view, self)
            # Beside a schema that takes any value, the change of type says it all.
            type_says_all = before.kinds != after.kinds and (
                is_any(before.node) or is_any(after.node)
            )
            yield from islice(found, 1 if type_says_all else None)
        elif isinstance(old, Case) and isinstance(new, Case):
            rivals = (
                part.get("oneOf", ()) for case in (old, new) for part in conjuncts(case.written)
            )
            self.spend(_STEPS_FOR_A_RIVAL * sum(map(len, rivals)))
            if old.kind == "object":
                yield from member_differences(old, new, view)
            elif old.kind == "array":
                yield from item_differences(old, new, view)
            yield from bound_differences(old, new, view)
            yield from condition_differences(old, new, view)


def _key(pair: Pair) -> object:
    old, new, view, is_call = pair
    if isinstance(old, Node) and isinstance(new, Node):
        return view.old.key(old), view.new.key(new), view, is_call
    return pair


def _deduplicated(found: list[_At], where: Callable[[str, Difference], object]) -> list[_At]:
    """Deduplicate differences that say the same in one place, keeping the gravest."""
    kept: dict[object, _At] = {}
    for path, new in found:
        cause = new.message.partition(": ")[0].partition("; ")[0]
        key = where(path, new), new.subpath, cause, hash_key(new.old), hash_key(new.new)
        if key not in kept or KINDS.index(new.kind) < KINDS.index(kept[key][1].kind):
            kept[key] = path, new
    return list(kept.values())
