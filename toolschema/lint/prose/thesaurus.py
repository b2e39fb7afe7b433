"""Which words mean the same in a tool's name or description. The lists are in thesaurus.txt."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import TypeAlias

from toolschema.lint.prose.words import STOP_WORDS, name_words, stem

# What a word may mean: the groups that it is in, each named by its line. Synonyms share one.
Senses: TypeAlias = frozenset[str]
NO_SENSES: Senses = frozenset()
_SHORTEST_VERB_NOUN = 7  # letters, which leaves out `portal` and `action`
_VERB_NOUN_ENDINGS = ("lation", "ation", "ion", "ment", "al")


class Thesaurus:
    """The built-in lists, and a project's own groups of synonyms."""

    def __init__(self, synonyms: Iterable[Iterable[str]] = ()) -> None:
        lists = _read_lists()
        own = [["_".join(words) for words in map(name_words, group) if words] for group in synonyms]
        self.ignored = STOP_WORDS.union(*lists["padding"])
        self.light = set(map(form, chain(*lists["light"])))
        self.uncounted = set(chain(*lists["uncounted"]))
        self.nouns_too = set(chain(*lists["nouns too"]))
        self.opposites = dict(lists["opposites"])
        self.loose = frozenset(map(" ".join, lists["loose verbs"] + lists["loose nouns"]))
        self.loose -= set(map(" ".join, own))
        self.sides = {
            word: (line[0], side)
            for line in lists["contrasts"]
            for side in line
            for word in side.split("/")
        }
        self._usual_verbs = {form(w): line[0] for line in reversed(lists["verbs"]) for w in line}
        self._nouns = _senses(lists["nouns"] + lists["loose nouns"] + own)
        self._verbs = _senses(lists["verbs"] + lists["loose verbs"])
        for group in own:
            self._add_if_verbs(group)
        self.action = lru_cache(maxsize=1 << 16)(self._action)
        self._openings = {  # the first two words of each phrase
            tuple(key.split("_")[:2]) for key in (*self._verbs, *self._nouns) if "_" in key
        }
        self.meaning = lru_cache(maxsize=1 << 16)(self._meaning)

    def _add_if_verbs(self, group: list[str]) -> None:
        """Take a project's group as verbs too, if it holds a known verb."""
        verbs = (word for word in group if word not in self.nouns_too)
        if shared := NO_SENSES.union(*map(self._action, verbs)):
            self.nouns_too.update(word for word in group if not self._action(word))
            self._verbs.update({form(word): [*shared, " ".join(group)] for word in group})

    def _action(self, term: str) -> Senses:
        """Give the senses of a verb; none for any other word."""
        return frozenset(self._verbs.get(form(term), ()))

    def has_noun(self, term: str) -> bool:
        return form(term) in self._nouns

    def usual_verb(self, word: str) -> str:
        """Replace a verb by its usual synonym, as `retrieves` by `get`. Keep any other word."""
        return self._usual_verbs.get(form(word), word)

    def _meaning(self, term: str) -> Senses:
        """Give the senses of a noun. One that has no close synonym is also a sense of its own."""
        senses = frozenset(self._nouns.get(form(term), ()))
        return senses if senses - self.loose else senses | {form(term), *roots(term)}

    def terms(self, words: Sequence[str]) -> list[str]:
        """Join each known phrase among `words` into one term."""
        terms, forms = list(words), list(map(form, words))
        if self._openings.isdisjoint(pairwise(forms)):
            return terms
        for start in reversed(range(len(terms) - 1)):
            if (forms[start], forms[start + 1]) not in self._openings:
                continue
            for end in (start + 3, start + 2):
                phrase = "_".join(terms[start:end])
                if self.has_noun(phrase) or self.action(phrase):
                    terms[start:end] = [phrase]
                    break
        return terms


@lru_cache(maxsize=1 << 16)
def form(term: str) -> str:
    """Stem a term, but so that a `booking` is not a `book`, and `blocked` is not a `block`."""
    if "_" in term:
        return "_".join(map(form, term.split("_")))
    return term.removesuffix("s") if term.endswith(("ing", "ings", "ed")) else stem(term)


def roots(noun: str) -> list[str]:
    """Guess the verbs that a noun may come from, as `invitation` does from `invite`."""
    word = form(noun)
    if len(word) < _SHORTEST_VERB_NOUN or not word.endswith(_VERB_NOUN_ENDINGS):
        return []
    return [word.removesuffix(ending) for ending in _VERB_NOUN_ENDINGS if word.endswith(ending)]


def _senses(groups: list[list[str]]) -> dict[str, list[str]]:
    senses: dict[str, list[str]] = {}
    for group in groups:
        sense = " ".join(group)
        for key in map(form, group):
            senses.setdefault(key, []).append(sense)
    return senses


def _read_lists() -> dict[str, list[list[str]]]:
    lists: dict[str, list[list[str]]] = {}
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            section = lists[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            section.append(line.split())
    return lists
