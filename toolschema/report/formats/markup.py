"""HTML in which every string is text, unless one of these functions made it."""

import html
import json
import re
from collections.abc import Iterable
from typing import TypeAlias

from toolschema.render.escape import printable
from toolschema.values import Json

_SHORT_LINE = 28  # fits the narrowest pane, so it never wraps
_FLAT_LIST = 60
_KEY = r'"(?:[^"\\]|\\.)*"(?=:)'


class Markup(str):
    """HTML that is written as it is."""


Content: TypeAlias = "str | Iterable[Content]"


def tag(name: str, /, *content: Content, **attributes: str | bool) -> Markup:
    """`name` may carry classes, as in `td.number`. `aria_label` is written `aria-label`."""
    name, *classes = name.split(".")
    given = {"class": " ".join(classes) or False, **attributes}
    written = "".join(
        f" {key.replace('_', '-')}" + ("" if value is True else f'="{joined(value)}"')
        for key, value in given.items()
        if value is not False
    )
    return Markup(f"<{name}{written}>{joined(content)}</{name}>")


def joined(content: Content) -> Markup:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return Markup(html.escape(printable(content)))
    return Markup("".join(map(joined, content)))


def message(words: str) -> Markup:
    """One of our messages, whose names in backticks become code."""
    pieces = re.split(r"`([^`]+)`", words)
    return joined(tag("code", piece) if index % 2 else piece for index, piece in enumerate(pieces))


def identifier(name: str) -> Markup:
    """A name as code. A long one wraps between its words."""
    return tag("code", Markup(joined(name).replace("_", "_<wbr>")))


def listing(value: Json) -> Markup:
    """Indented JSON, in which a long line wraps under its own start."""
    return tag("pre", Markup("\n".join(map(_line, _lines(value, "", "", "")))))


def _lines(value: Json, indent: str, key: str, comma: str) -> list[str]:
    """As `json.dumps` indents, but a short list of plain values stays on its line."""
    if isinstance(value, dict) and value:
        members, brackets = [(f"{_dumped(name)}: ", item) for name, item in value.items()], "{}"
    elif isinstance(value, list) and not _is_flat(value):
        members, brackets = [("", item) for item in value], "[]"
    else:
        return [indent + key + _dumped(value) + comma]
    lines = [indent + key + brackets[0]]
    for number, (name, item) in enumerate(members, 1):
        lines += _lines(item, indent + "  ", name, "," * (number < len(members)))
    return [*lines, indent + brackets[1] + comma]


def _is_flat(items: list[Json]) -> bool:
    return not any(isinstance(i, dict | list) for i in items) and len(_dumped(items)) <= _FLAT_LIST


_dumped = json.JSONEncoder(ensure_ascii=False).encode


def _line(line: str) -> str:
    text = line.lstrip()
    indent = len(line) - len(text)
    key = found[0] if (found := re.match(_KEY, text)) else ""
    parts = " " * indent, f"<i>{_text(key)}</i>" if key else "", _text(text[len(key) :])
    shown = "".join(parts)
    return shown if len(line) <= _SHORT_LINE else f'<span style="--in:{indent}ch">{shown}</span>'


def _text(words: str) -> str:
    """Outside an attribute, JSON's many quotes need no escape."""
    return html.escape(printable(words), quote=False)
