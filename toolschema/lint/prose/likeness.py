"""Whether two tools do the same job, and nothing in them tells a model which one to call."""

import re
from itertools import chain

from toolschema.lint.prose.signature import ToolSignature, is_plural
from toolschema.lint.prose.thesaurus import NO_SENSES, Senses, form
from toolschema.lint.prose.words import STOP_WORDS, name_words

_ENGLISH = frozenset({"and", "for", "from", "into", "of", "that", "the", "with"})
_SELECTING = frozenset({"by", "from", "in", "on", "to"})


def overlap(a: ToolSignature, b: ToolSignature) -> bool:
    if not ((_same_action(a, b) and _same_topic(a, b)) or _same_gist(a, b)):
        return False
    return not any(differs(a, b) or differs(b, a) for differs in _DIFFERENCES)


def _are_strangers(a: ToolSignature, b: ToolSignature) -> bool:
    """They share no pattern of name, wording or inputs, so their choice of words means less."""
    return (
        a.name[:1] != b.name[:1]
        and bool(a.summary and b.summary)
        and a.summary[0] != b.summary[0]
        and (a.inputs != b.inputs or not a.inputs)
    )


def _same_gist(a: ToolSignature, b: ToolSignature) -> bool:
    """Strangers may word the action loosely, and one of them may round off its name."""
    if not (a.gist and b.gist and _are_strangers(a, b) and a.actions & b.actions):
        return False
    meaning, both_ways = a.thesaurus.meaning, ((a, b), (b, a))
    return (
        (a.gist == a.topic or b.gist == b.topic)
        and all(meaning(word) & other.known for job, other in both_ways for word in job.gist)
        and any(
            meaning(job.gist[-1]) & other.senses([*other.gist, *other.object])
            for job, other in both_ways
        )
    )


def _same_action(a: ToolSignature, b: ToolSignature) -> bool:
    """Descriptions that differ only in the verb use loose synonyms for two actions."""
    shared = a.action & b.action
    is_family = a.predicate and a.predicate == b.predicate and a.summary != b.summary
    return bool(shared - a.thesaurus.loose if is_family and a.verb != b.verb else shared)


def _same_topic(a: ToolSignature, b: ToolSignature) -> bool:
    """Each is about what the other names, and at least one acts on it."""
    # Names with one verb and one style are one author's, who means two things by two nouns.
    is_family = a.verb == b.verb and a.tool.name.islower() == b.tool.name.islower()
    ignored = a.thesaurus.loose if is_family else NO_SENSES
    return (
        _is_about(a, b, ignored)
        and _is_about(b, a, ignored)
        and (_acts_on(a, b.head, ignored) or _acts_on(b, a.head, ignored))
    )


def _is_about(job: ToolSignature, other: ToolSignature, ignored: Senses) -> bool:
    """No word of the other's topic is news to `job`, and its head is more than an aside."""
    meaning = job.thesaurus.meaning
    if not all((meaning(word) - ignored) & job.known for word in other.topic):
        return False
    # `get_user_name` is for a part of what `get_user` gets, even if that one takes a `user_name`.
    is_part = form(job.head) in map(form, other.topic)
    is_involved = not is_part and bool((meaning(other.head) - ignored) & job.involves)
    return is_involved or _acts_on(job, other.head, ignored)


def _acts_on(job: ToolSignature, thing: str, ignored: Senses) -> bool:
    objects = job.senses([job.head, job.deed, *job.object])
    return bool((job.thesaurus.meaning(thing) - ignored) & objects)


def _names_the_other(job: ToolSignature, other: ToolSignature) -> bool:
    text, name = job.tool.description or "", other.tool.name
    # A name such as `search` is also a plain word.
    lead = r"(?<![\w-])" if len(name_words(name)) > 1 else r"(?:[`'\"]|\b(?i:use|see|call|unlike) )"
    return name in text and bool(re.search(rf"{lead}{re.escape(name)}(?![\w-])", text))


def _is_for_more(job: ToolSignature, other: ToolSignature) -> bool:
    """`list_orders` against `get_order`, and `get_orders_status` against `get_order_status`."""
    thesaurus = job.thesaurus
    if job.action & other.action & thesaurus.action("search"):
        return False
    if job.is_for_many and not other.is_for_many:
        if _are_strangers(job, other) and not job.says_many and _take_alike(job, other):
            return False
        # To change many things takes a list of them, whatever synonym the name uses.
        if form(job.head) != form(other.head) and not job.action & thesaurus.action("show"):
            return any(is_plural(word) for word in chain(*job.inputs))
        return thesaurus.uncounted.isdisjoint([job.head, other.head])
    singular = {form(word) for word in other.topic if word != other.head and not is_plural(word)}
    return any(is_plural(word) and form(word) in singular for word in job.topic)


