"""Whether two tools do the same job, and nothing in them tells a model which one to call."""

from toolschema.lint.prose.differences import differ, share_a_pattern, share_no_convention
from toolschema.lint.prose.signature import ToolSignature
from toolschema.lint.prose.thesaurus import NO_SENSES, Senses, form


def overlap(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether two tools have one action and one topic, and none of the known differences."""
    is_one_job = (_same_action(a, b) and _same_topic(a, b)) or _same_core_topic(a, b)
    return is_one_job and not differ(a, b)


def names_are_synonyms(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether overlapping tools' names match word for word: `get_weather`, `fetch_weather`."""
    meaning = a.thesaurus.meaning
    return (
        a.verb in a.name
        and b.verb in b.name
        and len(a.name) == len(b.name)
        and len(a.topic) == len(b.topic)
        and bool(a.action & b.action)
        and all(meaning(one) & meaning(other) for one, other in zip(a.topic, b.topic, strict=True))
    )


def _same_core_topic(a: ToolSignature, b: ToolSignature) -> bool:
    """Match two authors' tools loosely: `check_flight` and `get_flight_status`.

    The action may come from the summary, and one name may add a light word such as "status".
    """
    if not (a.core_topic and b.core_topic and share_no_convention(a, b) and a.actions & b.actions):
        return False
    meaning, both_ways = a.thesaurus.meaning, ((a, b), (b, a))
    return (
        (a.core_topic == a.topic or b.core_topic == b.topic)
        and all(meaning(word) & other.known for one, other in both_ways for word in one.core_topic)
        and any(
            meaning(one.core_topic[-1]) & other.senses([*other.core_topic, *other.object])
            for one, other in both_ways
        )
    )


def _same_action(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether the verbs are synonyms. Close ones are needed if only the summaries' verbs differ."""
    shared = a.action & b.action
    is_family = a.predicate and a.predicate == b.predicate and a.summary != b.summary
    return bool(shared - a.thesaurus.loose if is_family and a.verb != b.verb else shared)


def _same_topic(a: ToolSignature, b: ToolSignature) -> bool:
    """Whether each is about what the other names, and at least one acts on it."""
    ignored = a.thesaurus.loose if share_a_pattern(a, b) else NO_SENSES
    return (
        _is_about(a, b, ignored)
        and _is_about(b, a, ignored)
        and (_acts_on(a, b.head, ignored) or _acts_on(b, a.head, ignored))
    )


def _is_about(a: ToolSignature, b: ToolSignature, ignored: Senses) -> bool:
    """Whether `a` knows each word of the other's topic, and acts on or takes its head noun."""
    meaning = a.thesaurus.meaning
    if not all((meaning(word) - ignored) & a.known for word in b.topic):
        return False
    # `get_user_name` is for a part of what `get_user` gets, even if that one takes a `user_name`.
    is_part = form(a.head) in map(form, b.topic)
    is_involved = not is_part and bool((meaning(b.head) - ignored) & a.involves)
    return is_involved or _acts_on(a, b.head, ignored)


def _acts_on(a: ToolSignature, thing: str, ignored: Senses) -> bool:
    objects = a.senses([a.head, a.verb_noun, *a.object])
    return bool((a.thesaurus.meaning(thing) - ignored) & objects)
