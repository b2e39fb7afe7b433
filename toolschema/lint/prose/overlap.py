"""Finding the tools of a set that a model could take for one another, in linear time."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from toolschema.lint.prose.likeness import overlap
from toolschema.lint.prose.signature import ToolSignature
from toolschema.lint.prose.thesaurus import Thesaurus
from toolschema.lint.prose.vagueness import is_placeholder
from toolschema.spec.model import Tool

_MOST_CANDIDATES = 10  # for one pair of senses; only generated sets come near it
_ARTICLES = frozenset({"a", "an", "the"})


class Group(NamedTuple):
    """Tools that each overlap the first. Without a `job`, what they share is a description."""

    tools: list[Tool]
    job: str


def overlapping(tools: Sequence[Tool], thesaurus: Thesaurus) -> Iterator[Group]:
    twins = {group[0]: group for group in _by_description(tools, thesaurus)}
    for jobs in _by_job([ToolSignature(tool, thesaurus) for tool in twins]):
        members = [tool for job in jobs for tool in twins[job.tool]]
        if len(members) > 1:
            yield Group(members, jobs[0].phrase if len(jobs) > 1 else "")


def _by_description(tools: Iterable[Tool], thesaurus: Thesaurus) -> Iterator[list[Tool]]:
    """Every tool, in groups whose descriptions differ at most in articles and the opening verb."""
    groups: dict[str, list[Tool]] = defaultdict(list)
    for tool in tools:
        verb, *rest = (tool.description or "").lower().rstrip(". \n").split() or [""]
        words = [word for word in rest if word not in _ARTICLES]
        groups[" ".join([thesaurus.usual_verb(verb), *words])].append(tool)
    for group in groups.values():
        # Other rules report a placeholder, or no description.
        if len(group) > 1 and is_placeholder(group[0].description or ""):
            yield from ([tool] for tool in group)
        else:
            yield group


def _by_job(jobs: Sequence[ToolSignature]) -> list[list[ToolSignature]]:
    """Every job, with the first earlier one that it overlaps.

    In an overlap each tool knows every word of the other's gist, the rarest included. So a group
    is filed under (its rarest, each that it knows), and a job looks under the reverse.
    """
    frequency = Counter(sense for job in jobs for sense in job.known)
    groups: list[list[ToolSignature]] = []
    index: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for job in jobs:
        topic = map(job.thesaurus.meaning, job.gist)
        rarest = min(topic, key=lambda senses: sum(frequency[s] for s in senses), default=())
        candidates = {
            number
            for own in rarest
            for known in index[own].keys() & job.known
            for number in index[own][known][-_MOST_CANDIDATES:]
        }
        match = next((n for n in sorted(candidates) if overlap(groups[n][0], job)), None)
        if match is not None:
            groups[match].append(job)
            continue
        for known in job.known:
            for own in rarest:
                index[known][own].append(len(groups))
        groups.append([job])
    return groups
