"""Validation of any schema by `jsonschema`, with its errors put in plain words."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeAlias

from toolschema.schema.describe import describe_constraint
from toolschema.schema.kinds import as_types, enum_values, kinds
from toolschema.schema.node import Definitions, Keywords, is_never, parts
from toolschema.schema.validator_keywords import is_valid, new_validator
from toolschema.values import Json, KeyPath, hash_key, json_type
from toolschema.wording import short_json

_MAX_CAUSES = 20
_MAX_TEXT_LENGTH = 400
# `validator_keywords.py` writes the messages for these keywords.
_HAS_OWN_MESSAGE = frozenset(
    {"required", "additionalProperties", "unevaluatedProperties", "unevaluatedItems"}
)

Cause: TypeAlias = tuple[KeyPath, str]


class FullValidator:
    """Knows every keyword, and can say why a value fails."""

    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._validator = new_validator(definitions)

    def fits(self, schema: Keywords, value: Json) -> bool:
        return is_valid(self._validator, schema, value)

    def explain(self, schema: Keywords, value: Json) -> list[Cause]:
        """Return the first few causes of failure, each as a path and a message."""
        causes = self._causes(schema, value, (), set())
        return list(dict.fromkeys(islice(causes, _MAX_CAUSES)))

    def _causes(
        self, schema: Keywords, value: Json, start: KeyPath, seen: set[tuple[int, KeyPath]]
    ) -> Iterator[Cause]:
        if (id(schema), start) in seen:
            return
        seen.add((id(schema), start))
        for error in self._validator.descend(value, schema):
            path = (*start, *error.path)
            inner = self._schema_at_fault(error)
            if inner is None:
                yield path, self._message(error)
            else:
                yield from self._causes(inner, error.instance, path, seen)

    def _schema_at_fault(self, error: Any) -> Keywords | None:
        """Return a failed `$ref`'s definition, or the one branch that the value was meant for."""
        if error.validator == "$ref":
            return self._definitions[error.validator_value]
        if error.validator not in ("anyOf", "oneOf"):
            return None
        value, branches = error.instance, error.validator_value
        if any(self.fits(branch, value) for branch in branches):
            return None
        intended = _intended_branches(branches, value, self._definitions)
        return intended[0] if len(intended) == 1 else None

    def _message(self, error: Any) -> str:
        keyword, schema, value = error.validator, error.schema, error.instance
        if keyword in _HAS_OWN_MESSAGE:
            return str(error.message)
        if keyword == "propertyNames":
            wanted = self._describe("allOf", {"allOf": [schema[keyword]]})
            return f"is not an allowed key: a key must {wanted}"
        if keyword is None or is_never(schema):
            return "is not allowed"
        if keyword in ("anyOf", "oneOf"):
            allowed = kinds({"anyOf": schema[keyword]}, self._definitions)
            if allowed and json_type(value) not in allowed:
                keyword, schema = "type", {"type": as_types(allowed)}
        elif keyword in ("minContains", "maxContains"):
            keyword = "contains"
        message = f"must {self._describe(keyword, schema)}"
        shows_value = keyword == "type" or not isinstance(value, dict | list)
        return f"{message}, not {short_json(value)}" if shows_value else message

    def _describe(self, keyword: str, schema: Keywords) -> str:
        text = describe_constraint(keyword, schema, self._definitions)
        return text if len(text) <= _MAX_TEXT_LENGTH else text[:_MAX_TEXT_LENGTH] + "..."


def _intended_branches(
    branches: Iterable[Keywords], value: Json, definitions: Definitions
) -> list[Keywords]:
    """Pick the branches of a union that `value` may have been meant for, though it fits none.

    A wrong type or discriminator rules a branch out. So does a missing key, if the value has all
    the keys that some other branch requires.
    """
    intended, complete = [], []
    for branch in branches:
        own = parts(branch, definitions, ("allOf",))
        if json_type(value) not in kinds(branch, definitions):
            continue
        if any(_contradicts_discriminator(part, value) for part in own):
            continue
        intended.append(branch)
        required = {name for part in own for name in part.get("required", ())}
        if isinstance(value, dict) and required and required <= value.keys():
            complete.append(branch)
    return complete or intended


def _contradicts_discriminator(schema: Keywords, value: Json) -> bool:
    """Whether `schema` allows one value only, here or under some key, and `value` has another."""
    pairs = [(schema, value)]
    if isinstance(value, dict):
        pairs += [
            (s, value[key]) for key, s in schema.get("properties", {}).items() if key in value
        ]
    for tagged, actual in pairs:
        allowed = enum_values(tagged) or ()
        if len(allowed) == 1 and hash_key(allowed[0]) != hash_key(actual):
            return True
    return False
