"""The features of a regular expression that some vendor lacks, and plainer ways to write them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from toolschema.schema.ecmascript import LOOKAROUND, tokens
from toolschema.schema.patterns import python_error, repeat_counts
from toolschema.targets.constructs import Construct

_LARGE_REPEAT = 256
# The escapes that only quote an operator, outside a character class and inside one.
_QUOTED = {False: frozenset("^$.[]()|{}*+?"), True: frozenset("[]")}
_CLASSES = {r"\d": "0-9", r"\w": "A-Za-z0-9_"}


@lru_cache(maxsize=1024)
def pattern_features(pattern: str) -> tuple[Construct, ...]:
    """List the constructs that `pattern` uses."""
    found = set(_token_features(pattern))
    if python_error(pattern) is not None:
        found.add(Construct.NON_PYTHON_REGEX)
    if not _is_anchored(pattern):
        found.add(Construct.UNANCHORED_PATTERN)
    return tuple(sorted(found))


def without_escapes(pattern: str) -> str:
    r"""Write out `\d`, `\w` and needless escapes. The pattern matches the same texts."""
    listed = list(tokens(pattern))
    plain = [_without_escape(token, inside) for token, inside in listed]
    for index, (token, inside) in enumerate(listed):
        # In `[\d-x]` the dash is literal. It must be escaped once `\d` becomes `0-9`.
        neighbours = [text for text, _ in listed[max(index - 1, 0) : index + 2]]
        if inside and token == "-" and not _CLASSES.keys().isdisjoint(neighbours):
            plain[index] = _without_escape(r"\-", inside)
    return "".join(plain)


def _token_features(pattern: str) -> Iterator[Construct]:
    listed = list(tokens(pattern))
    for index, (token, inside) in enumerate(listed):
        following = listed[index + 1][0] if index + 1 < len(listed) else ""
        if token.startswith("\\"):
            yield from _escape_features(token, inside)
        elif not token.isprintable() or token == '"' or not (inside or token.isascii()):
            yield Construct.UNUSUAL_PATTERN
        elif inside:
            continue
        elif token in LOOKAROUND:
            yield Construct.LOOKAROUND
        elif re.fullmatch(r"\(\?[a-zA-Z-]+[:)]", token):
            yield Construct.INLINE_FLAGS
        elif max(repeat_counts(token), default=0) > _LARGE_REPEAT:
            yield Construct.LARGE_REPEAT
        elif _is_unusual(token, following, is_at_edge=index in (0, len(listed) - 1)):
            yield Construct.UNUSUAL_PATTERN


def _escape_features(token: str, inside: bool) -> Iterator[Construct]:
    if token.startswith((r"\p", r"\P")) and len(token) > 2:
        yield Construct.UNICODE_PROPERTY
    elif not inside and token in (r"\b", r"\B"):
        yield Construct.WORD_BOUNDARY
    elif not inside and token[1:2] in tuple("123456789k"):
        yield Construct.BACKREFERENCE
    is_code_point = inside and re.fullmatch(r"\\(x\w{2}|u\w{4})", token)
    if token[1:] not in _QUOTED[inside] and not is_code_point:
        yield Construct.PATTERN_ESCAPE


def _is_unusual(token: str, following: str, is_at_edge: bool) -> bool:
    if token in ("*", "+", "?") or repeat_counts(token):
        return following in ("?", "+")
    if token.startswith("(?"):
        return token != "(?:"
    return token in ("{", "}", "]", "[]", "[^]") or (token in ("^", "$") and not is_at_edge)


def _is_anchored(pattern: str) -> bool:
    """Whether each top-level alternative starts with `^` and ends with `$`."""
    alternatives: list[list[str]] = [[]]
    depth = 0
    for token, inside in tokens(pattern):
        if not inside:
            if not token.startswith("\\"):
                depth += token.startswith("(") - token.endswith(")")
            if token == "|" and depth == 0:
                alternatives.append([])
            else:
                alternatives[-1].append(token)
    return all(found[:1] == ["^"] and found[-1:] == ["$"] for found in alternatives)


def _without_escape(token: str, inside: bool) -> str:
    if token in _CLASSES:
        return _CLASSES[token] if inside else f"[{_CLASSES[token]}]"
    character = token[1:]
    is_needless = token.startswith("\\") and len(character) == 1 and not character.isalnum()
    if not is_needless or character in _QUOTED[inside] or character in '\\"':
        return token
    return rf"\x{ord(character):02x}" if inside and character in "-^" else character
