"""Sample values of a case. One that the other version refuses proves a change breaking."""

import math
from collections.abc import Iterator
from itertools import islice

from toolschema.diff.bounds import span
from toolschema.diff.cases import Case, Side
from toolschema.schema.formats import FORMATS
from toolschema.schema.merge import item_of, member_of
from toolschema.schema.node import Node
from toolschema.values import Json, json_type

_DEEPEST = 2
_MAX_SAMPLES = 300
_MAX_PER_MEMBER = 8
_MAX_LENGTH = 100
_TEXTS = ("a", "A", "0", "", "a-b", "a_b", "a.b", "a b", "a/b", "é", "!", "a" * 70, "0" * 70)


def samples(case: Case, side: Side, depth: int = 0) -> Iterator[Json]:
    """Yield a few values that fit `case`."""
    given = [*case.node.get("examples", ()), case.node.get("default")]
    guesses = given if case.kind not in ("array", "object") else []
    guesses += islice(_guesses(case, side, depth), _MAX_PER_MEMBER * 2 if depth else _MAX_SAMPLES)
    return (v for v in guesses if json_type(v) == case.kind and side.fits(case.node, v))


def _guesses(case: Case, side: Side, depth: int) -> Iterator[Json]:
    least, most = span(case)
    if case.kind in ("integer", "number"):
        step = case.node.get("multipleOf", 1 if case.kind == "integer" else 0.125)
        starts = [end for end in (least, most) if abs(end / step) < 1e15] or [0]
        yield from ((math.floor(s / step) + n) * step for s in starts for n in (0, 1, -1, 2, -2, 3))
    elif least > _MAX_LENGTH:
        return
    elif case.kind == "string":
        if known := FORMATS.get(case.node.get("format", "")):
            yield known.example
        yield from (text.ljust(int(least), text[-1:] or " ") for text in _TEXTS)
    elif case.kind == "array":
        for length in range(int(least), int(least) + 3):
            items = [_of(item_of(case.node, index), side, depth) for index in range(length)]
            if all(items):
                yield [choices[index % len(choices)] for index, choices in enumerate(items)]
                for turn in range(_MAX_PER_MEMBER):
                    yield [choices[turn % len(choices)] for choices in items]
    else:
        yield from _objects(case.node, side, depth)


def _objects(node: Node, side: Side, depth: int) -> Iterator[Json]:
    """Yield the smallest object and the fullest, and each with one member changed."""
    required = node.get("required", [])
    optional = [] if depth else [*node.get("properties", ()), "a", "A b!"]
    members = {name: _of(member_of(node, name), side, depth) for name in [*required, *optional]}
    fullest = {name: choices[0] for name, choices in members.items() if choices}
    smallest = {name: fullest[name] for name in required if name in fullest}
    yield smallest
    for name, choices in members.items():
        yield from ({**smallest, name: choice} for choice in choices)
    yield fullest
    yield from ({k: v for k, v in fullest.items() if k != name} for name in optional)


def _of(node: Node, side: Side, depth: int) -> list[Json]:
    allowed = side.allowed(node)
    if depth not in allowed.samples:
        found = list(islice(allowed.values.values(), _MAX_SAMPLES))
        for case in allowed.cases[:_MAX_PER_MEMBER]:
            if depth < _DEEPEST or case.kind not in ("array", "object"):
                found += islice(samples(case, side, depth + 1), _MAX_PER_MEMBER)
        allowed.samples[depth] = found
    return allowed.samples[depth]
