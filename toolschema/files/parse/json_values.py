"""Parsing JSON text, with a cause and an offset for each error."""

import json
import re
from collections.abc import Callable
from itertools import accumulate

from toolschema.files.limits import (
    LONE_SURROGATE,
    MAX_DEPTH,
    MAX_NODES,
    TOO_DEEP,
    TOO_MANY_NODES,
    ParseError,
    finite_float,
    finite_int,
    quoted,
)
from toolschema.values import Json

STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'

_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPED_QUOTE_OR_BACKSLASH = re.compile(rb'\\["\\]')
# As signed bytes, an opening bracket becomes +1 and a closing one -1.
_DEPTH_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_STRUCTURE = bytes(range(256)).translate(None, b'"[]{},:')

# These are seldom needed, so they are compiled only when they are used.
_ESCAPE = r"\\(?:\\|u[dD][89abAB]..\\u[dD][c-fC-F]|(?P<lone>u[dD][89a-fA-F]))"
_BRACKET = rf'(?s)(?:[^"\[\]{{}}]++|{STRING})*+([\[\]{{}}])'
_TOKEN = rf"(?P<key>{STRING})\s*+:|{STRING}|[{{}}]|(?P<number>[-0-9NI][-+.\w]*+)"


def skip_space(text: str, offset: int) -> int:
    """Find the first offset from `offset` on that is not white space."""
    found = _NOT_SPACE.search(text, offset)
    return found.start() if found else len(text)


def parse_json(text: str) -> list[Json]:
    """Parse every value in strict JSON text: none if it is empty, several for JSON Lines."""
    punctuation = _punctuation(text)
    _check_limits(text, punctuation)
    keys_kept = 0

    def count_keys(mapping: dict[str, Json]) -> Json:
        nonlocal keys_kept
        keys_kept += len(mapping)
        return mapping

    decode = _decoder(count_keys).raw_decode
    values = []
    offset = skip_space(text, 0)
    try:
        while offset < len(text):
            value, offset = decode(text, offset)
            values.append(value)
            offset = skip_space(text, offset)
    except json.JSONDecodeError as error:
        from toolschema.files.parse.json_errors import explain

        raise explain(error) from None
    except ParseError:
        raise _find_bad_token(text, offset) from None
    if keys_kept < punctuation.count(b":"):  # the decoder has dropped a duplicate
        raise _find_bad_token(text, 0)
    if _SURROGATE.search(text):
        for escape in re.finditer(_ESCAPE, text):
            if escape["lone"]:
                raise ParseError(LONE_SURROGATE, escape.start())
    return values


def _decoder(object_hook: Callable[[Json], Json] | None = None) -> json.JSONDecoder:
    return json.JSONDecoder(
        object_hook=object_hook,
        parse_float=finite_float,
        parse_int=finite_int,
        parse_constant=_refuse_constant,
    )


def _refuse_constant(token: str) -> Json:
    raise ParseError(f"`{token}` is not a JSON number")


def _punctuation(text: str) -> bytes:
    """Give the brackets, commas and colons outside strings, with no loop in Python."""
    unescaped = _ESCAPED_QUOTE_OR_BACKSLASH.sub(b"", text.encode())
    structure = unescaped.translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    return b"".join(structure.split(b'"')[::2])


def _check_limits(text: str, punctuation: bytes) -> None:
    """Refuse a text with too many or too deeply nested values, before any is built."""
    # A key or a value follows each comma, colon and opening bracket. An empty pair counts twice.
    if len(punctuation.translate(None, b"]}")) > MAX_NODES:
        raise ParseError(TOO_MANY_NODES)
    steps = punctuation.translate(_DEPTH_STEPS, b",:")
    if MAX_DEPTH + 1 not in accumulate(memoryview(steps).cast("b")):
        return
    # The text is too deep. Scan it again, slowly, to find where.
    depth = offset = 0
    next_bracket = re.compile(_BRACKET).match
    while bracket := next_bracket(text, offset):
        depth += 1 if bracket[1] in "[{" else -1
        offset = bracket.end()
        if depth > MAX_DEPTH:
            break
    raise ParseError(TOO_DEEP, bracket.start(1) if bracket else None)


def _find_bad_token(text: str, offset: int) -> ParseError:
    """Find the first duplicate key or impossible number, as the decoder does not say where."""
    decode = _decoder().raw_decode
    objects: list[set[str]] = []
    for token in re.compile(_TOKEN).finditer(text, offset):
        if token[0] == "{":
            objects.append(set())
        elif token[0] == "}":
            objects.pop()
        elif token["key"]:
            key = json.loads(token["key"]) if "\\" in token["key"] else token["key"][1:-1]
            if key in objects[-1]:
                return ParseError(f"duplicate key {quoted(key)}", token.start())
            objects[-1].add(key)
        elif token["number"]:
            try:
                decode(token[0])
            except ParseError as error:
                return ParseError(error.cause, token.start())
    raise AssertionError("the decoder refused something that is not in the text")
