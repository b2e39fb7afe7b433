"""Finding the lists in a description that may be all the values of what it describes."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from toolschema.lint.prose import cues
from toolschema.lint.prose.cues import BARE, QUOTED, QUOTES
from toolschema.lint.prose.regexes import compiled, has
from toolschema.lint.prose.vocabulary import CHOICE_NOUNS, DESCRIPTORS, NOT_VALUES, PLAIN_NOUNS
from toolschema.lint.prose.words import STOP_WORDS, first_sentence, stem, text_words

_LONGEST_TEXT = 4000  # past this a description is a manual, and its lists are about other things
_MOST_SCALE_POINTS = 3
_SAMPLE_CUE_WITHIN = 14  # characters, enough for "for instance, "

_ITEM = rf"({QUOTED}|{BARE})(?: ?\([^()]*+\)| ?\[default\])?"
_SEPARATOR = r"(?:,? (?:or|and|OR) |[,;] ?| ?[|/] ?)"
_RUN = rf"{_ITEM}(?={_SEPARATOR})(?:(?:[,;] ?| ?[|/] ?){_ITEM})*+(?:,? (?:or|and|OR) {_ITEM})*+"
_MAY_HOLD_RUN = r"[,;|/:]| (?:or|and|OR) "
_SENTENCE_BREAK = (
    r"(?<=[.!?])(?<!\b\w\.)\s+(?=[A-Z(])|(?<![:,\s]) *+\n\s*+(?=[A-Z])"
    rf"|(?<=\w{{5}}\.)\s+(?=[{QUOTES}])"  # a shorter word may be an abbreviation
)
_BULLET_LINE = r"(?m)^[ \t]*+(?:[-*•]|\d+[.)]) +(.*)"
_BULLET_VALUE = rf"{QUOTED}|{BARE}(?= *(?:$|[:=(]|[-\u2013\u2014] ))"
_CLAUSE_START = r"(?:^|[.:;,(\n•-] *|\b(?i:or|and|use|pass|set to|either|can be|one of) )"
_QUOTED_WITH_GLOSS = rf"{_CLAUSE_START}({QUOTED})"
_WORD_WITH_GLOSS = rf"{_CLAUSE_START}({BARE}) ?= ?\w"
_NUMBER_WITH_GLOSS = r"(?<![\w.-])(-?\d{1,9})(?: ?[=:] ?| - |-(?![ -~])| for | \()(?=[^\W\d])"
_NO_SCALE = r"(?i)\b(?:category|kind|mode|state|status|type)\b"
_CJK_WORD = r"^[\w-]*[\u2e80-\u9fff]"
_CJK_PHRASE = r"^\d+-"
_NUMBER = r"^-?[\d.]+$"
_CODED_CHOICES = frozenset({("type", "id"), ("status", "id")})
_ANY_VALUES = frozenset(map(stem, ("values", "options", "choices")))


class Listing(NamedTuple):
    """A list of values, and the signs that it is complete."""

    values: tuple[str, ...]
    is_sure: bool  # otherwise it takes a sign from outside the text, such as the parameter's name
    is_declared: bool  # by words such as "one of"
    noun: str  # the stem of what the text calls them, as in "Supported formats:", or ""
    heading: tuple[str, ...] = ()  # the stems of the words before it, in the first sentence
    ends_with_or: bool = False


@lru_cache(maxsize=1 << 14)
def listings(text: str, one_value: bool = True) -> tuple[Listing, ...]:
    """Find the lists in `text` that may be all the values of what it describes, likeliest first.

    With `one_value`, values that are meant to be joined into one string do not count.
    """
    if not text.isascii():
        for foreign, english in cues.TRANSLATIONS.items():
            text = text.replace(foreign, english)
    if len(text) > _LONGEST_TEXT or not _may_hold_list(text):
        return ()
    found = [
        listing
        for listing in (*_bulleted(text), *_inline(text), *_glossed(text))
        if len(listing.values) > 1 and not any(has(cues.TEMPLATE, v) for v in listing.values)
    ]
    if not found:
        return ()
    frame = compiled(_BULLET_LINE).sub("", text)
    if has(cues.OPEN_ENDED, frame) or (one_value and has(cues.JOINED, frame)):
        return ()
    examples = {quoted.strip(QUOTES) for quoted in compiled(cues.QUOTED_EXAMPLE).findall(frame)}
    return tuple(listing for listing in found if examples.issubset(listing.values))


def _may_hold_list(text: str) -> bool:
    """Rule out most texts quickly: those with no sign of a list outside their samples."""
    if "e.g." in text or "such as" in text or "or example" in text:
        text = compiled(cues.SAMPLES).sub("", text)
    return "ne of" in text or "alues" in text or has(cues.MAY_LIST, text)


def names_a_choice(words: Sequence[str]) -> bool:
    """Whether a name ends in a noun like `mode` or `type_id`, whose values are few and fixed."""
    if tuple(words[-2:]) in _CODED_CHOICES:
        return True
    return bool(words) and (stem(words[-1]) in CHOICE_NOUNS or words[-1] == "by")


def _speaks_of_a_choice(lead: str) -> bool:
    """Whether a phrase names such a noun: "The level of detail", but not "Path for a format"."""
    words = text_words(first_sentence(lead))
    head = list(takewhile(lambda word: word not in ("of", "to", "for", "with"), words))
    ends_in_aside = "with" in words or ("for" in words and words[-1] != "by")
    return names_a_choice(head) or (names_a_choice(words) and not ends_in_aside)


def _listing(items: list[str], is_sure: bool, cue: re.Match[str] | None = None) -> Listing:
    values = [item.removeprefix("**").removesuffix("**").strip(QUOTES) for item in items]
    if not cue and any(has(r"[a-z]{2}\.[A-Za-z]{2}", value) for value in values):
        values = []  # dotted names are samples from a large space
    if any(has(_CJK_PHRASE if cue else _CJK_WORD, item) for item in items if not item.isascii()):
        values = []  # without spaces between words, a phrase looks like a value
    noun = stem(cue["noun"].lower()) if cue and cue["noun"] else ""
    noun = "" if noun in _ANY_VALUES else noun
    return Listing(tuple(dict.fromkeys(values)), is_sure, cue is not None, noun)


def _is_quoted(item: str) -> bool:
    return item[0] in QUOTES + "*"


def _is_about_something_else(lead: str) -> bool:
    return has(cues.EXAMPLE, lead) or has(cues.ASIDE, lead)


def _bullet_lines(text: str) -> list[re.Match[str]]:
    return list(compiled(_BULLET_LINE).finditer(text))


def _bulleted(text: str) -> Iterator[Listing]:
    """Find a list with one value on each line, with or without an explanation."""
    lines = _bullet_lines(text) if "\n" in text else []
    items = [value[0] for line in lines if (value := compiled(_BULLET_VALUE).match(line[1]))]
    if not items or len(items) < len(lines) or items[-1].startswith("etc"):
        return
    lead = compiled(_SENTENCE_BREAK).split(text[: lines[0].start()].strip())[-1]
    cue = compiled(cues.FIRM_CUE).search(lead)
    # Plain words that nothing introduces are more often facts, as in "- Encoding: ASCII".
    is_introduced = cue or lead.endswith(":") or _is_quoted(items[0])
    if is_introduced and not _is_about_something_else(lead):
        is_sure = cue is not None or all(map(_is_quoted, items)) or _speaks_of_a_choice(lead)
        yield _listing(items, is_sure, cue)


def _inline(text: str) -> Iterator[Listing]:
    """Find the lists whose values stand side by side in a sentence."""
    may_break = "\n" in text or has(r"[.!?]\s", text)
    for number, written in enumerate(
        compiled(_SENTENCE_BREAK).split(text) if may_break else [text]
    ):
        sentence = " ".join(written.split())
        # A list within one of several bullets shows one way to write the value.
        if not has(_MAY_HOLD_RUN, sentence) or ("\n" in written and _bullet_lines(written)[1:]):
            continue
        runs = _runs(sentence, is_first=number == 0)
        found = list(islice(runs, 2)) or list(_loosely_written(sentence))
        if (
            len(found) == 1
            and not has(cues.AND_SO_ON, sentence)
            and not has(cues.OR_ELSE, sentence)
        ):
            yield from found


def _runs(sentence: str, is_first: bool) -> Iterator[Listing]:
    position = 0
    while run := compiled(_RUN).search(sentence, position):
        position = run.end()
        if listing := _judge_run(run, is_first):
            yield listing
        elif sentence.startswith(" (", run.end(1)):  # what seemed a gloss may be the list
            position = run.end(1)


def _judge_run(run: re.Match[str], is_first: bool) -> Listing | None:
    """Turn a run of words with separators between them into a listing, if it is one."""
    lead, rest = run.string[: run.start()], run.string[run.end() :]
    items = _items(run[0])
    if len(items) < 2:
        return None
    # The run may take in a word on each side: "The order, asc, desc, default asc".
    is_noun = lead[-2:-1].isalpha() and names_a_choice([items[0].lower()])
    if not _is_quoted(items[0]) and (is_noun or _is_quoted(items[-1])):
        lead += items.pop(0) + ":"
    if items[-1].lower() in ("default", "defaults") and rest[:1] in (" ", ":", "="):
        items, rest = items[:-1], ""
    ends_in_or = run[3] is not None and has(r"^, (?!or\b)", rest)
    if len(items) < 2 or not (ends_in_or or compiled(cues.CLOSING).match(rest)):
        return None
    if rest.startswith(".") and items[-1] in cues.SHORT_FOR_EXAMPLE:  # "Type, np. VAT"
        return None
    bare = {item.lower() for item in items if not _is_quoted(item)}
    if (bare and any(map(_is_quoted, items))) or _is_about_something_else(lead):
        return None
    if cue := compiled(cues.FIRM_CUE + "$").search(lead):
        return _listing(items, not bare or not bare <= DESCRIPTORS, cue)
    is_sure = _weigh_bare(bare, run[0], lead, is_first) if bare else _weigh_quoted(lead, is_first)
    if is_sure is None:
        return None
    is_plain = is_first and bare.isdisjoint(DESCRIPTORS)
    heading = tuple(map(stem, text_words(lead))) if is_plain and " with " not in lead else ()
    return _listing(items, is_sure)._replace(
        heading=heading, ends_with_or=is_plain and " or " in run[0]
    )


def _items(run: str) -> list[str]:
    """Split a run into its values. Among commas, `Town/County` is one."""
    items: list[str] = []
    has_commas = "," in compiled(r"\([^()]*\)").sub("", run)
    for item in compiled(_ITEM).finditer(run):
        if has_commas and items and run[item.start() - 1] == "/" and not _is_quoted(item[1]):
            items[-1] += f"/{item[1]}"
        else:
            items.append(item[1])
    return items


def _weigh_quoted(lead: str, is_first: bool) -> bool | None:
    """Whether quoted words after `lead` are surely the values; None if they surely are not."""
    is_cued, is_set_off = has(cues.SOFT_CUE, lead), has(cues.OPENING, lead)
    if is_first:
        return is_cued or is_set_off
    if is_cued or not lead:
        return lead.count(" ") < 5
    return False if is_set_off else None


def _weigh_bare(words: set[str], run: str, lead: str, is_first: bool) -> bool | None:
    """Weigh unquoted words as `_weigh_quoted` does. They more often only describe the value."""
    has_bars = "|" in run and "/" not in run
    offers_choice = " or " in run or has_bars
    may_open = is_first or (offers_choice and not lead) or _speaks_of_a_choice(lead)
    is_set_off = may_open and has(cues.OPENING, lead)
    if words & NOT_VALUES or words <= DESCRIPTORS or not (is_set_off or has(cues.SOFT_CUE, lead)):
        return None
    if is_first and _speaks_of_a_choice(lead):
        return True
    if words & DESCRIPTORS:
        return False
    if any(stem(word) in PLAIN_NOUNS for word in words) or not offers_choice:
        return has_bars
    return has_bars or has(r"[Ee]ither $" if len(words) < 3 else r"(?:be|ither|:) $", lead)


def _loosely_written(sentence: str) -> Iterator[Listing]:
    """Find values of several words, or with only spaces between them, after a firm cue."""
    may_have_cue = ":" in sentence or "ne of " in sentence or " are " in sentence
    cue = compiled(cues.FIRM_CUE).search(sentence) if may_have_cue else None
    if not cue or _is_about_something_else(sentence[: cue.start()]):
        return
    rest = sentence[cue.end() :].rstrip(".)")
    items = compiled(_SEPARATOR).split(rest)
    if len(items) == 1:
        items = rest.split() if ":" in cue[0] and rest.count(" ") > 2 else []
        shape = rf"{QUOTED}|{BARE}"
    else:
        shape = r"[A-Z][\w-]*(?: [\w-]+){0,2}" if len(items) < 3 else r"[\w-]+(?: [\w-]+)?"
    if all(compiled(shape).fullmatch(i) and i.split()[0] not in STOP_WORDS for i in items):
        yield _listing(items, True, cue)


def _glossed(text: str) -> Iterator[Listing]:
    """Find a list in which an explanation, its gloss, follows each value."""
    found = _quoted_with_glosses(text) or _numbers_with_glosses(text) or _words_with_glosses(text)
    if len(found) < 2 or has(cues.AND_SO_ON, text):
        return
    # A gloss may give an example of its own, unless that is what was taken for the next value.
    if any(has(cues.EXAMPLE, text[: match.start(1)][-_SAMPLE_CUE_WITHIN:]) for match in found):
        return
    lead = text[: found[0].start(1)]
    if _is_about_something_else(lead) or has(r"(?i)\bor (?:an?|the) ", text[found[-1].end() :]):
        return
    cue = compiled(cues.FIRM_CUE + "$").search(lead)
    is_set_off = _is_quoted(found[0][1]) and has(r"^[^.\n]*: $", lead)
    values = [match[1] for match in found]
    are_many_words = len(set(values)) > 2 and not values[0][-1].isdigit()
    is_sure = cue is not None or is_set_off or are_many_words or _speaks_of_a_choice(lead)
    yield _listing(values, is_sure, cue)


def _quoted_with_glosses(text: str) -> list[re.Match[str]]:
    """Match `'a' does this; 'b' does that`, unless other quoted words may be values too."""
    quoted = set(compiled(QUOTED).findall(text)) if has(f"[{QUOTES}]", text) else set()
    found = list(compiled(_QUOTED_WITH_GLOSS).finditer(text)) if len(quoted) > 1 else []
    return found if {match[1] for match in found} == quoted else []


def _numbers_with_glosses(text: str) -> list[re.Match[str]]:
    """Match `1 = low, 2 = high`, unless a gap shows them to be points on a scale.

    A status or a type has no scale, so its numbers may have gaps.
    """
    found = list(compiled(_NUMBER_WITH_GLOSS).finditer(text)) if has(r"\d", text) else []
    numbers = {int(match[1]) for match in found}
    if len(numbers) < 2:
        return []
    has_gap = max(numbers) - min(numbers) >= len(numbers)
    may_be_scale = has_gap and len(numbers) <= _MOST_SCALE_POINTS
    return [] if may_be_scale and not has(_NO_SCALE, text[: found[0].start()]) else found


def _words_with_glosses(text: str) -> list[re.Match[str]]:
    """Match `fast=no checks, safe=every check`."""
    found = list(compiled(_WORD_WITH_GLOSS).finditer(text)) if "=" in text else []
    is_whole = len(found) == text.count("=") and not any(has(_NUMBER, m[1]) for m in found)
    return found if is_whole else []
