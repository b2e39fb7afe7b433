"""Validators for the keys and types of a TOML config.

A commit hook reads the config on every run. Importing pydantic and building models takes longer
than all the rest of a small lint run, so these are plain functions.
"""

from collections.abc import Callable, Collection, Mapping
from typing import TypeAlias

from toolschema.errors import UsageError
from toolschema.files.toml import TomlFile
from toolschema.values import Json, KeyPath, value_at
from toolschema.wording import did_you_mean, join_code

# A validator. It takes a value and its path, and raises `ShapeError` if the value is wrong.
Shape: TypeAlias = Callable[[Json, KeyPath], None]


class ShapeError(Exception):
    """What is wrong with the value at `path`."""

    def __init__(self, cause: str, path: KeyPath) -> None:
        self.cause, self.path = cause, path


def check_shape(file: TomlFile, shape: Shape, section: KeyPath = ()) -> None:
    """Raise an `InputError`, with line and column, for the first mistake under `section`."""
    try:
        shape(value_at(file.table, section), section)
    except ShapeError as error:
        raise file.error(error.cause, error.path) from None


def boolean(value: Json, path: KeyPath) -> None:
    _require(isinstance(value, bool), "must be true or false", path)


def string(value: Json, path: KeyPath) -> None:
    _require(isinstance(value, str), "must be a string", path)


def non_empty_string(value: Json, path: KeyPath) -> None:
    string(value, path)
    _require(value != "", "must not be empty", path)


def non_negative_integer(value: Json, path: KeyPath) -> None:
    _require(type(value) is int, "must be a whole number", path)
    non_negative_number(value, path)


def non_negative_number(value: Json, path: KeyPath) -> None:
    _require(type(value) in (int, float), "must be a number", path)
    _require(value >= 0, "must not be negative", path)


def any_table(value: Json, path: KeyPath) -> None:
    _require(isinstance(value, dict), "must be a table", path)


def one_of(words: Collection[str]) -> Shape:
    """A string that is one of `words`."""

    def check(value: Json, path: KeyPath) -> None:
        string(value, path)
        if value not in words:
            raise ShapeError(f"`{value}` is not one of {join_code(words, most=None)}", path)

    return check


def list_of(item: Shape, non_empty: bool = False) -> Shape:
    """A list whose items all have one shape."""

    def check(value: Json, path: KeyPath) -> None:
        if isinstance(value, dict):
            header = ".".join(step for step in path if isinstance(step, str))
            _require(False, f"must be a list: start each entry with [[{header}]]", path)
        _require(isinstance(value, list), "must be a list, in square brackets", path)
        _require(bool(value) or not non_empty, "must not be empty", path)
        for index, member in enumerate(value):
            item(member, (*path, index))

    return check


def table_of(member: Shape) -> Shape:
    """A table with any keys, whose values all have one shape."""

    def check(value: Json, path: KeyPath) -> None:
        any_table(value, path)
        for key in value:
            member(value[key], (*path, key))

    return check


def table(keys: Mapping[str, Shape], required: Collection[str] = (), noun: str = "key") -> Shape:
    """A table that has only these keys. `noun` is what messages call one."""

    def check(value: Json, path: KeyPath) -> None:
        any_table(value, path)
        for key in value:
            if key not in keys:
                known = f"; this table takes {join_code(keys, 'or', most=None)}"
                hint = did_you_mean(key, keys) or known
                raise ShapeError(f"unknown {noun} `{key}`{hint}", (*path, key))
            keys[key](value[key], (*path, key))
        for key in required:
            if key not in value:
                raise ShapeError(f"this table needs `{key}`", path)

    return check


def refined(shape: Shape, further_check: Callable[[Json], object]) -> Shape:
    """A value of `shape` for which `further_check` raises no `UsageError`."""

    def check(value: Json, path: KeyPath) -> None:
        shape(value, path)
        try:
            further_check(value)
        except UsageError as error:
            raise ShapeError(str(error), path) from None

    return check


def _require(condition: bool, requirement: str, path: KeyPath) -> None:
    if not condition:
        key = next(step for step in reversed(path) if isinstance(step, str))
        subject = f"each item of `{key}`" if isinstance(path[-1], int) else f"`{key}`"
        raise ShapeError(f"{subject} {requirement}", path)
