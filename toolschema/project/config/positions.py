"""Where a key or a value stands in a TOML text, which tomllib does not say."""

import re
import tomllib

from toolschema.files.lines import Lines
from toolschema.values import Json, KeyPath, value_at

_MARK = "-is-here"


def place(text: str, path: KeyPath) -> tuple[int, int] | tuple[()]:
    """The line and column of `path`, or of its nearest ancestor that can be found.

    Each occurrence of the word is marked in turn, and the parser shows which is the right one.
    """
    value = _at(tomllib.loads(text), path)
    if path and isinstance(path[-1], int) and isinstance(value, dict) and value:
        return place(text, (*path, next(iter(value))))
    for length in range(len(path), 0, -1):
        parent, step = path[: length - 1], path[length - 1]
        word = step if isinstance(step, str) else value if length == len(path) else None
        if not word or not isinstance(word, str):
            continue
        for found in re.finditer(re.escape(word), text):
            marked = _at(_parsed(text[: found.end()] + _MARK + text[found.end() :]), parent)
            is_key = isinstance(marked, dict) and word + _MARK in marked
            if is_key or (isinstance(step, int) and _at(marked, (step,)) == word + _MARK):
                return Lines(text).line_col(found.start())
    return ()


def _parsed(text: str) -> Json:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _at(value: Json, path: KeyPath) -> Json:
    try:
        return value_at(value, path)
    except (LookupError, TypeError):
        return None
