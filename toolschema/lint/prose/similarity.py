"""Whether two tools do the same job, and nothing in them tells a model which one to call."""

from toolschema.lint.prose.differences import differ, share_no_convention, share_verb_and_style
from toolschema.lint.prose.signature import ToolSignature
from toolschema.lint.prose.thesaurus import NO_SENSES, Senses, term_stem


def overlap(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether two tools have the same action and topic, and none of the known differences."""
    is_same_job = (_same_action(a, b) and _same_topic(a, b)) or _same_core_topic(a, b)
    return is_same_job and not differ(a, b)


def names_are_synonyms(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether overlapping tools' names match word for word: `get_weather`, `fetch_weather`."""
    noun_senses = a.thesaurus.noun_senses
    return (
        a.verb in a.name
        and b.verb in b.name
        and len(a.name) == len(b.name)
        and len(a.topic) == len(b.topic)
        and bool(a.action & b.action)
        and all(
            noun_senses(one) & noun_senses(other)
            for one, other in zip(a.topic, b.topic, strict=True)
        )
    )


def _same_core_topic(a: ToolSignature, b: ToolSignature) -> bool:
    """Match two authors' tools loosely: `check_flight` and `get_flight_status`.

    The action may come from the summary, and one name may add a noun such as "status".
    """
    if not (
        a.core_topic
        and b.core_topic
        and share_no_convention(a, b)
        and a.possible_actions & b.possible_actions
    ):
        return False
    noun_senses, both_ways = a.thesaurus.noun_senses, ((a, b), (b, a))
    return (
        (a.core_topic == a.topic or b.core_topic == b.topic)
        and all(
            noun_senses(word) & other.all_senses
            for one, other in both_ways
            for word in one.core_topic
        )
        and any(
            noun_senses(one.core_topic[-1])
            & other.senses([*other.core_topic, *other.summary_object])
            for one, other in both_ways
        )
    )


def _same_action(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether the verbs are synonyms. Close ones are needed if only the summaries' verbs differ."""
    shared = a.action & b.action
    differ_only_in_verb = a.predicate and a.predicate == b.predicate and a.summary != b.summary
    needs_close_synonyms = differ_only_in_verb and a.verb != b.verb
    return bool(shared - a.thesaurus.loose_senses if needs_close_synonyms else shared)


def _same_topic(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether each is about what the other names, and at least one acts on it."""
    ignored = a.thesaurus.loose_senses if share_verb_and_style(a, b) else NO_SENSES
    return (
        _is_about(a, b, ignored)
        and _is_about(b, a, ignored)
        and (_acts_on(a, b.head, ignored) or _acts_on(b, a.head, ignored))
    )


def _is_about(a: ToolSignature, b: ToolSignature, ignored: Senses) -> bool:
    """Whether `a` mentions each word of `b`'s topic, and acts on or takes `b`'s head noun."""
    noun_senses = a.thesaurus.noun_senses
    if not all((noun_senses(word) - ignored) & a.all_senses for word in b.topic):
        return False
    # `get_user_name` gets only a part of what `get_user` gets, even if that takes a `user_name`.
    is_part = term_stem(a.head) in map(term_stem, b.topic)
    is_involved = not is_part and bool((noun_senses(b.head) - ignored) & a.name_and_input_senses)
    return is_involved or _acts_on(a, b.head, ignored)


def _acts_on(a: ToolSignature, thing: str, ignored: Senses) -> bool:
    objects = a.senses([a.head, a.verb_noun, *a.summary_object])
    return bool((a.thesaurus.noun_senses(thing) - ignored) & objects)
