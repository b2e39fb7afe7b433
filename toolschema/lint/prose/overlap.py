"""Finding the tools of a set that a model could take for one another, in linear time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from toolschema.lint.prose.signature import ToolSignature
from toolschema.lint.prose.similarity import names_are_synonyms, overlap
from toolschema.lint.prose.thesaurus import NO_SENSES, Senses, Thesaurus
from toolschema.lint.prose.vagueness import is_placeholder
from toolschema.spec.model import Tool

_MAX_CANDIDATES = 10  # for one pair of senses; only generated sets come near it


class Group(NamedTuple):
    """Tools that each overlap the first. `job` is empty if they share only their description."""

    tools: list[Tool]
    job: str
    is_certain: bool  # two of them share a description, or have names that are synonyms


def overlapping(tools: Sequence[Tool], thesaurus: Thesaurus) -> Iterator[Group]:
    """Find the groups of two or more tools that overlap."""
    same_description = {group[0]: group for group in _group_by_description(tools, thesaurus)}
    for signatures in _group_by_job([ToolSignature(tool, thesaurus) for tool in same_description]):
        members = [tool for signature in signatures for tool in same_description[signature.tool]]
        if len(members) > 1:
            job = signatures[0].phrase if len(signatures) > 1 else ""
            first, *others = signatures
            has_synonym = any(names_are_synonyms(first, other) for other in others)
            yield Group(members, job, is_certain=has_synonym or len(members) > len(signatures))


def _group_by_description(tools: Iterable[Tool], thesaurus: Thesaurus) -> Iterator[list[Tool]]:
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


def _group_by_job(signatures: Sequence[ToolSignature]) -> list[list[ToolSignature]]:
    """Put each tool in the group of the first earlier one that it overlaps, or in a new one.

    Comparing all pairs would be quadratic. But two tools overlap only if each mentions every word
    of the other's core topic, including its rarest. So `index[mentioned][rarest]` lists the groups
    whose first tool mentions one sense and has the other as its rarest, and only those are
    compared.
    """
    frequency = Counter(chain.from_iterable(signature.all_senses for signature in signatures))
    count_tools = cache(lambda senses: sum(map(frequency.__getitem__, senses)))
    rarest_of = [_rarest_word(signature, count_tools) for signature in signatures]
    rarest_senses = set().union(*rarest_of)
    groups: list[list[ToolSignature]] = []
    index: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for signature, rarest in zip(signatures, rarest_of, strict=True):
        candidates = {
            number
            for own in rarest
            for mentioned in index[own].keys() & signature.all_senses
            for number in index[own][mentioned][-_MAX_CANDIDATES:]
        }
        match = next((n for n in sorted(candidates) if overlap(groups[n][0], signature)), None)
        if match is not None:
            groups[match].append(signature)
            continue
        for mentioned in signature.all_senses & rarest_senses:
            for own in rarest:
                index[mentioned][own].append(len(groups))
        groups.append([signature])
    return groups


def _rarest_word(signature: ToolSignature, count_tools: Callable[[Senses], int]) -> Senses:
    """Give the senses of the word in the tool's core topic that the fewest tools mention."""
    return min(
        map(signature.thesaurus.noun_senses, signature.core_topic),
        key=count_tools,
        default=NO_SENSES,
    )
