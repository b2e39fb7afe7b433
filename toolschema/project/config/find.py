"""Finding the config that applies."""

import os
from pathlib import Path

from toolschema.errors import InputError
from toolschema.files.text import read_text
from toolschema.files.toml import TomlFile, parse_toml
from toolschema.project.config.model import Config, from_here
from toolschema.values import KeyPath

_OWN_FILE, _PYPROJECT = "toolschema.toml", "pyproject.toml"
_SECTION = ("tool", "toolschema")
_MISNAMED_SECTIONS = (("toolschema",), ("tool", "toolschema-lint"), ("tool", "toolschema_lint"))


def find_config(named: Path | None = None, start: Path = Path()) -> Config:
    """Read the config in `named`, or else the nearest one from the folder `start` up."""
    if named:
        if config := _read(named):
            return config
        raise InputError("it has no [tool.toolschema] table", str(named))
    nearest = Path(os.path.abspath(start))  # noqa: PTH100 - `resolve` would follow links
    for folder in (nearest, *nearest.parents):
        for file in (folder / _OWN_FILE, folder / _PYPROJECT):
            if file.is_file() and (config := _read(from_here(file))):
                return config
        if (hidden := folder / f".{_OWN_FILE}").is_file():
            raise InputError(f"it is not read; rename it to {_OWN_FILE}", str(from_here(hidden)))
    return Config(root=start)


def _read(file: Path) -> Config | None:
    """Read the config in `file`. Give None if it holds only other programs' settings."""
    text = read_text(file)
    if file.name == _PYPROJECT and "toolschema" not in text:
        return None
    toml = parse_toml(text, str(file))
    section: KeyPath = ()
    if file.name == _PYPROJECT or toml.table.keys() == {"tool"}:
        if not _has_section(toml, _SECTION):
            _refuse_misnamed_section(toml)
            return None
        section = _SECTION

    from toolschema.project.config.read import read_config

    return read_config(toml, section)


def _refuse_misnamed_section(toml: TomlFile) -> None:
    """Raise for a table that is plainly meant for us, which must not be passed over in silence."""
    for section in _MISNAMED_SECTIONS:
        if _has_section(toml, section):
            cause = f"[{'.'.join(section)}] is not read; name it [tool.toolschema]"
            raise toml.error(cause, section)


def _has_section(toml: TomlFile, section: tuple[str, ...]) -> bool:
    table = toml.table
    for key in section:
        if not isinstance(table, dict) or key not in table:
            return False
        table = table[key]
    return True
