"""Putting constraints in plain words, for a model to read in a description or an error.

A predicate is the text that follows "must", such as "be at least 1". A clause is a predicate with
its subject. Clauses are worded as a rule ("a must be given") or as a fact ("a is given").
"""

import json
from itertools import filterfalse, islice
from typing import NamedTuple

from toolschema.schema.formats import FORMATS
from toolschema.schema.keywords import CONSTRAINTS, IN_PLACE
from toolschema.schema.node import Definitions, Keywords, is_any, is_never, parts, types_of
from toolschema.values import Json
from toolschema.wording import join_words, pluralize

_COMPARISONS = {
    "minimum": "at least",
    "maximum": "at most",
    "exclusiveMinimum": "above",
    "exclusiveMaximum": "below",
    "multipleOf": "a multiple of",
}
_COUNTED = {"Length": "character", "Items": "item", "Properties": "key"}
_ARTICLES = {"integer": "an ", "array": "an ", "object": "an ", "null": ""}
_THIRD_PERSON = {"be": "is", "have": "has", "match": "matches", "meet": "meets"}
_GIVEN = "be given"
_ANYTHING = "be anything"
_SUCH_THAT = "be such that "
# A longer description would not help a model, so it ends in `_TRUNCATED`.
_MAX_DEPTH = 4
_MAX_SCHEMAS = 60
_TRUNCATED = "meet further rules"

_EVALUATING = ("$ref", *IN_PLACE)
_IMPLY_TYPE = ("enum", "const", "format", "properties", "required")


class _Clause(NamedTuple):
    """`predicate` follows "must". An empty `subject` is the value itself."""

    subject: str
    predicate: str


def describe_constraint(keyword: str, schema: Keywords, definitions: Definitions) -> str:
    """Return the predicate for one keyword, such as "be at least 1". Empty if it asks nothing."""
    return _predicate(_Describer(definitions).clauses(keyword, schema))


def constraint_sentence(
    keyword: str, schema: Keywords, definitions: Definitions, lead: str = "Must"
) -> str:
    """Describe one keyword in a sentence. `lead` replaces an opening "It must"."""
    describer = _Describer(definitions)
    if cases := describer.cases(keyword, schema):
        return " ".join(
            f"If {_as_fact(test)}, {_as_rule(then)}." if test else _as_sentence(then, lead)
            for test, then in cases
        )
    return _as_sentence(describer.clauses(keyword, schema), lead)


def _as_sentence(clauses: list[_Clause], lead: str) -> str:
    text = _as_rule(clauses)
    if text.startswith("it must"):
        return f"{lead}{text.removeprefix('it must')}."
    # A property's name keeps its case. Other subjects, such as "each item", contain a space.
    is_name = not clauses or " " not in clauses[0].subject
    return text and f"{text[0] if is_name else text[0].upper()}{text[1:]}."


def list_values(values: list[Json]) -> str:
    """List values as JSON, joined by "or"."""
    return join_words((json.dumps(value, ensure_ascii=False) for value in values), "or") or "absent"


def join_predicates(predicates: list[str]) -> str:
    """Join predicates without repeating a verb: "be at least 1 and at most 9"."""
    phrases, last_verb = [], ""
    for text in sorted(dict.fromkeys(filter(None, predicates)), key=_rank):
        verb, _, rest = text.partition(" ")
        phrases.append(rest if verb == last_verb and verb in ("be", "have") else text)
        last_verb = "" if text == _GIVEN else verb
    return " and ".join(phrases)


def _rank(predicate: str) -> int:
    """Order predicates: presence first, then a lower bound before an upper one."""
    if predicate == _GIVEN:
        return 0
    if predicate.startswith(("be at most", "be below")):
        return 2
    return 1 if predicate.startswith("be ") else 3


def _either(predicates: list[str]) -> str:
    """Join predicates with "or", sharing the verb if possible: "be a string, a number or null"."""
    predicates = list(dict.fromkeys(predicates))
    if all(p.startswith("be ") and " and " not in p and " or " not in p for p in predicates):
        return "be " + join_words((predicate[3:] for predicate in predicates), "or")
    return ", or ".join(predicates)


def _negated(predicate: str) -> str:
    if ", or " in predicate and not predicate.startswith(_SUCH_THAT):
        return f"not either {predicate}"
    return predicate[4:] if predicate.startswith("not ") else f"not {predicate}"


