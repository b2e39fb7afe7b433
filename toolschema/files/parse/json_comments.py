"""JSON with comments and trailing commas, as editors' config files have it."""

import re

from toolschema.files.parse.json_values import STRING

# Each pattern matches text to keep, and then the group `blank`, which becomes spaces. An unclosed
# string or comment is kept with all that follows it, so that it is scanned only once.
_COMMENT = rf"""(?sx)
    (?: [^"/]++ | {STRING} | /(?![/*]) )*+
    (?: (?P<blank> //[^\r\n]*+ | /\*.*?\*/ ) | .*+ )
"""
_TRAILING_COMMA = rf"""(?sx)
    (?: [^"\[{{,]++ | {STRING} | [\[{{,]\s*+, | [\[{{] | ,(?!\s*+[\]}}]) )*+  # `[,]` stays an error
    (?: (?P<blank> , ) | .*+ )
"""


def without_comments(text: str) -> str:
    """Replace comments and trailing commas with spaces, so that no offset changes."""
    return re.sub(_TRAILING_COMMA, _blanked, re.sub(_COMMENT, _blanked, text))


def _blanked(found: re.Match[str]) -> str:
    return found[0].removesuffix(found["blank"] or "").ljust(len(found[0]))