def _take_alike(job: ToolSignature, other: ToolSignature) -> bool:
    """Both look something up, neither by a list nor by what it returns."""
    if not job.actions & job.thesaurus.action("show"):
        return False
    if not job.inputs or not other.inputs or any(is_plural(w) for w in chain(*job.inputs)):
        return False
    return other.inputs[0] != ("id",) and not other.senses([other.head]) & other.takes


def _is_the_opposite(job: ToolSignature, other: ToolSignature) -> bool:
    """`lamp_on` against `lamp_off`, and `pin_post` against `unpin_post`."""
    theirs = set(other.name) - set(job.name)
    return any(
        theirs & {job.thesaurus.opposites.get(word), f"un{word}", f"de{word}", f"dis{word}"}
        for word in set(job.name) - set(other.name)
    )


def _goes_the_other_way(job: ToolSignature, other: ToolSignature) -> bool:
    """`csv_to_json` against `json_to_csv`, and `team_projects` against `project_teams`."""
    ours, theirs = list(map(form, job.topic)), list(map(form, other.topic))
    return form(job.head) != form(other.head) and sorted(ours) == sorted(theirs)


def _is_a_sibling(job: ToolSignature, other: ToolSignature) -> bool:
    """In `shell_run` and `shell_eval` the shared word is only a prefix, so the objects decide."""
    if job.name[-1:] != [job.verb] or other.name[-1:] != [other.verb]:
        return False
    return bool(job.summary and other.summary and not job.senses(job.object) & other.known)


def _differs_in_one_word(job: ToolSignature, other: ToolSignature) -> bool:
    """One says "the staff handbook" where the other says "the sales handbook"."""
    if len(job.predicate) != len(other.predicate):
        return False
    meaning = job.thesaurus.meaning
    pairs = zip(map(meaning, job.predicate), map(meaning, other.predicate), strict=True)
    changed = [ours | theirs for ours, theirs in pairs if not ours & theirs]
    # A stop word says nothing, and the inputs are compared elsewhere.
    return len(changed) == 1 and not changed[0] & (job.takes | other.takes | STOP_WORDS)


def _takes_the_other_side(job: ToolSignature, other: ToolSignature) -> bool:
    """One says "current" and the other "past", or one "CSV" and the other "PDF"."""
    sides = job.thesaurus.sides
    ours, theirs = ({sides[w] for w in (*j.name, *j.summary) if w in sides} for j in (job, other))
    return bool(dict(ours - theirs).keys() & dict(theirs - ours).keys())


def _selects_otherwise(job: ToolSignature, other: ToolSignature) -> bool:
    """It says that it works "by email" or "from a team", an input that is news to the other."""
    for words, known in ((job.name, other.takes), (job.summary, other.takes | other.known)):
        is_loose = words is job.summary and len(job.inputs) <= len(other.inputs)
        links = {"by"} if is_loose and _are_strangers(job, other) else _SELECTING
        for at in (at for at, word in enumerate(words) if word in links):
            selector = job.senses(job.content(words[at + 1 : at + 4])[:1])
            if selector & job.takes and not selector & known:
                return True
    return False


def _needs_an_id(job: ToolSignature, other: ToolSignature) -> bool:
    """It works on a thing that is known, and the other makes one, looks for one or needs none."""
    if other.action & job.thesaurus.action("create"):
        return (job.head, "id") in job.inputs and not other.senses([job.head]) & other.takes
    if "id" not in job.takes or "id" in other.takes:
        return False
    return not other.inputs or bool(other.takes & job.senses(["keyword"]))


def _needs_more(job: ToolSignature, other: ToolSignature) -> bool:
    """It requires more inputs, and the other takes nothing like one of them."""
    things = (words[-2:-1] if words[1:][-1:] == ("id",) else words[-1:] for words in job.required)
    is_lacking = any(not job.senses(thing) & other.takes for thing in things)
    return is_lacking and len(job.required) > len(other.required)


def _may_explain_in_another_language(job: ToolSignature, other: ToolSignature) -> bool:
    """A summary that is not English cannot be read, so topic and inputs must be the very same."""
    familiar = {word for word in job.summary if word in STOP_WORDS or job.thesaurus.has_noun(word)}
    if job.summary_verb or familiar & _ENGLISH or len(familiar) >= min(3, len(job.summary) / 2):
        return False
    return job.topic != other.topic or job.inputs != other.inputs


_DIFFERENCES = (
    _is_for_more,
    _names_the_other,
    _is_the_opposite,
    _goes_the_other_way,
    _is_a_sibling,
    _differs_in_one_word,
    _takes_the_other_side,
    _selects_otherwise,
    _needs_an_id,
    _needs_more,
    _may_explain_in_another_language,
)
