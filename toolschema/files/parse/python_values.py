"""Copying Python data into plain JSON values, with a cause and a path for each error."""

import math
import sys
from collections.abc import Mapping

from toolschema.files.limits import (
    HUGE_NUMBER,
    LONE_SURROGATE,
    MAX_DEPTH,
    TOO_DEEP,
    ParseError,
    RepeatCounter,
    quoted,
)
from toolschema.values import Json, to_pointer

_IN_PROGRESS = object()  # marks a container that is still being copied, to detect a cycle


def plain_copy(value: object) -> Json:
    """Copy `value` into JSON's own types. The copy shares no container, even within itself."""
    copier = _Copier()
    try:
        return copier.repeats.expanded(copier.copy(value))
    except ParseError as error:
        place = f" (at {quoted(to_pointer(tuple(copier.path)), 200)})" if copier.path else ""
        raise ParseError(error.cause + place) from None


class _Copier:
    def __init__(self) -> None:
        self.path: list[str | int] = []  # after an error, where it happened
        self.repeats = RepeatCounter("shared objects")
        # Each original is held with its copy, so that its id is not reused.
        self._copies: dict[int, tuple[object, Json]] = {}

    def copy(self, value: object) -> Json:
        if isinstance(value, str):
            return _text(value)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int | float):
            return _number(value)
        if id(value) in self._copies:
            result = self._copies[id(value)][1]
            if result is _IN_PROGRESS:
                raise ParseError("the data contains itself; use `$ref` for a recursive schema")
            self.repeats.add(result, len(self.path))
        else:
            self._copies[id(value)] = value, _IN_PROGRESS
            result = self._container(value)
            self._copies[id(value)] = value, result
        return result

    def _container(self, value: object) -> Json:
        if len(self.path) >= MAX_DEPTH:
            raise ParseError(TOO_DEEP)
        if isinstance(value, list | tuple):
            return [self._member(index, item) for index, item in enumerate(value)]
        if not isinstance(value, Mapping):
            raise ParseError(f"a value of type {type(value).__name__} is not JSON")
        result = {}
        for key, member in value.items():
            name = _key(key)
            if name in result:
                raise ParseError(f"duplicate key {quoted(name)}")
            result[name] = self._member(name, member)
        return result

    def _member(self, step: str | int, value: object) -> Json:
        self.path.append(step)
        result = self.copy(value)
        self.path.pop()
        return result


def _text(value: str) -> str:
    try:
        value.encode()
    except UnicodeEncodeError:
        raise ParseError(LONE_SURROGATE) from None
    return str.__str__(value)  # str() would give an enum member's name


def _number(value: int | float) -> int | float:
    if isinstance(value, int):
        if abs(value) > sys.float_info.max:
            raise ParseError(HUGE_NUMBER)
        return int(value)
    if not math.isfinite(value):
        raise ParseError(f"`{value}` is not a JSON number")
    return float(value)


def _key(key: object) -> str:
    if isinstance(key, str):
        return _text(key)
    if isinstance(key, int) and not isinstance(key, bool):
        return str(_number(key))  # such as an HTTP status
    raise ParseError(f"a key of type {type(key).__name__} is not JSON")
