"""Explaining YAML syntax errors in plain words."""

import re

from ruamel.yaml.error import MarkedYAMLError

from toolschema.files.limits import FENCE, ParseError, quoted
from toolschema.files.lines import Lines

_NO_BREAK_SPACE = r"(?m)^[ -]*+((?:[\w$-]++:)?)\xa0"
_NO_BREAK_CAUSE = "a no-break space, U+00A0, where YAML needs a plain space"
_UNQUOTED_REF = r"\$ref: ++(?=#(?:/|\s*+[,}]|[ \r]*+$))"
_UNQUOTED_REF_CAUSE = 'an unquoted `#` starts a comment; write `$ref: "#/..."`'

# Plainer wording for the parser's messages, by a phrase that they contain.
_CAUSES = {
    "mapping values are not": (
        "a colon and a space inside unquoted text; quote the whole value, "
        "or check this line's indentation"
    ),
    "unexpected ':'": "put a space after this colon, or quote the text",
    "unknown escape": "a backslash that starts no YAML escape; use single quotes, or write `\\\\`",
    "expected node content": "expected a value here; check for a stray comma or an open bracket",
    "cannot start any token": "a value cannot start with this character unless it is quoted",
    "expected key": "expected a key here; check the indentation, and any quotes on this line",
    "expected '-'": "expected a list item here; check the indentation",
    "expected ',' or": "expected a comma or a closing bracket; quote text that holds brackets",
    "entries are not allowed": "a list cannot start on the line of its key; quote it if it is text",
    "an alias": "text that starts with `*` must be quoted",
    "an anchor": "text that starts with `&` must be quoted",
    "a tag": "an unknown YAML tag; text that starts with `!` must be quoted",
}
# The parser stops well after these mistakes, so they are shown where the construct began.
_CAUSES_NOTICED_LATE = {
    "simple key": "expected `key: value` here; check for a missing colon or space",
    "quoted scalar found unexpected": "this string has no closing quote",
}


def explain(error: MarkedYAMLError, text: str) -> ParseError:
    """Give the cause and place of a syntax error."""
    offset = min(error.problem_mark.index, len(text))
    message = f"{error.context} {error.problem}"
    lines = Lines(text)
    start = lines.start(offset)
    if text.startswith("```", start):
        return ParseError(FENCE, start)
    line_above = lines.start(max(start - 1, 0))
    if space := re.compile(_NO_BREAK_SPACE).search(text, line_above, lines.end(offset)):
        return ParseError(_NO_BREAK_CAUSE, space.end(1))
    if "flow" in message:
        if ref := re.compile(_UNQUOTED_REF).search(text, line_above, offset):
            return ParseError(_UNQUOTED_REF_CAUSE, ref.end())
    elif tab := re.compile(r"[ -]*\t").match(text, start):
        return ParseError("a tab in the indentation; YAML takes only spaces", tab.end() - 1)
    for words, cause in _CAUSES_NOTICED_LATE.items():
        if words in message:
            return ParseError(cause, error.context_mark.index)
    for words, cause in _CAUSES.items():
        if words in message:
            return ParseError(cause, offset)
    return ParseError(f"invalid YAML: {error.problem}", offset)


def find_no_break_spaces(text: str) -> dict[int, ParseError]:
    """Find no-break spaces in indentation, as text from a web page has them.

    Each is an error if an unquoted scalar starts there, so they are keyed by that offset.
    """
    found = re.finditer(_NO_BREAK_SPACE, text) if "\xa0" in text else ()
    return {space.start(1): ParseError(_NO_BREAK_CAUSE, space.end(1)) for space in found}


def check_null(text: str, key: str, start: int, end: int, is_flow: bool) -> None:
    """Refuse valid YAML that gives the key between `start` and `end` an unintended null."""
    if key == "$ref" and (ref := re.compile(_UNQUOTED_REF, re.MULTILINE).match(text, start)):
        raise ParseError(_UNQUOTED_REF_CAUSE, ref.end())
    # As in `{type:string}` and `{description: Hot, cold}`.
    if is_flow and not re.compile(r"\s*:").match(text, end):
        remedy = "put a space after the colon" if ":" in key else "quote text that holds a comma"
        raise ParseError(f"{quoted(key)} is read as a key with no value; {remedy}", start)
