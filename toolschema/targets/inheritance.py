"""Combining the facts of several profiles: by `extends`, and across a vendor's forms."""

from collections.abc import Callable, Iterable

from toolschema.targets.constructs import Construct
from toolschema.targets.limits import STRICT_BUDGETS
from toolschema.targets.target import ANY_OTHER, Fact, Target

# A fallback exists to accept these, so a strict form's facts about them do not carry over to it.
_ONLY_OF_STRICT_FORMS = frozenset({
    Construct.OPEN_OBJECT, Construct.OPTIONAL_PROPERTY, Construct.FREE_FORM_OBJECT,
    Construct.UNTYPED_VALUE, Construct.RECURSION, *STRICT_BUDGETS,
})  # fmt: skip


def overridden(inherited: list[Fact], own: list[Fact]) -> list[Fact]:
    """Override `inherited` with `own`. A fact replaces those on its subject, and `*` its topic."""
    replaced = {(fact.topic, name) for fact in own for name in fact.of}

    def is_kept(fact: Fact, name: str) -> bool:
        return (fact.topic, name) not in replaced and (fact.topic, ANY_OTHER) not in replaced

    return _filter_subjects(inherited, is_kept) + own


def assumed(facts: list[Fact]) -> list[Fact]:
    """Mark another vendor's facts as uncertain, and turn `refused` into `doubtful`."""
    guesses = [fact._replace(confidence="uncertain") for fact in facts]
    return [f._replace(status="doubtful") if f.status == "refused" else f for f in guesses]


def merge_into_form(facts: list[Fact], form: Target, from_strict: bool) -> list[Fact]:
    """Merge a vendor's `facts` into those of a built-in `form` that it uses.

    If either restricts something, the restriction is kept. For fields, the vendor's facts win.
    """

    def applies(fact: Fact, name: str) -> bool:
        if from_strict and name in _ONLY_OF_STRICT_FORMS:
            return False
        if fact.status != "accepted" or fact.topic == "fields":
            return True
        on_form = form.facts_for(fact.topic, name) or form.facts_for(fact.topic, ANY_OTHER)
        return name != ANY_OTHER and all(other.status == "accepted" for other in on_form)

    carried = _filter_subjects(facts, applies)
    # Several facts can hold for one name or limit, so those are added and replace nothing.
    added = [fact for fact in carried if fact.topic in ("names", "limits")]
    return added + overridden(form.facts, [fact for fact in carried if fact not in added])


def _filter_subjects(facts: Iterable[Fact], keeps: Callable[[Fact, str], bool]) -> list[Fact]:
    """Keep of each fact the subjects that pass, and drop a fact that has none left."""
    narrowed = (fact._replace(of=tuple([n for n in fact.of if keeps(fact, n)])) for fact in facts)
    return [fact for fact in narrowed if fact.of]
