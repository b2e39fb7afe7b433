"""JSON text as values, or the cause and place of what is wrong with it."""

import json
import re
from itertools import accumulate

from toolschema.files.limits import (
    FENCE,
    LONE_SURROGATE,
    MAX_DEPTH,
    TOO_DEEP,
    ParseError,
    finite_float,
    finite_int,
    quoted,
)
from toolschema.values import Json

STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'

_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_ESCAPE = re.compile(
    r"\\(?:\\|u[dD][89abAB]..\\u[dD][c-fC-F]|(?P<lone>u[dD][89a-fA-F]))",
)
_DEPTH_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))

# Needed only to place an error, and so not compiled before.
_BRACKET = rf'(?s)(?:[^"\[\]{{}}]++|{STRING})*+([\[\]{{}}])'
_TOKEN = rf"(?P<key>{STRING})\s*+:|{STRING}|[{{}}]|(?P<number>[-0-9NI][-+.\w]*+)"

# What people type where JSON wants something else, by the text at the place of the error.
_ERROR_HINTS = {
    r"//|/\*|#": "JSON has no comments; remove it, or use a YAML file",
    r"True\b": "`True` is Python; JSON spells it `true`",
    r"False\b": "`False` is Python; JSON spells it `false`",
    r"None\b": "`None` is Python; JSON spells it `null`",
    r"'": "JSON strings take double quotes, not single quotes",
    r"[\u2018\u2019\u201c-\u201e]": 'a curly quote; JSON strings take straight double quotes (")',
    r"```": FENCE,
    r"\Z": "the JSON ends too early; a closing bracket is missing",
}
_PROBLEMS = {
    "Expecting ','": "expected a comma or a closing bracket here",
    "Expecting ':'": "expected a colon after the key",
    "Expecting property": "expected a key in double quotes",
    "Unterminated string": "this string has no closing quote",
    "Invalid control": "a raw line break or control character in a string; escape it, as in `\\n`",
    "Invalid \\": "a backslash that starts no JSON escape; write `\\\\` for a backslash",
}


def skip_space(text: str, offset: int) -> int:
    found = _NOT_SPACE.search(text, offset)
    return found.start() if found else len(text)


def parse_json(text: str) -> list[Json]:
    """Every value in the text: none if it is empty, several for JSON Lines."""
    _check_depth(text)
    values = []
    offset = skip_space(text, 0)
    try:
        while offset < len(text):
            value, offset = _DECODER.raw_decode(text, offset)
            values.append(value)
            offset = skip_space(text, offset)
    except json.JSONDecodeError as error:
        raise _explain(error) from None
    except ParseError:
        raise _locate(text, offset) from None
    for escape in _ESCAPE.finditer(text):
        if escape["lone"]:
            raise ParseError(LONE_SURROGATE, escape.start())
    return values


def _unique(pairs: list[tuple[str, Json]]) -> Json:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ParseError("duplicate key")
    return mapping


def _no_constant(token: str) -> Json:
    raise ParseError(f"`{token}` is not a JSON number")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_unique,
    parse_float=finite_float,
    parse_int=finite_int,
    parse_constant=_no_constant,
)


def _check_depth(text: str) -> None:
    """Count brackets outside strings, before anything is built, and at the speed of C."""
    unescaped = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"")
    structure = unescaped.translate(_DEPTH_STEPS, _NOT_STRUCTURE).replace(b'""', b"")
    steps = b"".join(structure.split(b'"')[::2])
    if MAX_DEPTH + 1 not in accumulate(memoryview(steps).cast("b")):
        return
    depth = offset = 0
    next_bracket = re.compile(_BRACKET).match
    while bracket := next_bracket(text, offset):
        depth += 1 if bracket[1] in "[{" else -1
        offset = bracket.end()
        if depth > MAX_DEPTH:
            break
    raise ParseError(TOO_DEEP, bracket.start(1) if bracket else None)


def _locate(text: str, offset: int) -> ParseError:
    """The decoder's hooks are not told where they are, so find the first thing they refuse."""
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
                _DECODER.raw_decode(token[0])
            except ParseError as refusal:
                return ParseError(refusal.cause, token.start())
    raise AssertionError("the decoder refused something that is not in the text")


def _explain(error: json.JSONDecodeError) -> ParseError:
    text, offset = error.doc, error.pos
    comma = offset if text.startswith(",", offset) else len(text[:offset].rstrip()) - 1
    if re.compile(r",\s*[\]}]").match(text, comma):
        return ParseError("a trailing comma, which JSON does not allow", comma)
    for slip, cause in _ERROR_HINTS.items():
        if re.compile(slip).match(text, offset):
            return ParseError(cause, offset)
    found = text[offset]
    if not found.isprintable() and not error.msg.startswith("Invalid"):
        return ParseError(f"an invisible character, U+{ord(found):04X}; remove it", offset)
    for message, cause in _PROBLEMS.items():
        if error.msg.startswith(message):
            return ParseError(cause, offset)
    word = found + re.split(r"[\s,\]}]", text[offset + 1 : offset + 50])[0]
    return ParseError(f"expected a JSON value, found {quoted(word)}", offset)
