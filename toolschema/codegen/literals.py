"""Users' text in TypeScript source, where it must stay text."""

import re

from toolschema.render.escape import printable
from toolschema.render.json_text import json_text
from toolschema.values import Json


def literal(value: Json, indent: int | None = None) -> str:
    """Write a JSON value as an expression that gives the same value."""
    # In an object literal, a plain `__proto__` key would set the prototype.
    return re.sub(r'(?<!\\)"__proto__":', '["__proto__"]:', json_text(value, indent).rstrip())


def doc_comment(text: str) -> str:
    """Write `text` as a comment on one line, which it cannot close and in which it has no tag."""
    line = printable(" ".join(text.split())).replace("*/", r"*\/")
    return "/** " + re.sub(r"(?<!\w)@", r"\\@", line) + " */"
