"""Finding the config that applies. Nothing slow is imported unless there is one."""

import json
import re
import tomllib
from pathlib import Path

from toolschema.errors import InputError
from toolschema.files.limits import FENCE
from toolschema.project.config.model import Config, from_here
from toolschema.values import Json, KeyPath

_OWN, _SHARED = "toolschema.toml", "pyproject.toml"
_SECTION = ("tool", "toolschema")
_MISNAMED = (("toolschema",), ("tool", "toolschema-lint"), ("tool", "toolschema_lint"))
# By what stands where the parser stopped.
_ERROR_HINTS = {
    r"(True|False)\b": "`true` and `false` are in lower case",
    r"[\u2018\u201c]": 'a curly quote; write `"`',
    r"\xa0": "a no-break space, U+00A0; write a plain space",
    "```": FENCE,
}


def find_config(named: Path | None = None) -> Config:
    """The config in `named`, or else the nearest one from the current folder up."""
    if named:
        if config := _read(named):
            return config
        raise InputError("it has no [tool.toolschema] table", str(named))
    here = Path.cwd()
    for folder in (here, *here.parents):
        for file in (folder / _OWN, folder / _SHARED):
            if file.is_file() and (config := _read(from_here(file))):
                return config
        if (hidden := folder / f".{_OWN}").is_file():
            raise InputError(f"it is not read; rename it to {_OWN}", str(from_here(hidden)))
    return Config()


def _read(file: Path) -> Config | None:
    text = ""
    try:
        data = file.read_bytes()
        text = data.decode(json.detect_encoding(data))
        if file.name == _SHARED and "toolschema" not in text:
            return None
        table = tomllib.loads(text)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", str(file)) from None
    except (ValueError, RecursionError) as error:
        raise _unparsable(error, file, text) from None
    section: KeyPath = ()
    if file.name == _SHARED or table.keys() == {"tool"}:
        if not isinstance(table.get("tool"), dict) or "toolschema" not in table["tool"]:
            _refuse_misnamed(table, file, text)
            return None
        section, table = _SECTION, table["tool"]["toolschema"]

    from toolschema.project.config.read import read_config

    return read_config(table, file, text, section)


def _refuse_misnamed(table: Json, file: Path, text: str) -> None:
    """A table that is plainly meant for us must not be passed over in silence."""
    for path in _MISNAMED:
        parent = table.get("tool") if path[1:] else table
        if isinstance(parent, dict) and path[-1] in parent:
            from toolschema.project.config.positions import place

            cause = f"[{'.'.join(path)}] is not read; name it [tool.toolschema]"
            raise InputError(cause, str(file), *place(text, path))


def _unparsable(error: Exception, file: Path, text: str) -> InputError:
    found = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", str(error))
    cause, *numbers = found.groups() if found else [str(error)]
    cause, place = cause[0].lower() + cause[1:], [int(number) for number in numbers]
    if place:
        rest = text.split("\n")[place[0] - 1][place[1] - 1 :]
        cause = next((slip for start, slip in _ERROR_HINTS.items() if re.match(start, rest)), cause)
    return InputError(f"not valid TOML: {cause}", str(file), *place)
