"""Data goes to standard output and messages to standard error, as UTF-8 in any locale."""

import os
import sys
from typing import TextIO

from toolschema.errors import Error, InputError
from toolschema.render.colour import Paint, coloured, plain
from toolschema.render.escape import printable


def write(data: str | bytes, stream: TextIO | None = None) -> None:
    """Send `data` to standard output as it is: no line end is added or translated."""
    try:
        _send(data, stream or sys.stdout)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", "<stdout>") from None


def say(message: str) -> None:
    """Send a line to standard error. Users' text in it must have been through `printable`."""
    _send(message + "\n", sys.stderr)


def complain(error: Error) -> None:
    say(f"{paint_for(sys.stderr)('error:', 'error')} {printable(str(error))}")


def say_skipped(errors: list[InputError]) -> None:
    for error in errors:
        say(printable(f"skipped {error}"))


def has_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    is_terminal = stream.isatty() and os.environ.get("TERM") != "dumb"
    return is_terminal or os.environ.get("FORCE_COLOR", "") not in ("", "0")


def width() -> int | None:
    """The columns of standard output, if it is a terminal."""
    import shutil

    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def paint_for(stream: TextIO) -> Paint:
    return coloured if has_colour(stream) else plain


def _send(data: str | bytes, stream: TextIO) -> None:
    rest = memoryview(data.encode(errors="backslashreplace") if isinstance(data, str) else data)
    while rest:  # under `python -u` one write may take only a part
        rest = rest[stream.buffer.write(rest) :]
    stream.buffer.flush()
