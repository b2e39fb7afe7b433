"""A spec as YAML that a person can maintain."""

import re
from collections.abc import Iterator

from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.files.edit.style import Style, members_of
from toolschema.files.read import parse_document
from toolschema.values import Json, compact

_WIDTH = 100
_NARROWEST_TEXT = 50
_MAX_SIMPLE_KEY_LENGTH = 1000  # YAML looks for a key's colon only so far ahead
_STYLE = Style(Document("", None), is_yaml=True)
# Only a lone space reads back from a folded line break.
_FOLD = re.compile(r"(?<=\S) (?=\S)")


def yaml_text(spec: dict[str, Json], source: str) -> str:
    """Raises `InputError`, blaming `source`, unless the text reads back as exactly `spec`."""
    lines: list[str] = []
    for key, value in spec.items():
        if key in ("$defs", "tools"):
            lines += ["", f"{key}:"]
            for index, member in enumerate(members_of(value)):
                if index:
                    lines.append("")
                lines += _member(*member, "  ", may_inline=False)
        else:
            lines += _member(key, value, "")
    text = "\n".join(lines) + "\n"
    try:
        read_back = parse_document(text.encode(), "spec.yaml").value
    except InputError as error:
        raise InputError(f"its spec could not be read back: {error.cause}", source) from None
    if compact(read_back) != compact(spec):
        raise InputError("its spec would not read back the same, so it is not written", source)
    return text


def _member(key: str | None, value: Json, margin: str, may_inline: bool = True) -> Iterator[str]:
    """The lines of a key with its value or, if `key` is None, of a list item."""
    head = "-" if key is None else _inline(key) + ":"
    if len(head) > _MAX_SIMPLE_KEY_LENGTH:
        yield f"{margin}? {head[:-1]}"
        head = ":"
    head, inner = margin + head, margin + "  "
    if isinstance(value, str):
        yield from _text(head, value, inner)
    elif (
        not value
        or not isinstance(value, dict | list)
        or (may_inline and _is_small(value) and len(f"{head} {_inline(value)}") <= _WIDTH)
    ):
        yield f"{head} {_inline(value)}"
    else:
        lines = (line for member in members_of(value) for line in _member(*member, inner))
        yield head if key is not None else f"{head} {next(lines).removeprefix(inner)}"
        yield from lines


def _is_small(container: Json) -> bool:
    """Whether it reads well in brackets: it nests nothing but a list, and has no prose."""
    if isinstance(container, list):
        return not any(isinstance(item, dict | list) for item in container)
    return "description" not in container and all(
        _is_small(value) if isinstance(value, list) else not isinstance(value, dict)
        for value in container.values()
    )


def _inline(value: Json) -> str:
    text = _STYLE.inline(value)
    if text.isprintable():
        return text
    # Such characters stand only in double quotes, where Python's escapes are YAML's too.
    return "".join([char if char.isprintable() else ascii(char)[1:-1] for char in text])


def _text(head: str, text: str, margin: str) -> list[str]:
    inline = _inline(text)
    can_be_block = text.strip() and text.replace("\n", "").replace("\t", "").isprintable()
    if can_be_block and "\n" in text and not text.endswith("\n\n"):
        indent = "2" if text.lstrip("\n")[0] in " \t" else ""
        lines = text.removesuffix("\n").split("\n")
        chomping = "" if text.endswith("\n") else "-"
        return [f"{head} |{indent}{chomping}", *(line and margin + line for line in lines)]
    if len(f"{head} {inline}") <= _WIDTH or not _FOLD.search(text):
        return [f"{head} {inline}"]
    if can_be_block and "\n" not in text and text == text.strip():
        return [f"{head} >-", *_folded(text, margin)]
    return [head, *_folded(inline, margin)]


def _folded(text: str, margin: str) -> Iterator[str]:
    width = max(_WIDTH - len(margin), _NARROWEST_TEXT)
    line, *words = _FOLD.split(text)
    for word in words:
        if len(line) + 1 + len(word) > width:
            yield margin + line
            line = word
        else:
            line += " " + word
    yield margin + line
