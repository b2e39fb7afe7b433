"""JSON Schema's regular expressions: checking them, and matching them within a time limit."""

import re
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import TYPE_CHECKING

from toolschema.errors import Error
from toolschema.schema.ecmascript import (
    is_counted_repeat,
    rewrite,
    tokens,
    with_properties_as_ranges,
)

if TYPE_CHECKING:
    import regex

_MATCH_SECONDS = 0.25  # for one match
_SHARED_SECONDS = 1.0  # for all the slow matches of one call, or of one lint run
_QUICK_SECONDS = 0.0002  # a match within this is not slow
_time_left: ContextVar[float | None] = ContextVar("time_left", default=None)
_MAX_UNROLLED = 100_000  # `regex` unrolls counted repeats when it compiles


class SlowPattern(Error):
    """A pattern that could not be matched within the time limit."""

    def __init__(self, pattern: str) -> None:
        super().__init__(f"the pattern `{pattern}` takes too long to match")


def repeat_counts(token: str) -> list[int]:
    """Return the numbers in a token such as `{2,5}`. Any other token has none."""
    if not is_counted_repeat(token):
        return []
    return [int(count) for count in token[1:-1].split(",") if count]


@lru_cache(maxsize=1024)
def python_error(pattern: str) -> str | None:
    """Say why Python's `re` cannot read `pattern`, or None if it can."""
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        return str(error)
    return None


def why_invalid(pattern: str) -> str | None:
    """Say why neither Python nor ECMAScript can read `pattern`, or None if one can."""
    cause = python_error(pattern)
    try:
        return cause if cause and _compiled(pattern) is None else None
    except SlowPattern:
        return None


def _unrolled_size(pattern: str) -> int:
    """Estimate how many tokens a pattern has once its counted repeats are written out."""
    groups, last = [0], 0
    for token, inside in tokens(pattern):
        if inside:
            continue
        if token[0] == "(":
            groups.append(0)
            continue
        if counts := repeat_counts(token):
            groups[-1] -= last
            last = min(last * max(counts[0], 1), 2 * _MAX_UNROLLED)
        else:
            last = groups.pop() if token == ")" and len(groups) > 1 else 1
        groups[-1] += last
    return sum(groups)


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> "regex.Pattern[str] | None":
    import regex

    if _unrolled_size(pattern) > _MAX_UNROLLED:
        raise SlowPattern(pattern)
    rewritten = rewrite(pattern)
    # What JavaScript cannot read at all may still be a pattern in Python.
    for spelling in (rewritten.python, pattern):
        try:
            return regex.compile(spelling, regex.IGNORECASE if rewritten.ignores_case else 0)
        except (regex.error, OverflowError, RecursionError, ValueError):
            continue
    return None


def to_javascript(pattern: str) -> tuple[str, str] | None:
    """Return the source and flags of a `RegExp` that matches as `matches` does, if there is one."""
    rewritten, compiled = rewrite(pattern), _compiled(pattern)
    if rewritten.javascript is None or compiled is None or compiled.pattern != rewritten.python:
        return None
    return with_properties_as_ranges(rewritten.javascript), "iu" if rewritten.ignores_case else "u"


@contextmanager
def shared_time_limit() -> Iterator[None]:
    """Limit the total time of the slow matches in this block. After it, only quick ones finish."""
    token = _time_left.set(_SHARED_SECONDS)
    try:
        yield
    finally:
        _time_left.reset(token)


def matches(pattern: str, text: str) -> bool:
    """Whether `pattern` is found in `text`. Raises `SlowPattern` rather than hang."""
    compiled = _compiled(pattern)
    left, start = _time_left.get(), time.thread_time()
    limit = _MATCH_SECONDS if left is None else min(_MATCH_SECONDS, max(left, _QUICK_SECONDS))
    try:
        return compiled is None or compiled.search(text, timeout=limit) is not None
    except (TimeoutError, MemoryError):
        raise SlowPattern(pattern) from None
    finally:
        if left is not None and (spent := time.thread_time() - start) > _QUICK_SECONDS:
            _time_left.set(left - spent)
