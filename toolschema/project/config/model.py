"""A project's config, once it has been read and checked."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from toolschema.diagnostics import SEVERITIES
from toolschema.project.config.patterns import Patterns
from toolschema.values import Json

FAIL_ON = (*SEVERITIES, "never")


class Override(NamedTuple):
    files: Patterns
    lint: dict[str, Json]


class Build(NamedTuple):
    """One output of `toolschema build`."""

    to: str
    output: Path
    files: Patterns  # empty for the project's own
    strict: bool
    reshape: bool
    only: tuple[str, ...]
    skip_invalid: bool


@dataclass
class Config:
    """The defaults are those of a project without a config. Paths start at the current folder."""

    file: Path | None = None
    files: Patterns = field(default_factory=Patterns)
    exclude: Patterns = field(default_factory=Patterns)
    sets: dict[str, Patterns] = field(default_factory=dict)
    lint: dict[str, Json] = field(default_factory=dict)  # the table, for `config.layers`
    overrides: list[Override] = field(default_factory=list)
    profiles: dict[str, str] = field(default_factory=dict)  # the project's own targets' files
    fail_on: str = "warning"
    baseline: Path | None = None
    builds: list[Build] = field(default_factory=list)

    @property
    def root(self) -> Path:
        return self.file.parent if self.file else Path()

    @property
    def sources(self) -> Patterns:
        """What commands read when they are given no path: `files`, or else all the sets."""
        in_sets = [glob for files in self.sets.values() for glob in files.globs]
        return self.files or Patterns(in_sets, self.root)

    @property
    def reshape(self) -> bool:
        return bool(self.lint.get("reshape"))

    def target(self, name: str) -> str:
        """What `load_target` takes for a name given on the command line."""
        return self.profiles.get(name, name)


def is_profile(target: str) -> bool:
    """Whether a target is given as the path of a profile, and not by name."""
    return target.lower().endswith(".toml")


def from_here(path: Path) -> Path:
    """The way to `path` from the current folder, as messages should show it."""
    try:
        return Path(os.path.relpath(path))
    except ValueError:  # it is on another drive
        return path
