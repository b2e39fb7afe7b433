"""The process that imports a user's object. It writes the tools, or the error, to a file."""

import difflib
import json
import os
import sys
import threading
import traceback
from importlib import import_module, util
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from .listing import ReadError, first_line, is_user_code, user_file
from .objects import list_tools
from .records import to_record


def main(reference: str, reply_file: str, timeout: str) -> NoReturn:
    folder = Path.cwd()

    def finish(reply: dict[str, Any]) -> NoReturn:
        Path(reply_file).write_text(json.dumps(reply, default=str), "utf-8")
        sys.stdout.flush()
        os._exit(0)  # without waiting for threads that the module started

    def give_up() -> None:
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        cause = f"importing it took over {timeout} s"
        finish({"error": _at_last_place(cause, traceback.extract_stack(frame), folder).args})

    watchdog = threading.Timer(float(timeout), give_up)
    watchdog.daemon = True
    watchdog.start()
    finish(reply_for(reference))


def reply_for(reference: str) -> dict[str, Any]:
    """The records of the tools that `module:object` or `file.py:object` names, or the error."""
    folder = Path.cwd()
    try:
        listing = list_tools(_find(reference))
        records = [to_record(tool) for tool in listing.tools]
    except ReadError as error:
        return {"error": error.args}
    except BaseException as error:
        return {"error": _failure(error, folder).args}
    files = list(filter(None, map(user_file, list(sys.modules.values()))))
    return {"records": records, "notes": listing.notes, "files": files}


def _find(reference: str) -> object:
    home, _, name = reference.rpartition(":")
    if home.endswith(".py") and not Path(home).is_file():
        raise ReadError("there is no such file", home)
    sys.path.insert(0, str(Path.cwd()))
    sys.argv = [home]
    found = _run_file(Path(home).resolve()) if home.endswith(".py") else import_module(home)
    for step in name.split("."):
        if not hasattr(found, step):
            guesses = difflib.get_close_matches(step, dir(found), n=1)
            hint = f"; did you mean `{guesses[0]}`?" if guesses else ""
            raise ReadError(f"there is no `{step}`{hint}")
        found = getattr(found, step)
    return found


def _run_file(file: Path) -> ModuleType:
    """Import a file as a part of its package, if it has one, so that relative imports work."""
    top = next((p for p in file.parents if not (p / "__init__.py").exists()), file.parent)
    sys.path.insert(0, str(top))
    if top != file.parent:
        dotted = ".".join(file.relative_to(top).with_suffix("").parts)
        return import_module(dotted.removesuffix(".__init__"))
    name = f"_{file.stem}_" if file.stem in sys.modules else file.stem
    spec = util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _failure(error: BaseException, folder: Path) -> ReadError:
    cause = f"importing it raised {first_line(error)}"
    if isinstance(error, SystemExit):
        cause += '; put what it runs under `if __name__ == "__main__":`'
    elif isinstance(error, ModuleNotFoundError):
        cause += "; if your project has its own Python, give that as the interpreter"
    frames = traceback.extract_tb(error.__traceback__)
    if isinstance(error, SyntaxError) and error.filename:
        frames.append(traceback.FrameSummary(error.filename, error.lineno, ""))
    return _at_last_place(cause, frames, folder)


def _at_last_place(cause: str, frames: traceback.StackSummary, folder: Path) -> ReadError:
    """An error at the innermost frame that is in the user's own code."""
    for frame in reversed(frames):
        if is_user_code(frame.filename):
            return ReadError(cause, os.path.relpath(frame.filename, folder), frame.lineno)
    return ReadError(cause)
