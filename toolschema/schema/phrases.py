"""Constraints in a few plain words, for a model to read in a description or an error."""

import json
from collections.abc import Iterator

from toolschema.schema.keywords import CONSTRAINTS
from toolschema.schema.node import Definitions, Keywords, is_any, is_never, parts, types_of
from toolschema.values import Json, compact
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
_DEEPEST = 3


def demand(keyword: str, schema: Keywords, definitions: Definitions, depth: int = 0) -> str:
    """What `keyword` asks of a value, to follow "must". Empty if another keyword says it."""
    value = schema[keyword]
    if keyword in _COMPARISONS:
        return f"be {_COMPARISONS[keyword]} {_number(value)}"
    if keyword[3:] in _COUNTED:
        bound = "at least" if keyword.startswith("min") else "at most"
        return f"have {bound} {counted(int(value), _COUNTED[keyword[3:]])}"
    match keyword:
        case "type":
            return "be " + listed((_ARTICLES.get(t, "a ") + t for t in types_of(schema)), "or")
        case "const" | "enum":
            return "be " + choices([value] if keyword == "const" else value)
        case "pattern":
            return f"match the regex {value}"
        case "uniqueItems":
            return "have no duplicates" if value else ""
        case "required":
            return f"have {listed(value)}" if value else ""
        case "dependentRequired":
            pairs = [f"{listed(needs)} if it has {name}" for name, needs in value.items() if needs]
            return f"have {', and '.join(pairs)}" if pairs else ""
    return _Describer(definitions, depth + 1).demand(keyword, schema)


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


def _number(value: float) -> str:
    return str(int(value) if value == int(value) and abs(value) < 1e15 else value)


class _Describer:
    """The demands of keywords that hold schemas. Past a few levels, words stop helping."""

    def __init__(self, definitions: Definitions, depth: int) -> None:
        self._definitions = definitions
        self._depth = depth

    def demand(self, keyword: str, schema: Keywords) -> str:
        value = schema[keyword]
        match keyword:
            case "not":
                return f"not {self._whole(value)}"
            case "anyOf" | "oneOf":
                only = ", but only one of these" if keyword == "oneOf" else ""
                return f"either {', or '.join(map(self._whole, value))}{only}"
            case "allOf":
                return joined([self._whole(part) for part in value])
            case "if":
                return "; ".join(self._branches(schema))
            case "dependentSchemas":
                return "; ".join(f"{self._whole(s)} if it has {name}" for name, s in value.items())
            case "contains":
                return self._contains(schema)
        return joined([f"have {text}" for text in self._members(keyword, schema)])

    def _members(self, keyword: str, schema: Keywords) -> list[str]:
        value = schema[keyword]
        match keyword:
            case "properties":
                subjects = dict(value)
            case "prefixItems":
                subjects = {f"item {index}": item for index, item in enumerate(value, 1)}
            case "patternProperties":
                subjects = {f"values under keys matching {p}": s for p, s in value.items()}
            case "propertyNames":
                subjects = {"each key": value}
            case "items" | "unevaluatedItems":
                subjects = {"each further item" if "prefixItems" in schema else "each item": value}
            case "additionalProperties" | "unevaluatedProperties":
                subjects = {"each other value" if schema.get("properties") else "each value": value}
            case _:
                subjects = {}
        return [self._member(name, s) for name, s in subjects.items() if not is_any(s)]

    def _member(self, subject: str, schema: Keywords | bool) -> str:
        if isinstance(schema, bool) or is_never(schema):
            return f"no {subject.removeprefix('each ')}"
        verb, _, rest = self._whole(schema).partition(" ")
        if verb == "be":
            return f"{subject} {'=' if rest[0] in _LITERAL_STARTS else 'be'} {rest}"
        return f"{subject} that {_THIRD_PERSON.get(verb, 'must ' + verb)} {rest}"

    def _branches(self, schema: Keywords) -> Iterator[str]:
        test = self._whole(schema["if"])
        verb, _, rest = test.partition(" ")
        if not is_any(schema.get("then", True)):
            yield f"{self._whole(schema['then'])} if it {_THIRD_PERSON.get(verb, verb)} {rest}"
        if not is_any(schema.get("else", True)):
            yield f"{self._whole(schema['else'])} if it does not {test}"

    def _contains(self, schema: Keywords) -> str:
        least, most = int(schema.get("minContains", 1)), schema.get("maxContains")
        count = f"at least {least}" if most is None else f"{least} to {int(most)}"
        noun = "item" if (least, most) == (1, None) else "items"
        return f"have {self._member(f'{count} {noun}', schema['contains'])}"

    def _whole(self, schema: Keywords) -> str:
        if self._depth > _DEEPEST:
            return f"fit {compact({k: v for k, v in schema.items() if k in CONSTRAINTS})}"
        demands = [
            demand(keyword, part, self._definitions, self._depth)
            for part in parts(schema, self._definitions, ())
            for keyword in part
            if keyword in CONSTRAINTS and not _goes_without_saying(keyword, part)
        ]
        return joined(demands) or "be anything"


_LITERAL_STARTS = '"-0123456789[{tf'


def _goes_without_saying(keyword: str, schema: Keywords) -> bool:
    if keyword == "type":
        return not schema.keys().isdisjoint(("enum", "const", "properties", "required"))
    return keyword == "$ref"
