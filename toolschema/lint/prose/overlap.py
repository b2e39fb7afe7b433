"""Finding the tools of a set that a model could take for one another, in linear time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from toolschema.lint.prose.likeness import names_are_synonyms, overlap
from toolschema.lint.prose.signature import ToolSignature
from toolschema.lint.prose.thesaurus import NO_SENSES, Senses, Thesaurus
from toolschema.lint.prose.vagueness import is_placeholder
from toolschema.spec.model import Tool

_MOST_CANDIDATES = 10  # for one pair of senses; only generated sets come near it


class Group(NamedTuple):
    """Tools that each overlap the first. Without a `job`, what they share is a description."""

    tools: list[Tool]
    job: str
    is_certain: bool  # two of them share a description, or have names that are synonyms


def overlapping(tools: Sequence[Tool], thesaurus: Thesaurus) -> Iterator[Group]:
    """Find the groups of two or more tools that overlap."""
    twins = {group[0]: group for group in _by_description(tools, thesaurus)}
    for signatures in _by_job([ToolSignature(tool, thesaurus) for tool in twins]):
        members = [tool for signature in signatures for tool in twins[signature.tool]]
        if len(members) > 1:
            job = signatures[0].phrase if len(signatures) > 1 else ""
            first, *others = signatures
            has_synonym = any(names_are_synonyms(first, other) for other in others)
            yield Group(members, job, is_certain=has_synonym or len(members) > len(signatures))


def _by_description(tools: Iterable[Tool], thesaurus: Thesaurus) -> Iterator[list[Tool]]:
    """Group the tools whose descriptions differ at most in articles and the opening verb."""
    groups: dict[tuple[str, str], list[Tool]] = defaultdict(list)
    for tool in tools:
        text = " ".join((tool.description or "").lower().rstrip(". \n").split())
        for article in (" a ", " an ", " the "):
            text = text.replace(article, " ")
        verb, _, rest = text.partition(" ")
        groups[thesaurus.usual_verb(verb), rest].append(tool)
    for group in groups.values():
        # Other rules report a placeholder, or no description.
        if len(group) > 1 and is_placeholder(group[0].description or ""):
            yield from ([tool] for tool in group)
        else:
            yield group


def _by_job(signatures: Sequence[ToolSignature]) -> list[list[ToolSignature]]:
    """Put each tool in the group of the first earlier one that it overlaps, or in a new one.

    In an overlap each tool knows every word of the other's core topic, the rarest included. So
    groups are indexed by a word that they know and by their rarest, and a tool is compared only
    with those that know its rarest word, and whose rarest word it knows.
    """
    frequency = Counter(chain.from_iterable(signature.known for signature in signatures))
    knowing = cache(lambda senses: sum(map(frequency.__getitem__, senses)))
    rarest_of = [_rarest_word(signature, knowing) for signature in signatures]
    looked_up = set().union(*rarest_of)
    groups: list[list[ToolSignature]] = []
    index: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for signature, rarest in zip(signatures, rarest_of, strict=True):
        candidates = {
            number
            for own in rarest
            for known in index[own].keys() & signature.known
            for number in index[own][known][-_MOST_CANDIDATES:]
        }
        match = next((n for n in sorted(candidates) if overlap(groups[n][0], signature)), None)
        if match is not None:
            groups[match].append(signature)
            continue
        for known in signature.known & looked_up:
            for own in rarest:
                index[known][own].append(len(groups))
        groups.append([signature])
    return groups


def _rarest_word(signature: ToolSignature, knowing: Callable[[Senses], int]) -> Senses:
    """Give the senses of the word in the tool's core topic that the fewest tools know."""
    return min(
        map(signature.thesaurus.meaning, signature.core_topic), key=knowing, default=NO_SENSES
    )