def _by_subject(clauses: list[_Clause]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for subject, predicate in clauses:
        found.setdefault(subject or "it", []).append(predicate)
    return found


def _as_rule(clauses: list[_Clause]) -> str:
    """Word clauses as a rule: "a must be given"."""
    subjects_by_predicate: dict[str, list[str]] = {}
    for name, own in _by_subject(clauses).items():
        subjects_by_predicate.setdefault(join_predicates(own), []).append(name)
    phrases = []
    for wanted, names in subjects_by_predicate.items():
        must = "must each" if len(names) > 1 and wanted != _GIVEN else "must"
        phrases.append(f"{join_words(names)} {must} {wanted}")
    return join_words(phrases)


def _as_fact(clauses: list[_Clause]) -> str:
    """Word clauses as a fact: "a is given"."""
    clauses = list(dict.fromkeys(clauses))
    phrases = [
        f"{name} {' and '.join(map(_in_third_person, _without_presence(own)))}"
        for name, own in _by_subject(list(filterfalse(_wraps_fact, clauses))).items()
    ]
    for _, predicate in filter(_wraps_fact, clauses):
        fact = predicate.removeprefix(_SUCH_THAT)
        if ", or " in fact or fact.startswith("if "):
            fact = f"({fact})"  # to show where it ends
        phrases.append(fact)
    return " and ".join(phrases) or "it is anything"


def _wraps_fact(clause: _Clause) -> bool:
    """Whether a clause is "it must be such that X", which as a fact is just "X"."""
    return not clause.subject and clause.predicate.startswith(_SUCH_THAT)


def _has_own_subjects(clauses: list[_Clause]) -> bool:
    """Whether some clause is about a key or an item, rather than the value itself."""
    return any(clause.subject or _wraps_fact(clause) for clause in clauses)


def _without_presence(predicates: list[str]) -> list[str]:
    """Drop "be given" if anything else is said of the key, since that implies it."""
    return [predicate for predicate in predicates if predicate != _GIVEN] or predicates


def _in_third_person(predicate: str) -> str:
    verb, _, rest = predicate.partition(" ")
    if verb == "not":
        return f"is not {rest[3:]}" if rest.startswith("be ") else f"does not {rest}"
    return f"{_THIRD_PERSON[verb]} {rest}"


def _predicate(clauses: list[_Clause]) -> str:
    """Word clauses to follow "must": "be such that a is given"."""
    if any(clause.subject for clause in clauses):
        return f"be such that {_as_fact(clauses)}"
    return join_predicates([clause.predicate for clause in clauses])


def _amount(least: float | None, most: float | None, noun: str) -> str:
    if most is None:
        return f"at least {pluralize(int(least or 0), noun)}"
    upper = pluralize(int(most), noun)
    if not least:
        return f"at most {upper}"
    return f"exactly {upper}" if least == most else f"{int(least):,} to {upper}"


def _simple_predicate(keyword: str, schema: Keywords) -> str:
    """Describe a keyword that holds no schema. Empty for any other."""
    value = schema[keyword]
    if keyword in _COMPARISONS:
        is_whole = value == int(value) and abs(value) < 1e15
        return f"be {_COMPARISONS[keyword]} {int(value) if is_whole else value}"
    if keyword[3:] in _COUNTED:
        what = keyword[3:]
        return f"have {_amount(schema.get(f'min{what}'), schema.get(f'max{what}'), _COUNTED[what])}"
    match keyword:
        case "type":
            return "be " + join_words((_ARTICLES.get(t, "a ") + t for t in types_of(schema)), "or")
        case "const" | "enum":
            return "be " + list_values([value] if keyword == "const" else value)
        case "format" if value in FORMATS:
            return f'be {FORMATS[value].noun} such as "{FORMATS[value].example}"'
        case "pattern":
            return f"match /{value}/"
        case "uniqueItems" if value:
            return "have no duplicates"
    return ""


def _subschemas_by_subject(keyword: str, schema: Keywords) -> dict[str, Keywords | bool]:
    """Return the subschemas of `keyword` by the subject that each is about, such as "each item"."""
    value = schema[keyword]
    # `unevaluated...` also skips the members that `$ref` and in-place applicators describe.
    has_others = keyword.startswith("unevaluated") and not schema.keys().isdisjoint(_EVALUATING)
    match keyword:
        case "properties":
            return dict(value)
        case "prefixItems":
            return {f"item {index}": item for index, item in enumerate(value, 1)}
        case "patternProperties":
            return {f"a value whose key matches /{p}/": member for p, member in value.items()}
        case "propertyNames":
            return {"each key": {key: v for key, v in value.items() if key != "type"}}
        case "items" | "unevaluatedItems":
            has_others = has_others or "prefixItems" in schema
            return {"each further item" if has_others else "each item": value}
        case "additionalProperties" | "unevaluatedProperties":
            has_others = (
                has_others or bool(schema.get("properties")) or "patternProperties" in schema
            )
            return {"any other key" if has_others else "each value": value}
    return {}


def _keywords_to_describe(schema: Keywords) -> list[str]:
    """List the keywords that constrain a value, without a `type` that the others imply."""
    found = [keyword for keyword in schema if keyword in CONSTRAINTS]
    if schema.get("format") in FORMATS:
        found.append("format")
    if "type" in found and any(keyword in _IMPLY_TYPE for keyword in found):
        found.remove("type")
    return found


def _opposite(test: list[_Clause]) -> list[_Clause]:
    """Negate the test of an `if`, for its `else`. A compound test becomes "that is not so"."""
    own = _without_presence([clause.predicate for clause in test])
    if len(_by_subject(test)) == len(own) == 1:
        return [_Clause(test[0].subject, _negated(own[0]))]
    return [_Clause("that", "not be so")]


class _Describer:
    """Turns keywords into clauses, down to a limited depth and number of schemas."""

    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._depth = 0
        self._schema_count = 0

    def clauses(self, keyword: str, schema: Keywords) -> list[_Clause]:
        """Describe one keyword of `schema`."""
        value = schema[keyword]
        if keyword == "required":
            return [_Clause(name, _GIVEN) for name in value]
        if keyword == "allOf":
            return [clause for part in value for clause in self._all_clauses(part)]
        if predicate := _simple_predicate(keyword, schema) or self._compound_predicate(
            keyword, schema
        ):
            return [_Clause("", predicate)]
        return [
            _Clause(f"{name}.{subject}" if subject and " " not in name + subject else name, phrases)
            for name, member in islice(
                _subschemas_by_subject(keyword, schema).items(), _MAX_SCHEMAS
            )
            for subject, phrases in self._member_clauses(name, member)
        ]

    def cases(self, keyword: str, schema: Keywords) -> list[tuple[list[_Clause], list[_Clause]]]:
        """Split a conditional keyword into pairs of test and consequence. Others have none."""
        value, found = schema[keyword], []
        if keyword == "if":
            test = [] if is_never(value) else self._all_clauses(value)
            if not is_never(value):
                found.append((test, self._all_clauses(schema.get("then", True))))
            if test or is_never(value):
                found.append(
                    (test and _opposite(test), self._all_clauses(schema.get("else", True)))
                )
        elif keyword in ("dependentRequired", "dependentSchemas"):
            for name, needs in value.items():
                then = self._all_clauses({"required": needs} if isinstance(needs, list) else needs)
                found.append(([_Clause(name, _GIVEN)], then))
        return [(test, then) for test, then in found if then]

    def _compound_predicate(self, keyword: str, schema: Keywords) -> str:
        value = schema[keyword]
        if keyword == "not":
            refused = self._all_clauses(value)
            if len(refused) > 1:
                return f"not be such that {_as_fact(refused)}"
            return _negated(_predicate(refused) or _GIVEN)
        if keyword in ("anyOf", "oneOf"):
            options = [self._all_clauses(branch) for branch in value if not is_never(branch)]
            only = ", but only one of these" if keyword == "oneOf" and len(options) > 1 else ""
            if any(map(_has_own_subjects, options)):
                return f"be such that {', or '.join(dict.fromkeys(map(_as_fact, options)))}{only}"
            return _either([_predicate(o) or _ANYTHING for o in options] or ["be left out"]) + only
        if keyword == "contains":
            return self._contains_predicate(schema)
        cases = [
            f"if {_as_fact(test)} then {_as_fact(then)}"
            for test, then in self.cases(keyword, schema)
        ]
        return f"be such that {', and '.join(cases)}" if cases else ""

    def _contains_predicate(self, schema: Keywords) -> str:
        amount = _amount(schema.get("minContains", 1), schema.get("maxContains"), "item")
        wanted = self._all_clauses(schema["contains"])
        if not wanted:
            return f"have {amount}"
        test = _as_fact(wanted)
        if _has_own_subjects(wanted):
            return f"have {amount} in which {test}"
        lead = " that" if amount.endswith("item") else " of which each"
        return f"have {amount}{lead}{test.removeprefix('it')}"

    def _member_clauses(self, name: str, member: Keywords | bool) -> list[_Clause]:
        """Describe a property or item. Its subjects stay only if they can form a path: `a.b`."""
        clauses = self._all_clauses(member)
        if any(" " in name + subject for subject, _ in clauses if subject):
            return [_Clause("", _predicate(clauses))]
        return clauses

    def _all_clauses(self, schema: Keywords | bool) -> list[_Clause]:
        """Describe every constraint of `schema`."""
        if is_any(schema):
            return []
        if isinstance(schema, bool) or is_never(schema):
            return [_Clause("", "be left out")]
        self._schema_count += 1
        if self._depth >= _MAX_DEPTH or self._schema_count > _MAX_SCHEMAS:
            return [_Clause("", _TRUNCATED)]
        self._depth += 1
        clauses = [
            clause
            for part in parts(schema, self._definitions, ())
            for keyword in _keywords_to_describe(part)
            for clause in self.clauses(keyword, part)
        ]
        self._depth -= 1
        return clauses
