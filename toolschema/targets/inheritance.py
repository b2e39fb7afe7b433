"""Combining the facts of several profiles: by `extends`, and across a vendor's forms."""

from collections.abc import Callable, Iterable

from toolschema.targets.constructs import Construct
from toolschema.targets.limits import STRICT_BUDGETS
from toolschema.targets.target import ANY_OTHER, Fact, Target

# A fallback is there to take these, so a strict form's word on them stops at that form.
_ONLY_OF_STRICT_FORMS = frozenset({
    Construct.OPEN_OBJECT, Construct.OPTIONAL_PROPERTY, Construct.FREE_FORM_OBJECT,
    Construct.UNTYPED_VALUE, Construct.RECURSION, *STRICT_BUDGETS,
})  # fmt: skip


def overridden(inherited: list[Fact], own: list[Fact]) -> list[Fact]:
    """Put `own` over `inherited`. A fact replaces those on its subject, and `*` its whole topic."""
    replaced = {(fact.topic, name) for fact in own for name in fact.of}

    def stands(fact: Fact, name: str) -> bool:
        return (fact.topic, name) not in replaced and (fact.topic, ANY_OTHER) not in replaced

    return _narrowed(inherited, stands) + own


def assumed(facts: list[Fact]) -> list[Fact]:
    """Take over another vendor's facts as guesses: what that one refuses, this one only may."""
    guesses = [fact._replace(confidence="uncertain") for fact in facts]
    return [f._replace(status="doubtful") if f.status == "refused" else f for f in guesses]


def carried_over(facts: list[Fact], form: Target, from_strict: bool) -> list[Fact]:
    """Add a vendor's facts to those of a form that it borrows. What either objects to stands."""

    def holds(fact: Fact, name: str) -> bool:
        if from_strict and name in _ONLY_OF_STRICT_FORMS:
            return False
        if fact.status != "accepted" or fact.topic == "fields":
            return True
        on_form = form.facts_for(fact.topic, name) or form.facts_for(fact.topic, ANY_OTHER)
        return name != ANY_OTHER and all(other.status == "accepted" for other in on_form)

    carried = _narrowed(facts, holds)
    # Several facts can hold for one name or limit, so those are added and replace nothing.
    added = [fact for fact in carried if fact.topic in ("names", "limits")]
    return added + overridden(form.facts, [fact for fact in carried if fact not in added])


def _narrowed(facts: Iterable[Fact], keeps: Callable[[Fact, str], bool]) -> list[Fact]:
    """Keep of each fact the subjects that pass, and drop a fact that has none left."""
    narrowed = (fact._replace(of=tuple([n for n in fact.of if keeps(fact, n)])) for fact in facts)
    return [fact for fact in narrowed if fact.of]
