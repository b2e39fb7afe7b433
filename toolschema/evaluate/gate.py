"""Telling a real regression from noise, with two one-sided exact tests.

The first tests the total over all cases, and finds a small drop everywhere. The second runs each
case that dropped afresh, and finds one broken case. It needs new attempts, because those that
singled a case out are biased against it. Each has a false alarm rate of at most `ALPHA`.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from math import comb
from typing import NamedTuple

ALPHA = 0.025
REPEATS = 3  # of each case on each side, by default
RETRIALS = 10  # of each case that dropped, on each side
_FEWEST_RETRIALS = 8  # with fewer answers, even a broken case may not show as one


class Tally(NamedTuple):
    """One case's passes and answered attempts, with the old tools and with the new."""

    old_passed: int
    old_total: int
    new_passed: int
    new_total: int

    @property
    def dropped(self) -> bool:
        return self.new_passed * self.old_total < self.old_passed * self.new_total

    @property
    def is_judged(self) -> bool:
        return self.old_total > 0 and self.new_total > 0


@dataclass(frozen=True)
class Verdict:
    """What the gate found. Both mappings are by case id."""

    tallies: Mapping[str, Tally]
    retrials: Mapping[str, Tally]
    p_value: float  # of the total
    broken: list[str]

    @property
    def total(self) -> Tally:
        judged = [tally for tally in self.tallies.values() if tally.is_judged]
        return Tally(*map(sum, zip(Tally(0, 0, 0, 0), *judged, strict=True)))

    @property
    def regressions(self) -> list[str | None]:
        """The ids of the broken cases. A leading None marks a significant drop in the total."""
        return [None, *self.broken] if self.p_value <= ALPHA else [*self.broken]

    @property
    def unjudged(self) -> list[str]:
        """The cases with no usable answer on one side, or too few to rule out a regression."""
        unanswered = [id for id, tally in self.tallies.items() if not tally.is_judged]
        return unanswered + [
            id
            for id, tally in self.retrials.items()
            if min(tally.old_total, tally.new_total) < _FEWEST_RETRIALS and id not in self.broken
        ]


def judge(
    tallies: Mapping[str, Tally], run_again: Callable[[list[str]], Mapping[str, Tally]]
) -> Verdict:
    """Run both tests. `run_again` gives fresh tallies for the cases that dropped."""
    retrials = run_again([id for id, tally in tallies.items() if tally.dropped])
    # The Bonferroni correction keeps the false alarm rate at `ALPHA` over all of them.
    broken = [id for id, tally in retrials.items() if p_value([tally]) <= ALPHA / len(retrials)]
    return Verdict(tallies, retrials, p_value(tallies.values()), broken)


def p_value(tallies: Iterable[Tally]) -> float:
    """Give the chance of so few passes on the new side, if the side made no difference.

    Each case's passes are then dealt at random among its attempts, so the new side's share is
    hypergeometric, and the total is the convolution of those. For one case this is Fisher's test.
    """
    chances, observed = [1.0], 0
    for old_passed, old_total, new_passed, new_total in tallies:
        passes, attempts = old_passed + new_passed, old_total + new_total
        if passes in (0, attempts):
            continue  # every deal is the same
        observed += new_passed
        combined = [0.0] * (len(chances) + new_total)
        for count in range(min(passes, new_total) + 1):
            deals = comb(new_total, count) * comb(old_total, passes - count)
            chance = deals / comb(attempts, passes)
            for so_far, earlier in enumerate(chances):
                combined[so_far + count] += earlier * chance
        chances = combined
    return min(1.0, sum(chances[: observed + 1]))
