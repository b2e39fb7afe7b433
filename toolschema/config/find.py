"""Finding the config that applies. Nothing slow is imported unless there is one."""

import json
import re
import tomllib
from pathlib import Path

from toolschema.config.model import Config, from_here
from toolschema.errors import InputError
from toolschema.values import KeyPath

_OWN, _SHARED = "toolschema.toml", "pyproject.toml"
_SECTION = ("tool", "toolschema")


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
    return Config()


def _read(file: Path) -> Config | None:
    try:
        data = file.read_bytes()
        text = data.decode(json.detect_encoding(data))
        if file.name == _SHARED and "toolschema" not in text:
            return None
        table = tomllib.loads(text)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", str(file)) from None
    except (ValueError, RecursionError) as error:
        raise _unparsable(error, file) from None
    section: KeyPath = ()
    if file.name == _SHARED or table.keys() == {"tool"}:
        if not isinstance(table.get("tool"), dict) or "toolschema" not in table["tool"]:
            return None
        section, table = _SECTION, table["tool"]["toolschema"]

    from toolschema.config.read import read_config

    return read_config(table, file, text, section)


def _unparsable(error: Exception, file: Path) -> InputError:
    found = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", str(error))
    cause, *place = found.groups() if found else [str(error)]
    return InputError(f"not valid TOML: {cause[0].lower()}{cause[1:]}", str(file), *map(int, place))
