"""Lists the tools of a server that a command starts."""

import codecs
import os
import re
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from mcp import StdioServerParameters, stdio_client

from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.files.limits import MAX_BYTES
from toolschema.files.read import document_from_data
from toolschema.importers.mcp.listing import (
    TOO_LARGE,
    BadListing,
    Progress,
    describe_failure,
    list_tools,
    root_cause,
)
from toolschema.importers.redaction import redact, secret_arguments, url_label
from toolschema.wording import join_code

_LOG_TAIL = 16_000
_LIMITED_UTF8 = "toolschema_limited_utf8"


class _LimitedDecoder(codecs.getincrementaldecoder("utf-8")):  # type: ignore[misc]
    """Decodes one server's output as UTF-8, and fails once that is past the size limit.

    The SDK buffers a line however long it gets. Its `encoding` is the only way to see the bytes
    first, short of starting and ending the process ourselves on every platform.
    """

    _size = 0

    def decode(self, data: bytes, final: bool = False) -> Any:
        self._size += len(data)
        if self._size > MAX_BYTES:
            raise BadListing(TOO_LARGE)
        return super().decode(data, final)


_CODEC = codecs.CodecInfo(
    codecs.getencoder("utf-8"), codecs.getdecoder("utf-8"), incrementaldecoder=_LimitedDecoder
)
codecs.register({_LIMITED_UTF8: _CODEC}.get)


def from_command(
    command: Sequence[str], env: Sequence[str], folder: Path, timeout: float, progress: Progress
) -> Document:
    """Start a server, list its tools, and end it.

    It gets the variables that `env` names, beside the SDK's short default list.
    """
    name = _program_name(command[0], folder)
    passed = _variables(env, name)
    server = StdioServerParameters(
        command=command[0], args=[*command[1:]], env=passed, cwd=folder, encoding=_LIMITED_UTF8
    )
    log = bytearray()
    try:
        with _pipe_into(log) as stderr:
            tools = list_tools(stdio_client(server, stderr), timeout, progress)
    except Exception as group:
        error = root_cause(group)
        if isinstance(error, OSError) and not isinstance(error, TimeoutError):
            raise InputError(f"cannot start it: {error.strerror}", name) from None
        secrets = [*passed.values(), *secret_arguments(command[1:], folder)]
        cause = redact(describe_failure(error, timeout), secrets)
        if line := _last_error(log):
            cause += f"; it said: {redact(line, secrets)}"
        raise InputError(cause, name) from None
    return document_from_data({"tools": tools}, name)


def _program_name(program: str, folder: Path) -> str:
    """The program, as errors name it. Refuses a first word that is none and may hold a secret."""
    if shutil.which(program) or os.path.lexists(folder / program):
        return program
    if assignment := re.match(r"(\w+)=", program):
        cause = "no shell runs the command; export the variable, and pass it on by name with `env`"
        raise InputError(cause, f"{assignment[1]}=...")
    if re.match(r"\w+://", program):
        raise InputError("it is a URL, and not a command", url_label(program))
    if " " in program:
        cause = "there is no such program; give each argument as a string of its own"
        raise InputError(cause, f"{program.partition(' ')[0]} ...")
    return program


def _variables(names: Sequence[str], program: str) -> dict[str, str]:
    """The variables of this process that have these names."""
    if not all(re.fullmatch(r"\w+", name) for name in names):
        raise InputError("`env` takes a variable's name, and not its value", program)
    if unset := [name for name in names if name not in os.environ]:
        raise InputError(f"the environment has no {join_code(unset, 'or')} to pass to it", program)
    return {name: os.environ[name] for name in names}


@contextmanager
def _pipe_into(log: bytearray) -> Iterator[TextIO]:
    """A pipe whose last bytes are kept in `log`. A file would let an endless log fill the disk."""
    read_end, write_end = os.pipe()

    def keep_tail() -> None:
        while chunk := os.read(read_end, _LOG_TAIL):
            log[:] = (log + chunk)[-_LOG_TAIL:]
        os.close(read_end)

    reader = threading.Thread(target=keep_tail, daemon=True)
    reader.start()
    try:
        with os.fdopen(write_end, "w") as pipe:
            yield pipe
    finally:
        reader.join(0.5)  # a child of the server may outlive it and hold the pipe open


def _last_error(log: bytearray) -> str:
    """The line of a server's standard error that most likely says what went wrong."""
    text = re.sub(r"\x1b\[[\d;]*m", "", log.decode(errors="replace"))  # colours
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    # Node.js ends a crash with a stack and its own version, and npm with the path of its log.
    errors = [
        line for line in lines if "error" in line.lower() and not re.search(r"^at |\.log$", line)
    ]
    return (errors or lines or [""])[-1]
