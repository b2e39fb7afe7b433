"""Writing new values in the style of the file that they go into."""

import json
import re
from functools import cached_property
from typing import TypeAlias

from toolschema.files.document import Document
from toolschema.values import Json

Member: TypeAlias = tuple[str | None, Json]  # a key with its value, or None with a list item

_MAX_INLINE_LIST_LENGTH = 72
_STARTS_AS_JSON = re.compile(r'\s*+[\[{][\s\[{]*+"')
_JSON_COLON = re.compile(r'(?<!\\)"( ?: *+)')
_JSON_INDENT = re.compile(r"[\r\n]([ \t]++)\S")
_NESTED_BLOCK = re.compile(r"^([ -]*+)[^\s#].*:[ \r]*+\n(?=( *+)(- |[^\s#]))", re.MULTILINE)
_NEEDS_ESCAPE = re.compile("[\x7f-\x9f\u2028\u2029\ufdd0-\ufdef\ufeff\ufffe\uffff]")
_NOT_PLAIN = re.compile(r": | #|[: ]\Z")
_NOT_PLAIN_IN_FLOW = re.compile(r"[,:?\[\]{}]")
# YAML 1.1's booleans too, since other programs read the file.
_RESERVED_WORDS = frozenset({"null", "true", "false", "yes", "no", "on", "off", "y", "n"})


class Style:
    """Writes values with a file's own quotes, indentation and line breaks.

    The first line of a result is not indented. `quote` is the first character of the old value, or
    of a neighbour: a string gets the same kind of quotes.
    """

    def __init__(self, document: Document, is_yaml: bool) -> None:
        self._text = text = document.text
        self.is_json = not is_yaml or bool(_STARTS_AS_JSON.match(text))
        self.newline = document.lines.newline()
        colon = _JSON_COLON.search(text) if self.is_json else None
        self._colon = colon[1] if colon else ": "
        self.comma = ", " if self._colon.endswith(" ") else ","
        self._escapes_unicode = not is_yaml and text.isascii() and "\\u" in text

    def scalar(self, value: Json, in_flow: bool, quote: str = "") -> str:
        """Write a string, a number, a boolean or null. `in_flow` is true inside brackets."""
        if isinstance(value, str) and not self.is_json and value.isprintable():
            if quote == "'":
                return "'" + value.replace("'", "''") + "'"
            if quote != '"' and _needs_no_quotes(value, in_flow):
                return value
        text = json.dumps(value, ensure_ascii=self._escapes_unicode)
        return _NEEDS_ESCAPE.sub(lambda raw: f"\\u{ord(raw[0]):04x}", text)

    def flow(self, value: Json, indent: str | None = None, quote: str = "") -> str:
        """Write a value in brackets. Given its line's `indent`, JSON may take several lines."""
        if not isinstance(value, dict | list):
            return self.scalar(value, True, quote)
        opener, closer = "{}" if isinstance(value, dict) else "[]"
        if indent is None or not self._json_indent or self.fits_on_one_line(value):
            members = (self.flow_member(*pair, None, quote) for pair in members_of(value))
            return opener + self.comma.join(members) + closer
        inner = indent + self._json_indent
        lines = (
            self.newline + inner + self.flow_member(*pair, inner) for pair in members_of(value)
        )
        return opener + ",".join(lines) + self.newline + indent + closer

    def flow_member(self, key: str | None, value: Json, indent: str | None, quote: str = "") -> str:
        """Write a key with its value, or a list item, for a container in brackets."""
        head = "" if key is None else self.scalar(key, True) + self._colon
        return head + self.flow(value, indent, quote)

    def inline(self, value: Json, quote: str = "") -> str:
        """Write a value on one line of block YAML."""
        if isinstance(value, dict | list):
            return self.flow(value)
        return self.scalar(value, False, quote)

    def block(self, members: list[Member], column: int, quote: str = "") -> str:
        """Write keys with their values, or list items, in block YAML."""
        lines = (self._block_member(key, value, column, quote) for key, value in members)
        return (self.newline + " " * column).join(lines)

    def block_under_key(self, value: Json, column: int) -> str:
        """Write the lines of a container whose key is at `column`, each after a line break."""
        mapping_indent, list_indent = self._block_indents
        column += list_indent if isinstance(value, list) else mapping_indent
        return self.newline + " " * column + self.block(members_of(value), column)

    def fits_on_one_line(self, value: Json) -> bool:
        """Whether a value is a scalar, an empty mapping or a short list of scalars."""
        if isinstance(value, dict):
            return not value
        return not isinstance(value, list) or (
            not any(isinstance(item, dict | list) for item in value)
            and len(self.flow(value)) <= _MAX_INLINE_LIST_LENGTH
        )

    def _block_member(self, key: str | None, value: Json, column: int, quote: str) -> str:
        head = "-" if key is None else self.scalar(key, False) + ":"
        if self.fits_on_one_line(value):
            return f"{head} {self.inline(value, quote)}"
        if key is None:
            return f"- {self.block(members_of(value), column + 2)}"
        return head + self.block_under_key(value, column)

    @cached_property
    def _json_indent(self) -> str:
        """Find one level of the file's indentation, if it is JSON over several lines."""
        found = _JSON_INDENT.search(self._text) if self.is_json else None
        return found[1] if found else ""

    @cached_property
    def _block_indents(self) -> tuple[int, int]:
        """Measure how far the file indents a nested mapping, and a nested list, from its key."""
        indents: dict[bool, int] = {}
        for nested in _NESTED_BLOCK.finditer(self._text):
            is_list, indent = nested[3] == "- ", len(nested[2]) - len(nested[1])
            if indent > 0 or (is_list and indent == 0):
                indents.setdefault(is_list, indent)
            if len(indents) == 2:
                break
        mapping = indents.get(False, 2)
        return mapping, indents.get(True, mapping)


def members_of(container: Json) -> list[Member]:
    """Pair each key with its value. A list item's key is None."""
    if isinstance(container, dict):
        return list(container.items())
    return [(None, item) for item in container]


def _needs_no_quotes(text: str, in_flow: bool) -> bool:
    """Whether YAML reads `text` as that same string when it is not quoted."""
    return (
        (text[:1].isalpha() or text.startswith(("$", "_", "/")))
        and text.lower() not in _RESERVED_WORDS
        and not _NOT_PLAIN.search(text)
        and not (in_flow and _NOT_PLAIN_IN_FLOW.search(text))
    )
