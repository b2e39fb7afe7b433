"""A project's config, once it has been read and checked."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from toolschema.diagnostics import SEVERITIES
from toolschema.project.config.patterns import Patterns
from toolschema.values import Json, KeyPath

if TYPE_CHECKING:
    from toolschema.files.toml import TomlFile

FAIL_ON = (*SEVERITIES, "never")
EMIT = ("json", "typescript")
# An environment variable in a source's URL or headers.
VARIABLE = r"\$\{(\w+)\}"


class Override(NamedTuple):
    """An `[[overrides]]` entry: other lint settings for some files."""

    files: Patterns
    lint: dict[str, Json]


class BuildEntry(NamedTuple):
    """A `[[build]]` entry: one output of `toolschema build`."""

    to: str
    output: Path
    files: Patterns  # empty for the project's own
    strict: bool = False
    reshape: bool = False
    only: tuple[str, ...] = ()
    skip_invalid: bool = False
    emit: str = "json"


class SourceEntry(NamedTuple):
    """A `[sources.NAME]` table: where some tools live, and how `toolschema sync` adapts them."""

    name: str
    kind: str  # python, stdio, url, openapi or file
    command: Sequence[str]  # of a stdio server
    location: str  # of any other kind, as it is written
    output: Path
    interpreter: str | None
    env: Sequence[str]
    headers: Mapping[str, str]
    tags: Sequence[str]
    operations: Sequence[str]
    timeout: float | None
    watch: Patterns
    include: Sequence[str]
    exclude: Sequence[str]
    overrides: Mapping[str, Json]  # a JSON merge patch for each tool, by the source's name for it
    prefix: str
    defer: bool
    is_third_party: bool

    @property
    def is_file(self) -> bool:
        """Whether `location` is the path of a JSON or YAML file."""
        return self.kind in ("file", "openapi")


@dataclass
class Config:
    """A project's settings, with the defaults of a project that has no config.

    Each `Path` starts at the current folder.
    """

    root: Path = field(default_factory=Path)
    file: Path | None = None
    toml: "TomlFile | None" = None  # kept to give a later error its line
    section: KeyPath = ()  # where in `toml` the config stands
    files: Patterns = field(default_factory=Patterns)
    exclude: Patterns = field(default_factory=Patterns)
    sets: dict[str, Patterns] = field(default_factory=dict)
    lint: dict[str, Json] = field(default_factory=dict)  # the whole table, for `layers`
    overrides: list[Override] = field(default_factory=list)
    profiles: dict[str, str] = field(default_factory=dict)  # the files of its own targets, by name
    fail_on: str = "warning"
    baseline: Path | None = None
    builds: list[BuildEntry] = field(default_factory=list)
    sources: list[SourceEntry] = field(default_factory=list)

    @property
    def spec_patterns(self) -> Patterns:
        """What commands read when they are given no path: `files`, or else all the sets."""
        in_sets = [glob for files in self.sets.values() for glob in files.globs]
        return self.files or Patterns(in_sets, self.root)

    @property
    def link_root(self) -> Path | None:
        """The folder that a `$ref` to a file may not leave. Without a config, the reader picks."""
        return self.root if self.file else None

    @property
    def reshape(self) -> bool:
        return bool(self.lint.get("reshape"))

    def target(self, name: str) -> str:
        """Give what `load_target` takes for `name`. A project's profile wins over a built-in."""
        return self.profiles.get(name, name)

    def describe_missing(self, what: str) -> str:
        """Say that the config lacks `what`, or that there is no config at all."""
        return f"{self.file} has no {what}" if self.file else "there is no config"


def is_profile(target: str) -> bool:
    """Whether a target is given as the path of a profile, and not by name."""
    return target.lower().endswith(".toml")


def from_here(path: Path) -> Path:
    """Make `path` relative to the current folder, as messages should show it."""
    try:
        return Path(os.path.relpath(path))
    except ValueError:  # it is on another drive
        return path
