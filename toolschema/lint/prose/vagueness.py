"""Whether a description says anything that its subject's name does not."""

import re
from collections.abc import Iterable

from toolschema.lint.prose.vocabulary import (
    EMPTY_WORDS,
    ENGLISH,
    FILLER,
    LIGHT_VERBS,
    QUALIFIERS,
    SAME_VERBS,
)
from toolschema.lint.prose.words import STOP_WORDS, name_words, stem, text_words

_LONGEST_VAGUE = 300
_MOST_WORDS = 12
_WORDS_OF_A_FULL_NAME = 4
_CLAUSE_WORDS = frozenset({"by", "if", "or", "that", "when", "where", "which"})
_PLACEHOLDER = re.compile(
    r"""\W*(?:(?-i:TODO|FIXME|TBD|XXX)(?:\s*[:(-]|\ (?:add|write|describe|document|fill)\b).*
    | (?:todo|fixme):.* | lorem\ ipsum.*
    | todo|fixme|tbd|tba|wip|x{3,}|n/?a|none|null|undefined|placeholder|test|foo|bar|asdf
    | (?:(?:no|missing|add|insert|enter|write|your|an?|the|tool|parameter|short|brief|default)\ )*
      (?:desc|description|docstring|summary)
      (?:\ (?:of|for|the|this|your|tool|function|parameter|goes|here|provided|available))*
    | coming\ soon|to\ be\ (?:done|written|determined|documented)
    | (?:change|fill|replace)\ ?me(?:\ in)?
    | see\ (?:the\ )?(?:docs|documentation|above|below)
    )?\W*""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
# What generators add to every tool: a list of HTTP statuses, and empty docstring headings.
_BOILERPLATE = re.compile(r"(?m)^[ \t]*(?:[\w ]{1,20}:|[1-5]\d\d: [\w ]{1,30})[ \t]*$")
# As in "in the workbook": where the thing lives, which the tool's set already tells.
_PLACE = re.compile(
    r"\b(?:(?:in|on|from|for|of|to|within) (?:an?|the|this|your)|from)"
    r"(?: (?:specific|specified|given|current))?(?: [A-Z]\w+)* (\w+)\W*$"
)
_PRODUCT = re.compile(r"(?<=[a-z] )[A-Z][a-z]\w+|^\w+(?= \|)")


def is_placeholder(text: str) -> bool:
    return len(text) <= _LONGEST_VAGUE and _PLACEHOLDER.fullmatch(text) is not None


def is_filler(text: str) -> bool:
    """Whether `text` could describe anything at all, as "A useful tool for various tasks"."""
    return len(text) <= _LONGEST_VAGUE and all(
        word in STOP_WORDS or stem(word) in FILLER or stem(word) in EMPTY_WORDS
        for word in text_words(text)
    )


def echoes(text: str, *names: str) -> bool:
    """Whether `text` holds nothing but the words of `names`, and filler."""
    return len(text) <= _LONGEST_VAGUE and not _added(text, _stems_of(names))


def restates_tool(text: str, name: str, arguments: Iterable[str]) -> bool:
    """Whether `text` is the tool's name made into a sentence.

    Such a sentence may also name the required `arguments`, the product, the place where the thing
    lives, and one more plain noun. Only English is given that latitude.
    """
    if len(text) > _LONGEST_VAGUE:
        return False
    text = _BOILERPLATE.sub("", text).strip() if "\n" in text else text
    words = text_words(text)
    if len(words) > _MOST_WORDS or _CLAUSE_WORDS.intersection(words).difference(name_words(name)):
        return False
    own = _stems_of([name])
    verbs = {verb for group in SAME_VERBS if group & own for verb in group}
    said = set(map(stem, words))
    nouns = own - verbs - STOP_WORDS - FILLER
    if said.isdisjoint(nouns or own):
        return False
    added = _added(text, own | verbs | LIGHT_VERBS)
    if not added:
        return True
    is_english = text.isascii() and not ENGLISH.isdisjoint(said)
    if not is_english or len(said & own - STOP_WORDS) >= _WORDS_OF_A_FULL_NAME:
        return False
    given = _stems_of(arguments)
    added = {word for word in added if stem(word) not in given}
    unsaid = nouns - said
    if added and (len(unsaid) > 1 or any(map(_qualifies, added))):
        return False
    says_whole_name = unsaid <= {stem(name_words(name)[0])}  # but for a prefix
    return len(added - _setting(text)) <= (1 if says_whole_name else 0)


def _stems_of(names: Iterable[str]) -> set[str]:
    return {stem(word) for name in names for word in (*name_words(name), *text_words(name))}


def _added(text: str, known: set[str]) -> set[str]:
    return {
        word
        for word in text_words(text)
        if word not in STOP_WORDS and stem(word) not in known and stem(word) not in FILLER
    }


def _qualifies(word: str) -> bool:
    """Whether a word narrows what a tool does, as `permanently` and `archived` do."""
    return stem(word) in QUALIFIERS or word.endswith(("ly", "ed", "able")) or not word.isalpha()


def _setting(text: str) -> set[str]:
    """The words that only name the product, or the place where the thing lives."""
    products = [] if text.istitle() else _PRODUCT.findall(text)
    return {word.lower() for word in (*products, *_PLACE.findall(text))}
