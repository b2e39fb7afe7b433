"""Random schemas, random edits: a verdict of "not breaking" must hold for every value tried.

`jsonschema` alone judges the values. By convention, they have no undeclared keys where an object
declares properties and is silent on others.
"""

import copy
import json
import random
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from tests.support import spec_of, tool
from toolschema.diff.tools import compare

NAMES = ["a", "b", "c", "x1"]
TEXTS = ["", "a", "b", "ab", "abc", "x1", "B"]
NUMBERS = [-1, 0, 1, 2, 3, 4, 6, 0.5, 2.5]
SCALARS = [*TEXTS, *NUMBERS, True, False, None]
TYPES = ["string", "integer", "number", "boolean", "null", "array", "object"]
BOUNDS = {
    "string": ["minLength", "maxLength"],
    "number": ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"],
    "array": ["minItems", "maxItems"],
    "object": ["minProperties", "maxProperties"],
}


def some(rng, choices, most=3):
    return rng.sample(choices, rng.randint(1, most))


def scalar(rng):
    kind = rng.choice(["string", "integer", "number", "listed", "several"])
    if kind == "listed":
        return {"enum": rng.sample(SCALARS[:9] + SCALARS[-1:], 3)}
    if kind == "several":
        return {"type": some(rng, TYPES[:5])}
    return {"type": kind} | (limit(rng, kind) if rng.random() < 0.6 else {})


def limit(rng, kind):
    if kind == "string" and rng.random() < 0.4:
        return {"pattern": rng.choice(["^a", "b$", "^[a-z]*$"])}
    if kind in ("integer", "number") and rng.random() < 0.3:
        return {"multipleOf": rng.choice([0.5, 2, 3, 4])}
    return {rng.choice(BOUNDS.get(kind, BOUNDS["number"])): rng.randint(0, 3)}


def check_on(rng):
    """A schema for use inside a condition."""
    name = rng.choice(NAMES)
    return rng.choice(
        [
            {"required": [name]},
            {"properties": {name: scalar(rng)}},
            {"properties": {name: scalar(rng)}, "required": [name]},
        ]
    )


def condition(rng):
    first, second = rng.sample(NAMES, 2)
    return rng.choice(
        [
            {"if": check_on(rng), rng.choice(["then", "else"]): check_on(rng)},
            {"not": check_on(rng)},
            {"dependentRequired": {first: [second]}},
            {"dependentSchemas": {first: check_on(rng)}},
            {"propertyNames": limit(rng, "string")},
            {"patternProperties": {rng.choice(["^x", "^[ax]"]): scalar(rng)}},
            {rng.choice(["anyOf", "oneOf", "allOf"]): [check_on(rng), check_on(rng)]},
            limit(rng, "object"),
        ]
    )


def record(rng, depth):
    names = some(rng, NAMES)
    made = {"type": "object", "properties": {name: schema(rng, depth) for name in names}}
    made["required"] = [name for name in names if rng.random() < 0.3]
    if rng.random() < 0.5:
        keyword = rng.choice(["additionalProperties"] * 4 + ["unevaluatedProperties"])
        made[keyword] = rng.choice([False, False, True, scalar(rng)])
    return made | (condition(rng) if rng.random() < 0.4 else {})


def array(rng, depth):
    made = {"type": "array", "items": schema(rng, depth)}
    return made | rng.choice(
        [
            {},
            limit(rng, "array"),
            {"uniqueItems": True},
            {"contains": scalar(rng)},
            {"prefixItems": [schema(rng, depth)]},
            {"prefixItems": [scalar(rng), scalar(rng)], "items": False},
        ]
    )


def tagged(rng, depth):
    branches = [record(rng, depth) for _ in range(2)]
    for tag, branch in zip("ab", branches, strict=True):
        branch["properties"]["c"] = {"const": tag}
        branch["required"] = ["c"]
    return {"oneOf": branches}


def schema(rng, depth):
    if depth == 0:
        return scalar(rng) if rng.random() < 0.85 else {"$ref": "#/$defs/Shared"}
    below = depth - 1
    makers = [
        lambda: schema(rng, 0),
        lambda: record(rng, below),
        lambda: array(rng, below),
        lambda: tagged(rng, below),
        lambda: {"type": "object", "additionalProperties": schema(rng, below)},
        lambda: {rng.choice(["anyOf", "oneOf"]): [schema(rng, below), schema(rng, below)]},
        lambda: {"anyOf": [record(rng, 0), record(rng, 0)]},
        lambda: {"allOf": [scalar(rng), limit(rng, rng.choice(["string", "number"]))]},
        lambda: scalar(rng) | {"not": scalar(rng)},
    ]
    return rng.choice(makers)()


