"""Files, bytes and parsed data as documents."""

import codecs
import json
import os
import re
import sys
from pathlib import Path

from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.files.limits import MAX_BYTES, TOO_LARGE, ParseError
from toolschema.files.lines import Lines
from toolschema.files.parse.json_positions import JsonLayout
from toolschema.files.parse.json_values import parse_json
from toolschema.files.parse.python_values import plain_copy
from toolschema.files.parse.source_map import SourceMap
from toolschema.values import Json

_JSON_LINES = (".jsonl", ".ndjson")
EXTENSIONS = (".json", *_JSON_LINES, ".yaml", ".yml")
# Broken JSON must not pass as YAML, which would read Python's None as a string.
_LOOKS_LIKE_JSON = re.compile(r"""\s*+(?://|/\*|[\[{][\s\[{]*+(?:["'\u201c\]}/]|\Z))""")
_CONFLICT = r"<<<<<<<(?<![^\r\n]<<<<<<<)\s"


def read_document(path: str | os.PathLike[str]) -> Document:
    """Read a JSON or YAML file; `-` is standard input."""
    given = os.fspath(path)
    name = "<stdin>" if given == "-" else given
    try:
        if given == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with Path(given).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", name) from None
    return parse_document(data, name)


def parse_document(data: bytes, name: str) -> Document:
    """Read bytes as the file `name`: by its extension, or failing that by content."""
    if len(data) > MAX_BYTES:
        raise InputError(TOO_LARGE, name)
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise _undecodable(error, name) from None
    try:
        value, many, layout = _parse(text, name.lower())
    except ParseError as refusal:
        cause, offset = refusal.cause, refusal.offset
        if conflict := re.search(_CONFLICT, text):
            cause, offset = "an unresolved merge conflict starts here", conflict.start()
        place = () if offset is None else Lines(text).line_col(offset)
        raise InputError(cause, name, *place) from None
    return Document(name, value, text, many, layout, *_encoding_and_bom(data, encoding))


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


def _encoding_and_bom(data: bytes, encoding: str) -> tuple[str, bool]:
    """The codec that writes the same byte order again, and whether a BOM goes first."""
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if data.startswith(codecs.BOM_LE) else "-be"), True
    return encoding.removesuffix("-sig"), encoding == "utf-8-sig"


def _undecodable(error: UnicodeDecodeError, name: str) -> InputError:
    before = error.object[: error.start].decode(error.encoding).removeprefix("\ufeff")
    cause = (
        f"byte 0x{error.object[error.start]:02X} is not valid {error.encoding.upper()}; "
        "save the file as UTF-8"
    )
    return InputError(cause, name, *Lines(before).line_col(len(before)))
