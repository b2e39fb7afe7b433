"""The process that imports a user's object. It writes the tools, or the error, to a file."""

import json
import os
import sys
import traceback
from importlib import import_module, util
from pathlib import Path
from types import ModuleType

from toolschema.errors import InputError
from toolschema.files.read import document_from_data
from toolschema.importers.python_tools import tools_of
from toolschema.values import Json
from toolschema.wording import did_you_mean


def reply_for(source: str) -> dict[str, Json]:
    try:
        tools = tools_of(_find(source), source)
        if not tools:
            raise InputError("the list is empty", source)
        return {"value": document_from_data({"tools": tools}, source).value}
    except InputError as error:
        return {"error": error.args}


def _find(source: str) -> object:
    home, _, name = source.rpartition(":")
    if home.endswith(".py") and not Path(home).is_file():
        raise InputError("there is no such file", home)
    folder = Path.cwd()
    sys.path.insert(0, str(folder))
    sys.argv = [home]
    try:
        found = _run_file(Path(home).resolve()) if home.endswith(".py") else import_module(home)
        for step in name.split("."):
            if not hasattr(found, step):
                raise InputError(f"there is no `{step}`{did_you_mean(step, dir(found))}", source)
            found = getattr(found, step)
    except InputError:
        raise
    except BaseException as error:
        raise _failure(error, home, folder) from None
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


def _failure(error: BaseException, home: str, folder: Path) -> InputError:
    """The cause in one line, at the last place in the user's own code."""
    said = error.msg if isinstance(error, SyntaxError) else str(error).strip().partition("\n")[0]
    cause = f"importing it raised {type(error).__name__}{': ' * bool(said)}{said}"
    if isinstance(error, SystemExit):
        cause += '; put what it runs under `if __name__ == "__main__":`'
    elif isinstance(error, ModuleNotFoundError):
        cause += "; run toolschema from your project's folder and environment"
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    for name, line in places[:0:-1]:
        file = Path(name)
        if file == (folder / home).resolve():
            return InputError(cause, home, line)
        if file.is_relative_to(folder) and "site-packages" not in file.parts and name != __file__:
            return InputError(cause, str(file.relative_to(folder)), line)
    return InputError(cause, home)


if __name__ == "__main__":
    _, given, reply = sys.argv
    Path(reply).write_text(json.dumps(reply_for(given)), "utf-8")
    sys.stdout.flush()
    os._exit(0)  # without waiting for threads that the module started
