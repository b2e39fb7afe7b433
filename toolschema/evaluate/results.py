"""What an evaluation found, and the figures that follow from it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from typing import NamedTuple

from toolschema.evaluate.cases import Case
from toolschema.evaluate.gate import Verdict
from toolschema.evaluate.scoring import ModelCall, NamePair, pair_names


@dataclass
class Attempt:
    """One conversation with the model about one case."""

    calls: list[ModelCall] = field(default_factory=list)
    text: str = ""  # what the model said in its last turn
    faults: list[str] = field(default_factory=list)  # why it failed
    error: str = ""  # why there is no usable answer; such an attempt neither passes nor fails
    turns: int = 0
    latencies_ms: list[float] = field(default_factory=list)
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def passed(self) -> bool:
        return not self.error and not self.faults


@dataclass
class CaseResult:
    case: Case
    attempts: list[Attempt]

    @property
    def answered(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.error]

    @property
    def passed(self) -> int:
        return sum(attempt.passed for attempt in self.attempts)

    @property
    def failures(self) -> list[tuple[Attempt, int]]:
        """Each different way in which the case failed, with its count, the commonest first."""
        ways: dict[str, list[Attempt]] = {}
        for attempt in self.answered:
            if attempt.faults:
                ways.setdefault(repr(attempt.faults), []).append(attempt)
        return sorted(((same[0], len(same)) for same in ways.values()), key=lambda way: -way[1])


class Share(NamedTuple):
    part: int
    whole: int

    @property
    def value(self) -> float | None:
        return self.part / self.whole if self.whole else None


class ToolScore(NamedTuple):
    precision: Share  # of its calls, those that were expected
    recall: Share  # of its expected calls, those that were made


@dataclass
class Comparison:
    """The same cases with the old tools, and what the gate makes of the difference."""

    against: str
    old: "Run"
    verdict: Verdict
    skipped: list[str]  # cases that the old tools cannot answer, by id


@dataclass
class Run:
    """One model's results."""

    model: str
    cases: list[CaseResult]
    comparison: Comparison | None = None

    @cached_property
    def attempts(self) -> list[Attempt]:
        return [attempt for result in self.cases for attempt in result.attempts]

    @cached_property
    def answered(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.error]

    @property
    def errors(self) -> int:
        return len(self.attempts) - len(self.answered)

    @property
    def passed(self) -> Share:
        return Share(sum(attempt.passed for attempt in self.answered), len(self.answered))

    @property
    def selection(self) -> Share:
        """The attempts that called exactly the expected tools, whatever their arguments."""
        right = sum(all(expected == called for expected, called in pairs) for pairs in self._names)
        return Share(right, len(self.answered))

    @property
    def arguments(self) -> Share:
        """Of the attempts that called the expected tools, those that passed."""
        return Share(self.passed.part, self.selection.part)

    @property
    def validity(self) -> Share:
        """The calls that decoded."""
        calls = [call for attempt in self.answered for call in attempt.calls]
        return Share(sum(not call.error for call in calls), len(calls))

    @cached_property
    def confusion(self) -> Counter[NamePair]:
        """How often each expected name met each called name. None is no call."""
        return Counter(pair for pairs in self._names for pair in pairs)

    @cached_property
    def tools(self) -> dict[str, ToolScore]:
        """The score of each name that was expected or called."""
        expected: Counter[str | None] = Counter()
        called: Counter[str | None] = Counter()
        for (wanted, made), count in self.confusion.items():
            expected[wanted] += count
            called[made] += count
        scores = {}
        for name in sorted(filter(None, expected | called)):
            hits = self.confusion[name, name]
            scores[name] = ToolScore(Share(hits, called[name]), Share(hits, expected[name]))
        return scores

    @property
    def tokens(self) -> tuple[int, int]:
        """The input and output tokens that the vendor counted."""
        return (
            sum(attempt.input_tokens for attempt in self.attempts),
            sum(attempt.output_tokens for attempt in self.attempts),
        )

    @property
    def mean_turns(self) -> float | None:
        return Share(sum(attempt.turns for attempt in self.answered), len(self.answered)).value

    @property
    def unjudged(self) -> list[str]:
        """The ids of the cases that got no usable answer, on either side."""
        ids = [result.case.id for result in self.cases if not result.answered]
        if self.comparison:
            ids += self.comparison.verdict.unjudged
        return list(dict.fromkeys(ids))

    def latency_ms(self, percentile: int) -> float | None:
        """Give a percentile of the time that requests took, by nearest rank."""
        times = sorted(time for attempt in self.attempts for time in attempt.latencies_ms)
        return times[ceil(len(times) * percentile / 100) - 1] if times else None

    @cached_property
    def _names(self) -> list[list[NamePair]]:
        return [
            pair_names(result.case.expect, attempt.calls)
            for result in self.cases
            for attempt in result.answered
        ]


@dataclass
class Evaluation:
    file: str
    runs: list[Run]
    stopped: str = ""  # why it ended early, if it did
    replayed: str = ""  # the record that the answers came from, if they did

    @property
    def regressions(self) -> list[tuple[str, str | None]]:
        """Each regression's model and case. The case is None where the total fell."""
        return [
            (run.model, case)
            for run in self.runs
            if run.comparison
            for case in run.comparison.verdict.regressions
        ]
