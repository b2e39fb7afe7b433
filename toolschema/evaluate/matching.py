"""Comparing a call's arguments with those that a case expects."""

import json
from functools import cache
from typing import NamedTuple

from toolschema.schema.model import Schema
from toolschema.schema.normalise import normalise
from toolschema.schema.places import Place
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


class Position(NamedTuple):
    """A path in a tool's arguments, and what the schema says about the value there."""

    place: Place | None  # None under a key that the schema does not take
    path: KeyPath = ()

    @property
    def default(self) -> Json:
        parts = self.place.parts if self.place else []
        return next((part["default"] for part in parts if "default" in part), _ABSENT)

    def at(self, step: str | int) -> "Position":
        """Step into a key of an object or an index of a list."""
        place = self.place
        if place:
            place = place.member(step) if isinstance(step, str) else place.item(step)
        return Position(place, (*self.path, step))


def mismatch(expected: Json, arguments: dict[str, Json], schema: Schema) -> str | None:
    """Say how `arguments` first differ from `expected`, or give None if they match."""
    found = _mismatch(expected, arguments, Position(schema.validator.root_place))
    return found.sentence("the arguments") if found else None


def matcher_of(expected: Json) -> str | None:
    """Give the name of the matcher that `expected` is, or None if it is a plain value."""
    if isinstance(expected, dict) and len(expected) == 1:
        return next((key for key in expected if key in MATCHERS), None)
    return None


def _mismatch(expected: Json, given: Json, position: Position) -> Violation | None:
    value = position.default if given is _ABSENT else given
    matcher = matcher_of(expected)
    if matcher == "$any_of":
        matches = any(_mismatch(option, given, position) is None for option in expected[matcher])
    elif matcher == "$absent":
        # In strict mode, null is a model's only way to leave a value out.
        matches = (given is _ABSENT or given is None) == expected[matcher]
    elif value is _ABSENT:
        matches = False
    elif matcher == "$text":
        matches = isinstance(value, str) and _folded(value) == _folded(expected[matcher])
    elif matcher == "$schema":
        return _schema_violation(expected[matcher], value, position.path)
    elif isinstance(expected, dict) and isinstance(value, dict):
        found = (_mismatch(v, value.get(k, _ABSENT), position.at(k)) for k, v in expected.items())
        return next(filter(None, found), None)
    elif isinstance(expected, list) and isinstance(value, list):
        return _list_mismatch(expected, value, position)
    else:
        matches = hash_key(expected) == hash_key(value)
    if matches:
        return None
    shown = "left out" if given is _ABSENT else short_json(given)
    return Violation(position.path, f"should be {_describe(expected)}, but is {shown}")


def _list_mismatch(expected: list[Json], value: list[Json], position: Position) -> Violation | None:
    if len(expected) != len(value):
        wanted = pluralize(len(expected), "item")
        return Violation(position.path, f"should have {wanted}, but has {len(value)}")
    found = (_mismatch(item, value[at], position.at(at)) for at, item in enumerate(expected))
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
