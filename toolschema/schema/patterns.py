"""JSON Schema's regular expressions: what they use, and matching them within a time limit."""

import re
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import TYPE_CHECKING

from toolschema.errors import Error

if TYPE_CHECKING:
    import regex

_SECONDS = 0.25
_QUICK = 0.002  # seconds, which any match may take
_SHARED_SECONDS = 1.0
_time_left: ContextVar[float | None] = ContextVar("time_left", default=None)
_LARGE_REPEAT = 256
_MOST_UNROLLED = 100_000  # `regex` unrolls counted repeats when it compiles
_ESCAPE = r"\\(?:[pPu]\{[^}]{0,60}\}|k<\w{1,60}>|c[A-Za-z]|.)"
_OUTSIDE_CLASS = rf"{_ESCAPE}|\[\^?\]|\[\^?|\(\?<?[=!]|\{{\d{{1,9}}(?:,\d{{0,9}})?\}}|."
_INSIDE_CLASS = rf"{_ESCAPE}|."
# In ECMAScript these know only ASCII, and `$` does not match before a final line break.
_CLASSES = {r"\d": "0-9", r"\w": "A-Za-z0-9_"}
_ECMA_OUTSIDE = {
    **{escape: f"[{members}]" for escape, members in _CLASSES.items()},
    **{escape.upper(): f"[^{members}]" for escape, members in _CLASSES.items()},
    "$": r"\Z",
    "[^]": r"[\s\S]",
    "[]": "(?!)",
}
_ECMA_INSIDE = {**_CLASSES, "[": r"\["}


class SlowPattern(Error):
    """A pattern that could not be matched within the time limit."""

    def __init__(self, pattern: str) -> None:
        super().__init__(f"the pattern `{pattern}` takes too long to match")


def _tokens(pattern: str) -> Iterator[tuple[str, bool]]:
    """Each token, and whether it stands inside a character class."""
    scanners = re.compile(_OUTSIDE_CLASS, re.DOTALL), re.compile(_INSIDE_CLASS, re.DOTALL)
    position, inside = 0, False
    while match := scanners[inside].match(pattern, position):
        token, position = match.group(), match.end()
        yield token, inside
        inside = token != "]" if inside else token in ("[", "[^")


def _repeat_counts(token: str) -> list[int]:
    is_repeat = token.startswith("{") and len(token) > 1
    return [int(count) for count in token[1:-1].split(",") if count] if is_repeat else []


@lru_cache(maxsize=1024)
def features(pattern: str) -> tuple[str, ...]:
    """What `pattern` uses that some vendor lacks, by the names that profiles give them."""
    found = set() if _python_error(pattern) is None else {"non-python-regex"}
    for token, inside in _tokens(pattern):
        if token.startswith((r"\p{", r"\P{")):
            found.add("unicode-property")
        elif inside:
            continue
        elif token.startswith("(?"):
            found.add("lookaround")
        elif token in (r"\b", r"\B"):
            found.add("word-boundary")
        elif token[0] == "\\" and token[1:2] in tuple("123456789k"):
            found.add("backreference")
        elif max(_repeat_counts(token), default=0) > _LARGE_REPEAT:
            found.add("large-repeat")
    return tuple(sorted(found))


@lru_cache(maxsize=1024)
def _python_error(pattern: str) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        return str(error)
    return None


def why_invalid(pattern: str) -> str | None:
    """Why neither Python nor ECMAScript can read `pattern`, or None if one can."""
    cause = _python_error(pattern)
    try:
        return cause if cause and _compiled(pattern) is None else None
    except SlowPattern:
        return None


def _translated(token: str, inside: bool) -> str:
    if token.startswith(r"\u{") and re.fullmatch(r"[0-9A-Fa-f]{1,6}", token[3:-1]):
        return rf"\U{token[3:-1]:0>8}"
    if token.startswith(r"\k<"):
        return rf"\g{token[2:]}"
    if token.startswith(r"\c") and len(token) == 3:
        return rf"\x{ord(token[2]) % 32:02x}"
    return (_ECMA_INSIDE if inside else _ECMA_OUTSIDE).get(token, token)


def _unrolled_size(tokens: list[tuple[str, bool]]) -> int:
    groups, last = [0], 0
    for token, inside in tokens:
        if inside:
            continue
        if token[0] == "(":
            groups.append(0)
            continue
        if counts := _repeat_counts(token):
            groups[-1] -= last
            last = min(last * max(counts[0], 1), 2 * _MOST_UNROLLED)
        else:
            last = groups.pop() if token == ")" and len(groups) > 1 else 1
        groups[-1] += last
    return sum(groups)


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> "regex.Pattern[str] | None":
    import regex

    tokens = list(_tokens(pattern))
    if _unrolled_size(tokens) > _MOST_UNROLLED:
        raise SlowPattern(pattern)
    for spelling in ("".join(_translated(*token) for token in tokens), pattern):
        try:
            return regex.compile(spelling)
        except (regex.error, OverflowError, RecursionError, ValueError):
            continue
    return None


@contextmanager
def shared_time_limit() -> Iterator[None]:
    """Within this, slow matches draw on one allowance. Once it is spent, only quick ones finish."""
    token = _time_left.set(_SHARED_SECONDS)
    try:
        yield
    finally:
        _time_left.reset(token)


def matches(pattern: str, text: str) -> bool:
    """Whether `pattern` is found in `text`. Raises `SlowPattern` rather than hang."""
    compiled = _compiled(pattern)
    left, start = _time_left.get(), time.process_time()
    limit = _SECONDS if left is None else min(_SECONDS, max(left, _QUICK))
    try:
        return compiled is None or compiled.search(text, timeout=limit) is not None
    except (TimeoutError, MemoryError):
        raise SlowPattern(pattern) from None
    finally:
        if left is not None and (spent := time.process_time() - start) > _QUICK:
            _time_left.set(left - spent)
