"""Reading a file, bytes or parsed data into a `Document`."""

import os
import re

from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.files.limits import ParseError
from toolschema.files.lines import Lines
from toolschema.files.parse.json_positions import JsonSourceMap
from toolschema.files.parse.json_values import parse_json
from toolschema.files.parse.source_map import SourceMap
from toolschema.files.text import decode, encoding_and_bom, name_of, read_bytes
from toolschema.values import Json

_JSON_LINES = (".jsonl", ".ndjson")
_JSON = (".json", ".jsonc", *_JSON_LINES)
_YAML = (".yaml", ".yml")
EXTENSIONS = (*_JSON, *_YAML)
# Broken JSON must not pass as YAML, which would read Python's None as a string.
_LOOKS_LIKE_JSON = r"""\s*+(?://|/\*|[\[{][\s\[{]*+(?:["'\u201c\]}/]|\Z))"""
_CONFLICT = r"<<<<<<<(?<![^\r\n]<<<<<<<)\s"


def read_document(path: str | os.PathLike[str]) -> Document:
    """Read a JSON or YAML file; `-` is standard input."""
    return parse_document(read_bytes(path), name_of(path))


def parse_document(data: bytes, name: str) -> Document:
    """Read bytes as the file `name`: by its extension, or failing that by content."""
    text = decode(data, name)
    try:
        values, many, source_map = _parse(text, name.lower())
    except ParseError as error:
        cause, offset = error.cause, error.offset
        if conflict := re.search(_CONFLICT, text):
            cause, offset = "an unresolved merge conflict starts here", conflict.start()
        position = () if offset is None else Lines(text).line_col(offset)
        raise InputError(cause, name, *position) from None
    value = values if many else next(iter(values), None)
    return Document(name, value, text, many, source_map, *encoding_and_bom(data))


def document_from_data(value: object, name: str = "<data>") -> Document:
    """Make a document from a copy of Python data. The depth limit for files applies."""
    from toolschema.files.parse.python_values import plain_copy

    try:
        return Document(name, plain_copy(value))
    except ParseError as error:
        raise InputError(error.cause, name) from None


def _parse(text: str, name: str) -> tuple[list[Json], bool, SourceMap]:
    """Give the values in `text`, whether they make a list of documents, and their source map."""
    if name.endswith(_YAML) or not (name.endswith(_JSON) or re.match(_LOOKS_LIKE_JSON, text)):
        from toolschema.files.parse.yaml_values import parse_yaml

        values, source_map = parse_yaml(text)
        return values, len(values) > 1, source_map
    strict_text = text
    try:
        values = parse_json(text)
    except ParseError:
        # Finding comments takes longer than parsing, so only a text that needs it pays for it.
        from toolschema.files.parse.json_comments import without_comments

        strict_text = without_comments(text)
        values = parse_json(strict_text)
    many = len(values) > 1 or (bool(values) and name.endswith(_JSON_LINES))
    return values, many, JsonSourceMap(strict_text, text, many)
