"""A config's table as a `Config`, with its paths starting at the current folder."""

from collections.abc import Iterator
from pathlib import Path

from toolschema.errors import InputError
from toolschema.project.config.format import ConfigError, check
from toolschema.project.config.model import Build, Config, Override, from_here, is_profile
from toolschema.project.config.patterns import Patterns
from toolschema.project.config.positions import place
from toolschema.values import Json, KeyPath


def read_config(table: Json, file: Path, text: str, section: KeyPath) -> Config:
    """`table` is what stands at `section` in `text`, the content of `file`."""
    root = file.parent
    profiles = {}
    for written in _profiles_in(table):
        profiles[written] = profiles[Path(written).stem] = str(from_here(root / written))
    try:
        check(table, profiles)
    except ConfigError as mistake:
        where = place(text, (*section, *mistake.path))
        raise InputError(mistake.cause, str(file), *where) from None
    return Config(
        file,
        files=Patterns(table.get("files", ()), root),
        exclude=Patterns(table.get("exclude", ()), root),
        sets={name: Patterns(globs, root) for name, globs in table.get("sets", {}).items()},
        lint=table,
        overrides=[Override(Patterns(o["files"], root), o) for o in table.get("overrides", ())],
        profiles=profiles,
        fail_on=table.get("fail-on", Config.fail_on),
        baseline=from_here(root / table["baseline"]) if "baseline" in table else None,
        builds=[_build(entry, table, root) for entry in table.get("build", ())],
    )


def _build(entry: Json, table: Json, root: Path) -> Build:
    return Build(
        entry["to"],
        from_here(root / entry["output"]),
        Patterns(entry.get("files", ()), root),
        strict=entry.get("strict", False),
        reshape=entry.get("reshape", table.get("reshape", False)),
        only=tuple(entry.get("only", ())),
        skip_invalid=entry.get("skip-invalid", False),
    )


def _profiles_in(value: Json, is_target: bool = False) -> Iterator[str]:
    """The profile files that a table names, before it is known to be well formed."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _profiles_in(member, key in ("targets", "to"))
    elif isinstance(value, list):
        for item in value:
            yield from _profiles_in(item, is_target)
    elif is_target and isinstance(value, str) and is_profile(value):
        yield value
