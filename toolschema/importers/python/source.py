"""Imports `module:object` or `file.py:object`, by running the worker in the user's Python."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.files.read import EXTENSIONS
from toolschema.files.write import exit_on_termination
from toolschema.importers.imported import Definition, Imported
from toolschema.importers.redaction import redact_urls
from toolschema.importers.tool_list import import_tools
from toolschema.values import Json

_STDERR = 2
_GRACE = 5  # the seconds that the worker has, past the timeout, to say where the import hangs
# Loads the worker by its path, so that none of toolschema's own packages reach the user's Python.
_LAUNCH = """
import importlib.util as util, json, sys
sys.path[:] = filter(None, sys.path)
home, reference, reply, timeout = sys.argv[1:]
if sys.version_info < (3, 10) or not util.find_spec("pydantic_core"):
    with open(reply, "w") as file:
        json.dump({"error": ["it needs Python 3.10+ and pydantic 2", sys.executable]}, file)
    sys.exit()
spec = util.spec_from_file_location("_toolschema_worker", home)
sys.modules[spec.name] = util.module_from_spec(spec)
from _toolschema_worker.main import main
main(reference, reply, timeout)
"""


def names_python_object(source: str) -> bool:
    """Whether `source` names an object. Anything that could name a file does not: `a:b.json`."""
    home, _, name = os.path.splitdrive(source)[1].rpartition(":")
    return (
        (home.endswith(".py") or _is_dotted(home))
        and _is_dotted(name)
        and not name.lower().endswith(EXTENSIONS)
        and not os.path.lexists(source)
    )


def import_python(reference: str, interpreter: str | None, base: Path, timeout: float) -> Imported:
    """Import the tools of a Python object.

    Another process loads it, so that what it prints, an exit, a change of folder or a thread that
    never ends cannot reach this one.
    """
    from toolschema.importers.python.tools import finish_tools  # it imports pydantic

    if ":" not in reference:
        raise InputError("write it as `module:object` or `file.py:object`", reference)
    reply = _run_worker(reference, interpreter or sys.executable, base, timeout)
    if "error" in reply:
        cause, *place = reply["error"]
        raise InputError(redact_urls(cause), *(place or [reference]))
    if not reply["records"]:
        raise InputError("; ".join(["it has no tools", *reply["notes"][:1]]), reference)
    tools, notes = finish_tools(reply["records"], reference)
    imported = import_tools(Document(reference, {"tools": tools}))
    home = base.resolve()
    definitions = {
        record["entry"]["name"]: Definition(_relative(record["file"], home), record["function"])
        for record in reply["records"]
        if record["file"] and record["function"]
    }
    return replace(
        imported,
        notes=[*reply["notes"], *notes, *imported.notes],
        definitions=definitions,
        files=[base / _relative(file, home) for file in reply["files"]],
    )


def _run_worker(reference: str, interpreter: str, base: Path, timeout: float) -> Json:
    # Not resolved: a virtual environment's Python is a link, which works only under its own name.
    python = (
        str(base.absolute() / interpreter) if Path(interpreter).name != interpreter else interpreter
    )
    worker = Path(__file__).with_name("worker") / "__init__.py"
    # On an exception, `subprocess.run` ends the worker.
    with exit_on_termination(), tempfile.TemporaryDirectory() as folder:
        reply = Path(folder, "reply.json")
        command = [python, "-Bc", _LAUNCH, str(worker), reference, str(reply), f"{timeout:g}"]
        try:
            run = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                stdout=_STDERR,
                cwd=base,
                timeout=timeout + _GRACE,
            )
        except subprocess.TimeoutExpired:
            raise InputError(f"importing it took over {timeout:g} s", reference) from None
        except OSError as error:
            raise InputError(f"cannot start this Python: {error.strerror}", interpreter) from None
        if reply.exists():
            return json.loads(reply.read_bytes())
    status = run.returncode
    end = f"crashed ({signal.strsignal(-status)})" if status < 0 else f"ended with status {status}"
    raise InputError(f"Python {end} on importing it", reference)


def _relative(file: str, home: Path) -> str:
    return Path(os.path.relpath(file, home)).as_posix()


def _is_dotted(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))
