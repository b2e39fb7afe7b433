"""Comparing a call's arguments with those that a case expects."""

import json
from dataclasses import dataclass
from functools import cache

from toolschema.schema.model import Schema
from toolschema.schema.node import Node
from toolschema.schema.normalise import normalise
from toolschema.schema.validate import Violation
from toolschema.values import Json, KeyPath, compact, hash_key
from toolschema.wording import join_words, pluralize, short_json

# Each matcher, with the type of its operand and the words for that type.
MATCHERS: dict[str, tuple[type[Json], str]] = {
    "$any_of": (list, "a list"),
    "$absent": (bool, "true or false"),
    "$text": (str, "text"),
    "$schema": (dict, "a JSON Schema"),
}
_ABSENT = object()


@dataclass(frozen=True)
class Place:
    """A position in a tool's arguments, with the schemas that describe the value there."""

    schema: Schema
    nodes: list[Node]
    path: KeyPath = ()

    @classmethod
    def root(cls, schema: Schema) -> "Place":
        return cls(schema, [schema.root])

    @property
    def parts(self) -> list[Node]:
        return [part for node in self.nodes for part in self.schema.parts(node)]

    @property
    def default(self) -> Json:
        return next((part["default"] for part in self.parts if "default" in part), _ABSENT)

    def at(self, step: str | int) -> "Place":
        """Step into a key of an object or an index of a list."""
        found = []
        for part in self.parts:
            if isinstance(step, str):
                found.append(part.get("properties", {}).get(step))
            elif step < len(part.get("prefixItems", ())):
                found.append(part["prefixItems"][step])
            else:
                found.append(part.get("items"))
        nodes = [node for node in found if isinstance(node, Node)]
        return Place(self.schema, nodes, (*self.path, step))


def mismatch(expected: Json, arguments: dict[str, Json], schema: Schema) -> str | None:
    """Say how `arguments` first differ from `expected`, or give None if they match."""
    found = _mismatch(expected, arguments, Place.root(schema))
    return found.sentence("the arguments") if found else None


def matcher_of(expected: Json) -> str | None:
    """Give the name of the matcher that `expected` is, or None if it is a plain value."""
    if isinstance(expected, dict) and len(expected) == 1:
        return next((key for key in expected if key in MATCHERS), None)
    return None


def _mismatch(expected: Json, given: Json, place: Place) -> Violation | None:
    value = place.default if given is _ABSENT else given
    matcher = matcher_of(expected)
    if matcher == "$any_of":
        matches = any(_mismatch(option, given, place) is None for option in expected[matcher])
    elif matcher == "$absent":
        # In strict mode, null is a model's only way to leave a value out.
        matches = (given is _ABSENT or given is None) == expected[matcher]
    elif value is _ABSENT:
        matches = False
    elif matcher == "$text":
        matches = isinstance(value, str) and _folded(value) == _folded(expected[matcher])
    elif matcher == "$schema":
        return _schema_violation(expected[matcher], value, place.path)
    elif isinstance(expected, dict) and isinstance(value, dict):
        found = (_mismatch(v, value.get(k, _ABSENT), place.at(k)) for k, v in expected.items())
        return next(filter(None, found), None)
    elif isinstance(expected, list) and isinstance(value, list):
        return _list_mismatch(expected, value, place)
    else:
        matches = hash_key(expected) == hash_key(value)
    if matches:
        return None
    shown = "left out" if given is _ABSENT else short_json(given)
    return Violation(place.path, f"should be {_describe(expected)}, but is {shown}")


def _list_mismatch(expected: list[Json], value: list[Json], place: Place) -> Violation | None:
    if len(expected) != len(value):
        wanted = pluralize(len(expected), "item")
        return Violation(place.path, f"should have {wanted}, but has {len(value)}")
    found = (_mismatch(item, value[at], place.at(at)) for at, item in enumerate(expected))
    return next(filter(None, found), None)


def _schema_violation(written: Json, value: Json, path: KeyPath) -> Violation | None:
    schema = _compiled(compact(written))
    for found in schema.validator.violations(schema.root, value):
        return Violation((*path, *found.path), found.message)
    return None


@cache
def _compiled(text: str) -> Schema:
    return normalise(json.loads(text))


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _describe(expected: Json) -> str:
    match matcher_of(expected):
        case "$any_of":
            return join_words(map(_describe, expected["$any_of"]), "or", most=5)
        case "$absent":
            return "left out" if expected["$absent"] else "given"
        case "$text":
            return short_json(expected["$text"])
    return short_json(expected)
