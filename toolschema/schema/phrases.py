"""Constraints in a few plain words, for a model to read in a description or an error."""

import json
from typing import NamedTuple

from toolschema.schema.keywords import CONSTRAINTS
from toolschema.schema.node import Definitions, Keywords, is_any, is_never, parts, types_of
from toolschema.values import Json
from toolschema.wording import counted, listed

_COMPARISONS = {
    "minimum": "at least",
    "maximum": "at most",
    "exclusiveMinimum": "above",
    "exclusiveMaximum": "below",
    "multipleOf": "a multiple of",
}
_COUNTED = {"Length": "character", "Items": "item", "Properties": "key"}
_ARTICLES = {"integer": "an ", "array": "an ", "object": "an ", "null": ""}
_THIRD_PERSON = {"be": "is", "have": "has", "match": "matches", "not": "does not"}
# Past this, words stop helping.
_DEEPEST = 4
_MOST_SCHEMAS = 60
_IMPLY_TYPE = ("enum", "const", "properties", "required")


class _Clause(NamedTuple):
    """`predicate` follows "must". An empty `subject` is the value itself."""

    subject: str
    predicate: str


def demand(keyword: str, schema: Keywords, definitions: Definitions) -> str:
    """What `keyword` asks of a value, to follow "must". Empty if it asks nothing by itself."""
    return _predicate(_Reader(definitions).clauses(keyword, schema))


def sentence(keyword: str, schema: Keywords, definitions: Definitions, lead: str = "Must") -> str:
    """The same as a sentence, which starts with `lead` if it speaks of the value as a whole."""
    reader = _Reader(definitions)
    if cases := reader.cases(keyword, schema):
        return " ".join(f"If {_holds(test)}, {_must(then)}." for test, then in cases)
    clauses = reader.clauses(keyword, schema)
    text = _must(clauses)
    if text.startswith("it must"):
        return f"{lead}{text.removeprefix('it must')}."
    is_name = keyword in ("properties", "required")
    return text and f"{text[0] if is_name else text[0].upper()}{text[1:]}."


def choices(values: list[Json]) -> str:
    return listed((json.dumps(value, ensure_ascii=False) for value in values), "or") or "absent"


def joined(demands: list[str]) -> str:
    """Demands as one, without repeating a verb: "be at least 1 and at most 9"."""
    said, last_verb = [], ""
    for text in filter(None, demands):
        verb, _, rest = text.partition(" ")
        said.append(rest if verb == last_verb and verb in ("be", "have") else text)
        last_verb = verb
    return " and ".join(said)