def nodes(value):
    if not isinstance(value, dict):
        return
    yield value
    for keyword, below in value.items():
        if keyword in ("properties", "patternProperties", "dependentSchemas", "$defs"):
            below = list(below.values())
        if keyword not in ("enum", "dependentRequired"):
            for child in below if isinstance(below, list) else [below]:
                yield from nodes(child)


def mutate(rng, root):
    node = rng.choice(list(nodes(root)))
    keywords = [k for k in node if k != "$defs" and not (node is root and k == "type")]
    keyword, edit = rng.choice(keywords or [None]), rng.randrange(6)
    value = node.get(keyword)
    if edit == 0:
        node.pop(keyword, None)
    elif edit == 1 and "properties" in node:
        node["properties"][rng.choice(NAMES)] = schema(rng, 1)
    elif edit == 2:
        kind = node.get("type")
        node |= condition(rng) if kind == "object" else limit(rng, str(kind))
    elif keyword in ("enum", "required"):
        name = rng.choice(NAMES)
        node[keyword] = value[1:] if edit == 3 or name in value else [*value, name]
    elif keyword in ("anyOf", "oneOf", "prefixItems"):
        node[keyword] = value[1:] if edit == 3 and value[1:] else [*value, schema(rng, 1)]
    elif keyword == "type":
        node[keyword] = sorted({*([value] if isinstance(value, str) else value), rng.choice(TYPES)})
    elif isinstance(value, bool):
        node[keyword] = not value
    elif isinstance(value, int):
        node[keyword] = max(1, value + rng.choice([-1, 1]))
    elif node is not root and "anyOf" not in node:
        node["anyOf"] = [scalar(rng), {"type": rng.choice(TYPES)}]


def guess(rng, node, root, depth=0):
    """A value that may well fit."""
    if not isinstance(node, dict) or depth > 5:
        return rng.choice(SCALARS)
    if "$ref" in node:
        return guess(rng, root["$defs"]["Shared"], root, depth + 1)
    if "const" in node or node.get("enum"):
        return rng.choice(node.get("enum") or [node["const"]])
    branches = node.get("anyOf") or node.get("oneOf") or node.get("allOf")
    if branches and "type" not in node and "properties" not in node:
        return guess(rng, rng.choice(branches), root, depth)
    kind = node.get("type", "object" if "properties" in node else TYPES[:5])
    kind = kind if isinstance(kind, str) else rng.choice(kind)
    if kind == "array":
        items = [*node.get("prefixItems", ()), *[node.get("items")] * 3][: rng.randint(0, 3)]
        return [guess(rng, item, root, depth + 1) for item in items]
    if kind == "object":
        members = node.get("properties", {})
        rest = node.get("additionalProperties", False)
        names = [n for n in (NAMES if rest else members) if rng.random() < 0.5]
        names += [name for name in node.get("required", ()) if rest or name in members]
        return {name: guess(rng, members.get(name, rest), root, depth + 1) for name in names}
    choices = {"string": TEXTS, "boolean": [True, False], "null": [None]}
    return rng.choice(choices.get(kind, NUMBERS))


def closed(root):
    root = copy.deepcopy(root)
    for node in nodes(root):
        if "type" in node and "properties" in node and "unevaluatedProperties" not in node:
            node.setdefault("additionalProperties", False)
    return root


def trial(rng):
    """The verdict on one random edit, and a value that the edit breaks, if one turns up."""
    old = record(rng, 2) | {"$defs": {"Shared": record(rng, 0)}}
    new = copy.deepcopy(old)
    for _ in range(rng.randint(1, 2)):
        mutate(rng, new)
    if rng.random() < 0.5:
        old, new = new, old
    field = rng.choice(["parameters", "parameters", "returns"])
    changes = compare(*([spec_of([tool(**{field: version})])] for version in (old, new)))
    source, target = (old, new) if field == "parameters" else (new, old)
    was_valid, is_usual, is_valid = (
        Draft202012Validator(s).is_valid for s in (source, closed(source), target)
    )
    values = {json.dumps(v): v for v in (guess(rng, source, source) for _ in range(40))}
    broken = next(
        (v for v in values.values() if was_valid(v) and not is_valid(v) and is_usual(v)), None
    )
    verdict = changes[0].kind if changes else "safe"
    return verdict, broken, json.dumps({"field": field, "old": old, "new": new})


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.randoms(use_true_random=True))
def test_what_is_not_called_breaking_breaks_nothing(rng):
    verdict, broken, edit = trial(rng)
    assert verdict in ("breaking", "unknown") or broken is None, edit


def test_the_trials_find_breakage_and_seldom_end_in_doubt():
    """Guards the test above, which a diff that calls everything breaking would pass."""
    outcomes = [trial(random.Random(seed))[:2] for seed in range(200)]
    verdicts = Counter(verdict for verdict, _ in outcomes)
    assert sum(broken is not None for _, broken in outcomes) > 30
    assert verdicts["safe"] > 80
    assert verdicts["unknown"] < 25
