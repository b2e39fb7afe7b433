"""Reading a file's bytes, and decoding them."""

import codecs
import json
import os
import sys
from pathlib import Path

from toolschema.errors import InputError
from toolschema.files.limits import MAX_BYTES, TOO_LARGE
from toolschema.files.lines import Lines

STDIN = "<stdin>"


def name_of(path: str | os.PathLike[str]) -> str:
    """Give the name that messages use for `path`, where `-` is standard input."""
    name = os.fspath(path)
    return STDIN if name == "-" else name


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """Read a file or standard input, up to one byte past the size limit."""
    try:
        if os.fspath(path) == "-":
            return sys.stdin.buffer.read(MAX_BYTES + 1)
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", name_of(path)) from None


def decode(data: bytes, name: str) -> str:
    """Decode the bytes of the file `name` as UTF-8, UTF-16 or UTF-32."""
    if len(data) > MAX_BYTES:
        raise InputError(TOO_LARGE, name)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding).removeprefix("\ufeff")
        cause = (
            f"byte 0x{error.object[error.start]:02X} is not valid {error.encoding.upper()}; "
            "save the file as UTF-8"
        )
        raise InputError(cause, name, *Lines(before).line_col(len(before))) from None


def read_text(path: str | os.PathLike[str]) -> str:
    """Read and decode a file or standard input. Raises `InputError`."""
    return decode(read_bytes(path), name_of(path))


def encoding_and_bom(data: bytes) -> tuple[str, bool]:
    """Give the encoding of `data`, with its byte order, and whether it starts with a BOM."""
    encoding = json.detect_encoding(data)
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if data.startswith(codecs.BOM_LE) else "-be"), True
    return encoding.removesuffix("-sig"), encoding == "utf-8-sig"
