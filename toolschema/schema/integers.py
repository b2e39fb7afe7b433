"""Whole numbers that arrive as floats, as they do through protocol buffers."""

from toolschema.schema.kinds import enum_values
from toolschema.schema.places import Place
from toolschema.schema.validate import Violation
from toolschema.values import Json, KeyPath, compact

# From here on, several integers share one float.
_FIRST_INEXACT = 2**53


def restore_integers(value: Json, place: Place) -> tuple[Json, list[Violation]]:
    """Turn 3.0 into 3 wherever the schema has the type `integer` or lists one.

    A float too large to tell which integer was meant stays a float, and is a violation unless the
    schema takes any number there. One that equals an `enum` value becomes that integer.
    """
    inexact: list[Violation] = []
    if _has_whole_float(value):
        value = _restored(value, place, (), inexact)
    return value, inexact


def _has_whole_float(value: Json) -> bool:
    if isinstance(value, dict):
        return any(map(_has_whole_float, value.values()))
    if isinstance(value, list):
        return any(map(_has_whole_float, value))
    return isinstance(value, float) and value.is_integer()


def _restored(value: Json, place: Place | None, path: KeyPath, inexact: list[Violation]) -> Json:
    if place is None:
        return value
    if isinstance(value, dict):
        return {k: _restored(v, place.member(k), (*path, k), inexact) for k, v in value.items()}
    if isinstance(value, list):
        return [_restored(v, place.item(i), (*path, i), inexact) for i, v in enumerate(value)]
    if not (isinstance(value, float) and value.is_integer() and place.mentions_integers):
        return value
    if abs(value) < _FIRST_INEXACT or any(value in (enum_values(p) or ()) for p in place.parts):
        return int(value)
    if place.takes_only_integers:
        message = f"must be written with all its digits, not as the rounded {compact(value)}"
        inexact.append(Violation(path, message))
    return value