def _by_subject(clauses: list[_Clause]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for subject, predicate in clauses:
        found.setdefault(subject or "it", []).append(predicate)
    return found


def _must(clauses: list[_Clause]) -> str:
    return listed(f"{name} must {joined(own)}" for name, own in _by_subject(clauses).items())


def _holds(clauses: list[_Clause]) -> str:
    said = [
        f"{name} {' and '.join(map(_in_third_person, _telling(own)))}"
        for name, own in _by_subject(clauses).items()
    ]
    return " and ".join(said) or "it is anything"


def _telling(predicates: list[str]) -> list[str]:
    """To say what a key's value is says that it is given."""
    return [predicate for predicate in predicates if predicate != "be given"] or predicates


def _in_third_person(predicate: str) -> str:
    verb, _, rest = predicate.partition(" ")
    return (
        f"is not {rest[3:]}" if predicate.startswith("not be ") else f"{_THIRD_PERSON[verb]} {rest}"
    )


def _predicate(clauses: list[_Clause]) -> str:
    if any(clause.subject for clause in clauses):
        return f"be such that {_holds(clauses)}"
    return joined([clause.predicate for clause in clauses])


def _simple(keyword: str, schema: Keywords) -> str:
    value = schema[keyword]
    if keyword in _COMPARISONS:
        is_whole = value == int(value) and abs(value) < 1e15
        return f"be {_COMPARISONS[keyword]} {int(value) if is_whole else value}"
    if keyword[3:] in _COUNTED:
        bound = "at least" if keyword.startswith("min") else "at most"
        return f"have {bound} {counted(int(value), _COUNTED[keyword[3:]])}"
    match keyword:
        case "type":
            return "be " + listed((_ARTICLES.get(t, "a ") + t for t in types_of(schema)), "or")
        case "const" | "enum":
            return "be " + choices([value] if keyword == "const" else value)
        case "pattern":
            return f"match /{value}/"
        case "uniqueItems" if value:
            return "have no duplicates"
    return ""


def _members(keyword: str, schema: Keywords) -> dict[str, Keywords | bool]:
    """The schemas that `keyword` holds for parts of a value, by what to call those parts."""
    value = schema[keyword]
    match keyword:
        case "properties":
            return dict(value)
        case "prefixItems":
            return {f"item {index}": item for index, item in enumerate(value, 1)}
        case "patternProperties":
            return {f"a value whose key matches /{p}/": member for p, member in value.items()}
        case "propertyNames":
            return {"each key": value}
        case "items" | "unevaluatedItems":
            return {"each further item" if "prefixItems" in schema else "each item": value}
        case "additionalProperties" | "unevaluatedProperties":
            has_others = schema.get("properties") or "patternProperties" in schema
            return {"any other key" if has_others else "each value": value}
    return {}


class _Reader:
    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._depth = 0
        self._schemas = 0

    def clauses(self, keyword: str, schema: Keywords) -> list[_Clause]:
        value = schema[keyword]
        if keyword == "required":
            return [_Clause(name, "be given") for name in value]
        if keyword == "allOf":
            return [clause for part in value for clause in self._whole(part)]
        if predicate := _simple(keyword, schema) or self._compound(keyword, schema):
            return [_Clause("", predicate)]
        return [
            _Clause(f"{name}.{subject}" if subject and " " not in name + subject else name, said)
            for name, member in _members(keyword, schema).items()
            for subject, said in self._of_member(name, member)
        ]

    def cases(self, keyword: str, schema: Keywords) -> list[tuple[list[_Clause], list[_Clause]]]:
        """For a condition: each test, and what must hold if it does."""
        value, found = schema[keyword], []
        if keyword == "if":
            test = self._whole(value)
            found.append((test, self._whole(schema.get("then", True))))
            found.append((self._opposite(test), self._whole(schema.get("else", True))))
        elif keyword in ("dependentRequired", "dependentSchemas"):
            for name, needs in value.items():
                then = self._whole({"required": needs} if isinstance(needs, list) else needs)
                found.append(([_Clause(name, "be given")], then))
        return [(test, then) for test, then in found if then]

    def _compound(self, keyword: str, schema: Keywords) -> str:
        value = schema[keyword]
        if keyword == "not":
            return f"not {_predicate(self._whole(value)) or 'be given'}"
        if keyword in ("anyOf", "oneOf"):
            options = [self._whole(branch) for branch in value]
            only = ", but only one of these" if keyword == "oneOf" else ""
            if any(clause.subject for option in options for clause in option):
                return f"be such that {', or '.join(map(_holds, options))}{only}"
            return ", or ".join(_predicate(option) or "be anything" for option in options) + only
        if keyword == "contains":
            least, most = int(schema.get("minContains", 1)), schema.get("maxContains")
            count = f"at least {least}" if most is None else f"{least} to {int(most)}"
            wanted = _predicate(self._whole(value)) or "be anything"
            return f"have {count} of its items {wanted}"
        cases = [
            f"if {_holds(test)} then {_holds(then)}" for test, then in self.cases(keyword, schema)
        ]
        return f"be such that {', and '.join(cases)}" if cases else ""

    def _of_member(self, name: str, member: Keywords | bool) -> list[_Clause]:
        clauses = self._whole(member)
        if any(" " in name + subject for subject, _ in clauses if subject):
            return [_Clause("", _predicate(clauses))]
        return clauses

    def _opposite(self, test: list[_Clause]) -> list[_Clause]:
        own = _telling([clause.predicate for clause in test])
        if len(_by_subject(test)) == len(own) == 1:
            return [_Clause(test[0].subject, f"not {own[0]}")]
        return [_Clause("that", "not be so")]

    def _whole(self, schema: Keywords | bool) -> list[_Clause]:
        if is_any(schema):
            return []
        if isinstance(schema, bool) or is_never(schema):
            return [_Clause("", "be left out")]
        self._schemas += 1
        if self._depth >= _DEEPEST or self._schemas > _MOST_SCHEMAS:
            return [_Clause("", "be valid")]
        self._depth += 1
        clauses = [
            clause
            for part in parts(schema, self._definitions, ())
            for keyword in part
            if keyword in CONSTRAINTS and (keyword != "type" or part.keys().isdisjoint(_IMPLY_TYPE))
            for clause in self.clauses(keyword, part)
        ]
        self._depth -= 1
        return clauses
