"""Explaining JSON syntax errors in plain words."""

import json
import re

from toolschema.files.limits import FENCE, ParseError, quoted

# Common mistakes, by a pattern for the text at the place of the error.
_ERROR_HINTS = {
    r"#": "a comment in JSON starts with `//`",
    r"/\*": "this comment has no closing `*/`",
    r"True\b": "`True` is Python; JSON spells it `true`",
    r"False\b": "`False` is Python; JSON spells it `false`",
    r"None\b": "`None` is Python; JSON spells it `null`",
    r"'": "JSON strings take double quotes, not single quotes",
    r"[\u2018\u2019\u201c-\u201e]": 'a curly quote; JSON strings take straight double quotes (")',
    r"```": FENCE,
    r"\Z": "the JSON ends too early; a closing bracket is missing",
}
# Plainer wording for the decoder's messages, by their first words.
_CAUSES = {
    "Expecting ','": "expected a comma or a closing bracket here",
    "Expecting ':'": "expected a colon after the key",
    "Expecting property": "expected a key in double quotes",
    "Unterminated string": "this string has no closing quote",
    "Invalid control": "a raw line break or control character in a string; escape it, as in `\\n`",
    "Invalid \\": "a backslash that starts no JSON escape; write `\\\\` for a backslash",
}


def explain(error: json.JSONDecodeError) -> ParseError:
    """Give the cause and place of a syntax error."""
    text, offset = error.doc, error.pos
    for pattern, cause in _ERROR_HINTS.items():
        if re.compile(pattern).match(text, offset):
            return ParseError(cause, offset)
    found = text[offset]
    if not found.isprintable() and not error.msg.startswith("Invalid"):
        return ParseError(f"an invisible character, U+{ord(found):04X}; remove it", offset)
    for message, cause in _CAUSES.items():
        if error.msg.startswith(message):
            return ParseError(cause, offset)
    word = found + re.split(r"[\s,\]}]", text[offset + 1 : offset + 50])[0]
    return ParseError(f"expected a JSON value, found {quoted(word)}", offset)
