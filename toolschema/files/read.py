"""Files, bytes and parsed data as documents."""

import os
import re

from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.files.limits import ParseError
from toolschema.files.lines import Lines
from toolschema.files.parse.json_positions import JsonLayout
from toolschema.files.parse.json_values import parse_json
from toolschema.files.parse.python_values import plain_copy
from toolschema.files.parse.source_map import SourceMap
from toolschema.files.text import decode, encoding_and_bom, name_of, read_bytes
from toolschema.values import Json

_JSON_LINES = (".jsonl", ".ndjson")
EXTENSIONS = (".json", *_JSON_LINES, ".yaml", ".yml")
# Broken JSON must not pass as YAML, which would read Python's None as a string.
_LOOKS_LIKE_JSON = re.compile(r"""\s*+(?://|/\*|[\[{][\s\[{]*+(?:["'\u201c\]}/]|\Z))""")
_CONFLICT = r"<<<<<<<(?<![^\r\n]<<<<<<<)\s"


def read_document(path: str | os.PathLike[str]) -> Document:
    """Read a JSON or YAML file; `-` is standard input."""
    return parse_document(read_bytes(path), name_of(path))


def parse_document(data: bytes, name: str) -> Document:
    """Read bytes as the file `name`: by its extension, or failing that by content."""
    text = decode(data, name)
    try:
        value, many, layout = _parse(text, name.lower())
    except ParseError as refusal:
        cause, offset = refusal.cause, refusal.offset
        if conflict := re.search(_CONFLICT, text):
            cause, offset = "an unresolved merge conflict starts here", conflict.start()
        place = () if offset is None else Lines(text).line_col(offset)
        raise InputError(cause, name, *place) from None
    return Document(name, value, text, many, layout, *encoding_and_bom(data))


def document_from_data(value: object, name: str = "<data>") -> Document:
    """A private, plain copy of parsed data, held to the same limits as a file."""
    try:
        return Document(name, plain_copy(value))
    except ParseError as refusal:
        raise InputError(refusal.cause, name) from None


def _parse(text: str, name: str) -> tuple[Json, bool, SourceMap]:
    is_json = name.endswith((".json", *_JSON_LINES)) or (
        not name.endswith((".yaml", ".yml")) and _LOOKS_LIKE_JSON.match(text)
    )
    layout: SourceMap
    if is_json:
        values = parse_json(text)
        many = len(values) > 1 or (bool(values) and name.endswith(_JSON_LINES))
        layout = JsonLayout(text, many)
    else:
        from toolschema.files.parse.yaml_values import parse_yaml

        values, layout = parse_yaml(text)
        many = len(values) > 1
    return values if many else next(iter(values), None), many, layout
