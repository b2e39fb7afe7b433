"""The signs by which a model can tell apart two tools whose names mean the same."""

import re
from itertools import chain

from toolschema.lint.prose.signature import ToolSignature, is_plural
from toolschema.lint.prose.thesaurus import form
from toolschema.lint.prose.words import STOP_WORDS, name_words

_ENGLISH = frozenset({"and", "for", "from", "into", "of", "that", "the", "with"})
_SELECTING = frozenset({"by", "from", "in", "on", "to"})


def differ(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether any of the signs below holds, in either direction."""
    return any(differs(a, b) or differs(b, a) for differs in _DIFFERENCES)


def share_a_pattern(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether the names have one verb and one style. Their author means two things by two nouns."""
    return a.verb == b.verb and a.tool.name.islower() == b.tool.name.islower()


def share_no_convention(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether names, summaries and inputs all differ in pattern, as two authors' tools would."""
    return (
        a.name[:1] != b.name[:1]
        and bool(a.summary and b.summary)
        and a.summary[0] != b.summary[0]
        and (a.inputs != b.inputs or not a.inputs)
    )


def _names_the_other(a: ToolSignature, b: ToolSignature) -> bool:
    text, name = a.tool.description or "", b.tool.name
    # A name such as `search` is also a plain word.
    lead = r"(?<![\w-])" if len(name_words(name)) > 1 else r"(?:[`'\"]|\b(?i:use|see|call|unlike) )"
    return name in text and bool(re.search(rf"{lead}{re.escape(name)}(?![\w-])", text))


def _is_for_more(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether `a` is for many things and the other for one: `list_orders` and `get_order`."""
    thesaurus = a.thesaurus
    if a.action & b.action & thesaurus.action("search"):
        return False
    if a.is_for_many and not b.is_for_many:
        if share_no_convention(a, b) and not a.says_many and _take_alike(a, b):
            return False
        # To change many things takes a list of them, whatever synonym the name uses.
        if form(a.head) != form(b.head) and not a.action & thesaurus.action("show"):
            return any(is_plural(word) for word in chain(*a.inputs))
        is_counted_here = a.head != b.head and form(a.head) == form(b.head)
        return is_counted_here or thesaurus.uncounted.isdisjoint([a.head, b.head])
    singular = {form(word) for word in b.topic if word != b.head and not is_plural(word)}
    return any(is_plural(word) and form(word) in singular for word in a.topic)


def _take_alike(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether both look something up, neither by a list of things nor by the thing's own id."""
    if not a.actions & a.thesaurus.action("show"):
        return False
    if not a.inputs or not b.inputs or any(is_plural(w) for w in chain(*a.inputs)):
        return False
    return b.inputs[0] != ("id",) and not b.senses([b.head]) & b.takes


def _is_the_opposite(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether the names hold opposites: `lamp_on` and `lamp_off`, `pin_post` and `unpin_post`."""
    theirs = set(b.name) - set(a.name)
    return any(
        theirs & {a.thesaurus.opposites.get(word), f"un{word}", f"de{word}", f"dis{word}"}
        for word in set(a.name) - set(b.name)
    )


def _goes_the_other_way(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether the names have the same nouns in another order: `csv_to_json` and `json_to_csv`."""
    ours, theirs = list(map(form, a.topic)), list(map(form, b.topic))
    return form(a.head) != form(b.head) and sorted(ours) == sorted(theirs)


def _is_a_sibling(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether they share just a prefix, as `shell_run` and `shell_eval`, and act on two things."""
    if a.name[-1:] != [a.verb] or b.name[-1:] != [b.verb]:
        return False
    return bool(a.summary and b.summary and not a.senses(a.object) & b.known)


def _differs_in_one_word(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether the summaries differ in one word: "the staff handbook" and "the sales handbook"."""
    if len(a.predicate) != len(b.predicate):
        return False
    meaning = a.thesaurus.meaning
    pairs = zip(map(meaning, a.predicate), map(meaning, b.predicate), strict=True)
    changed = [ours | theirs for ours, theirs in pairs if not ours & theirs]
    # A stop word says nothing, and the inputs are compared elsewhere.
    return len(changed) == 1 and not changed[0] & (a.takes | b.takes | STOP_WORDS)


def _takes_the_other_side(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether they use contrasting words: "current" and "past", or "CSV" and "PDF"."""
    sides = a.thesaurus.sides
    ours, theirs = (
        {sides[w] for w in (*each.name, *each.summary) if w in sides} for each in (a, b)
    )
    return bool(dict(ours - theirs).keys() & dict(theirs - ours).keys())


def _selects_otherwise(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether `a` works "by email" or "from a team", an input that the other lacks."""
    for words, known in ((a.name, b.takes), (a.summary, b.takes | b.known)):
        is_loose = words is a.summary and len(a.inputs) <= len(b.inputs)
        links = {"by"} if is_loose and share_no_convention(a, b) else _SELECTING
        for at in (at for at, word in enumerate(words) if word in links):
            selector = a.senses(a.content(words[at + 1 : at + 4])[:1])
            if selector & a.takes and not selector & known:
                return True
    return False


def _names_another_thing(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether names of one pattern each have a word that the other has no close synonym for."""
    share_a_prefix = a.name[:1] == b.name[:1] != [a.verb]
    return (share_a_pattern(a, b) or share_a_prefix) and _has_own_word(a, b) and _has_own_word(b, a)


def _has_own_word(a: ToolSignature, b: ToolSignature) -> bool:
    close_senses = b.senses(b.name) - b.thesaurus.loose
    return any(not a.thesaurus.meaning(word) & close_senses for word in a.topic)


def _is_narrower(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether a name adds "as ..." or "about" to the other's, or a word where that says "all"."""
    added = set(a.name) - set(b.name)
    narrows_all = "all" in b.name and not added.isdisjoint(a.topic)
    return share_a_pattern(a, b) and (narrows_all or bool(added & {"about", "as"}))


def _does_otherwise(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether names of one pattern have unlike verbs in their summaries, or unlike inputs."""
    if not share_a_pattern(a, b):
        return False
    ours, theirs = (a.thesaurus.action(each.summary_verb) for each in (a, b))
    needs = a.senses(chain(*a.required))
    has_unlike_inputs = bool(needs and b.required) and not needs & b.takes
    return has_unlike_inputs or (bool(ours and theirs) and not ours & theirs)


def _adds_to_what_the_other_creates(a: ToolSignature, b: ToolSignature) -> bool:
    return a.verb == "add" and b.verb != "add" and "existing" in a.summary


def _needs_an_id(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether `a` takes a thing's id, and the other makes one, searches, or takes nothing."""
    if b.action & a.thesaurus.action("create"):
        return (a.head, "id") in a.inputs and not b.senses([a.head]) & b.takes
    if "id" not in a.takes or "id" in b.takes:
        return False
    return not b.inputs or bool(b.takes & a.senses(["keyword"]))


def _needs_more(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether `a` requires more inputs, and the other takes nothing like one of them."""
    things = (words[-2:-1] if words[1:][-1:] == ("id",) else words[-1:] for words in a.required)
    is_lacking = any(not a.senses(thing) & b.takes for thing in things)
    return is_lacking and len(a.required) > len(b.required)


def _may_explain_in_another_language(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether a summary is not English, and so may explain any difference in topic or inputs."""
    familiar = {word for word in a.summary if word in STOP_WORDS or a.thesaurus.has_noun(word)}
    if a.summary_verb or familiar & _ENGLISH or len(familiar) >= min(3, len(a.summary) / 2):
        return False
    return a.topic != b.topic or a.inputs != b.inputs


_DIFFERENCES = (
    _is_for_more,
    _names_the_other,
    _is_the_opposite,
    _goes_the_other_way,
    _is_a_sibling,
    _differs_in_one_word,
    _takes_the_other_side,
    _selects_otherwise,
    _names_another_thing,
    _is_narrower,
    _does_otherwise,
    _adds_to_what_the_other_creates,
    _needs_an_id,
    _needs_more,
    _may_explain_in_another_language,
)
