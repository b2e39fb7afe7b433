"""Judging one attempt: do the model's calls and the case's expectations pair off?"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from toolschema.evaluate.cases import Expectation
from toolschema.evaluate.matching import mismatch
from toolschema.spec.model import Tool
from toolschema.values import Json
from toolschema.wording import join_code

# The name that was expected and the name that was called. None stands for no call.
NamePair: TypeAlias = tuple[str | None, str | None]


class ModelCall(NamedTuple):
    """A call that the model made, under the tool's name in the spec."""

    name: str
    arguments: Json  # decoded if the call is valid, otherwise the text that came
    error: str = ""  # why it did not decode


def find_faults(
    expect: Sequence[Expectation], calls: Sequence[ModelCall], tools: Mapping[str, Tool]
) -> list[str]:
    """Say why an attempt fails. The list is empty if it passes."""

    def difference(expected: Expectation, call: ModelCall) -> str | None:
        return mismatch(expected.arguments, call.arguments, tools[call.name].parameters)

    candidates = [
        [
            index
            for index, call in enumerate(calls)
            if call.name == expected.name and not call.error and not difference(expected, call)
        ]
        for expected in expect
    ]
    pairs = _maximum_matching(candidates)
    spare = [call for index, call in enumerate(calls) if index not in pairs]
    faults = [call.error for call in spare if call.error]
    for index, expected in enumerate(expect):
        if index in pairs.values():
            continue
        namesake = next((call for call in spare if call.name == expected.name), None)
        if namesake is None:
            again = " often enough" if any(call.name == expected.name for call in calls) else ""
            faults.append(f"`{expected.name}` was not called{again}")
            continue
        spare.remove(namesake)
        if not namesake.error:
            faults.append(f"in `{expected.name}`, {difference(expected, namesake)}")
    if extra := dict.fromkeys(call.name for call in spare if not call.error):
        faults.append(f"the case does not expect the call to {join_code(extra, 'or')}")
    return list(dict.fromkeys(faults))


def pair_names(expect: Sequence[Expectation], calls: Sequence[ModelCall]) -> list[NamePair]:
    """Pair expected names with called ones: equal names first, then the rest in order.

    An attempt that rightly makes no call gives `(None, None)`.
    """
    expected = Counter(expectation.name for expectation in expect)
    called = Counter(call.name for call in calls)
    pairs: list[NamePair] = [(name, name) for name in (expected & called).elements()]
    pairs += zip_longest((expected - called).elements(), (called - expected).elements())
    return pairs or [(None, None)]


def _maximum_matching(candidates: list[list[int]]) -> dict[int, int]:
    """Pair as many expectations as possible with one of their candidate calls (Kuhn's algorithm).

    Taking the first call that fits would let a loose expectation use up the only call that fits a
    precise one. The result maps the index of a call to that of its expectation.
    """
    pairs: dict[int, int] = {}

    def assign(expectation: int, visited: set[int]) -> bool:
        for call in sorted(candidates[expectation], key=lambda call: call in pairs):
            if call not in visited:
                visited.add(call)
                if call not in pairs or assign(pairs[call], visited):
                    pairs[call] = expectation
                    return True
        return False

    for expectation in range(len(candidates)):
        assign(expectation, set())
    return pairs
