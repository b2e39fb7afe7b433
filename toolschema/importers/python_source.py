"""`module:object` and `file.py:object`, the only sources that run a user's Python."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.files.read import EXTENSIONS
from toolschema.importers.imported import Imported
from toolschema.importers.tool_list import import_tools

_STDERR = 2


def names_python_object(source: str) -> bool:
    """Whatever could be the name of a file is one: `a:b.json`, `C:tools`, or a path that exists."""
    home, _, name = os.path.splitdrive(source)[1].rpartition(":")
    return (
        (home.endswith(".py") or _is_dotted(home))
        and _is_dotted(name)
        and not name.lower().endswith(EXTENSIONS)
        and not os.path.lexists(source)
    )


def import_python(source: str, interpreter: str | None, base: Path, timeout: float) -> Imported:
    """The tools of a Python object.

    Another process imports it, so that what it prints, an exit, a change of folder or a thread
    that never ends cannot reach this one.
    """
    with tempfile.TemporaryDirectory() as folder:
        reply = Path(folder, "reply.json")
        worker = [
            interpreter or sys.executable,
            "-BP",
            "-m",
            f"{__package__}.python_worker",
            source,
            str(reply),
        ]
        try:
            run = subprocess.run(
                worker, stdin=subprocess.DEVNULL, stdout=_STDERR, cwd=base, timeout=timeout
            )
        except subprocess.TimeoutExpired:
            cause = f"importing it took over {timeout:g} s; --timeout allows more"
            raise InputError(cause, source) from None
        if not reply.exists():
            raise InputError(f"Python ended with status {run.returncode} on importing it", source)
        answer = json.loads(reply.read_bytes())
    if "error" in answer:
        raise InputError(*answer["error"])
    return import_tools(Document(source, answer["value"]))


def _is_dotted(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))
