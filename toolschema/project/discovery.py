"""Reading the files that paths and patterns lead to.

A file that is named must hold tools. One that a folder or a pattern sweeps up need not.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from toolschema.errors import InputError, UsageError
from toolschema.files.read import EXTENSIONS
from toolschema.project.config.model import Config, from_here
from toolschema.project.config.patterns import Patterns
from toolschema.reader.tool_file import NoTools, load_spec
from toolschema.spec.model import ToolFile
from toolschema.wording import closest

_SPEC_NAME = r"(?i)(.*\.)?tools\.(ya?ml|json)"
_KEY_OF_TOOLS = rb"""\b(tools|functions?|description|input_?[sS]chema)["']?\s*:"""
DEFAULT_EXCLUDES = ("node_modules", "site-packages", "__pycache__")
_HEAD = 65_536


class Reader:
    """Reads each file once, however it is spelt, and keeps the errors for the end."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.errors: list[InputError] = []
        self.skipped: list[InputError] = []  # files that were swept up, and are no specs
        self._failed: set[str] = set()
        self._read: dict[str, ToolFile | InputError] = {}
        self._outputs = {os.path.realpath(build.output) for build in config.builds}

    def given(self, paths: Sequence[str]) -> list[ToolFile]:
        """What PATH arguments mean. If it is empty, `errors` says why."""
        if paths:
            return _once(spec for path in paths for spec in self._named(path))
        if self.config.sources:
            return self.matching(self.config.sources)
        files = [file for file in self._walk(self.config.root) if has_spec_name(file)]
        specs = self._swept(files)
        if not specs and not self.errors:
            if files:
                return self._named(files[0])
            raise UsageError("found no tools.yaml here; name a file, or run `toolschema init`")
        return specs

    def changed(self, files: Sequence[str]) -> list[ToolFile]:
        """The specs among a commit's files. Only one that the config names must hold tools."""
        sources = self.config.sources
        named = {from_here(sources.root / glob) for glob in sources.globs}
        return _once(
            spec
            for file in files
            for spec in (self._named(file) if Path(file) in named else self._swept([file]))
        )

    def matching(self, patterns: Patterns) -> list[ToolFile]:
        """The specs that a config's patterns lead to. Each pattern must lead to one."""
        specs = []
        for glob in patterns.globs:
            path = from_here(patterns.root / glob)
            if path.exists() or not _is_glob(glob):
                specs += self._named(str(path))
                continue
            fixed = Path(glob).parts[: [*map(_is_glob, Path(glob).parts)].index(True)]
            files = self._walk(from_here(patterns.root.joinpath(*fixed)))
            specs += self._some(filter(Patterns([glob], patterns.root).covers, files), str(path))
        return _once(specs)

    def _swept(self, files: Iterable[str]) -> list[ToolFile]:
        """The specs among files that may hold anything."""
        specs = []
        for file in filter(self._is_source, files):
            found = self._load(file)
            if isinstance(found, ToolFile):
                specs.append(found)
            elif not isinstance(found, NoTools) and _may_hold_tools(file):
                self._fail(found)
            elif not isinstance(found, NoTools) or has_spec_name(file):
                self.skipped.append(found)
        return _once(specs)

    def single_tools_in(self, folder: Path) -> list[ToolFile]:
        """The single-tool files that can be read, directly in `folder`."""
        files = (str(path) for path in sorted(folder.iterdir()) if is_data(path.name))
        found = map(self._load, filter(self._is_source, files))
        return [spec for spec in found if isinstance(spec, ToolFile) and spec.is_single_tool]

    def would_sweep_up(self, file: Path, patterns: Patterns) -> bool:
        """Whether `patterns`, or else the project's sources, would lead to `file` if it existed."""
        if not is_data(file.name) or self.config.exclude.covers(file):
            return False
        if patterns := patterns or self.config.sources:
            return patterns.covers(file)
        return has_spec_name(file.name) and Patterns(["."], self.config.root).covers(file)

    def _named(self, path: str) -> list[ToolFile]:
        if path != "-" and os.path.isdir(path):  # noqa: PTH112 - `Path("")` would be a folder
            return self._some(self._walk(Path(path)), path)
        found = self._load(path)
        if isinstance(found, ToolFile):
            return [found]
        self._fail(found if path == "-" else _with_advice(found, path))
        return []

    def _some(self, files: Iterable[str], name: str) -> list[ToolFile]:
        specs = self._swept(files)
        if not specs and not self.errors:
            self._fail(NoTools("no tools found: no JSON or YAML file there holds any", name))
        return specs

    def _walk(self, root: Path) -> Iterator[str]:
        """The JSON and YAML files under `root`, in the same order on every platform."""
        for folder, folders, names in os.walk(root, onerror=self._unlisted):
            folders[:] = sorted(
                name
                for name in folders
                if not name.startswith(".")
                and name not in DEFAULT_EXCLUDES
                and not self.config.exclude.covers(Path(folder, name))
            )
            yield from (str(Path(folder, name)) for name in sorted(names) if is_data(name))

    def _unlisted(self, error: OSError) -> None:
        self._fail(InputError(f"cannot read it: {error.strerror}", error.filename))

    def _is_source(self, file: str) -> bool:
        if self.config.exclude.covers(file) or Path(file).is_fifo():
            return False
        return not self._outputs or os.path.realpath(file) not in self._outputs

    def _load(self, file: str) -> ToolFile | InputError:
        key = file if file == "-" else os.path.realpath(file)
        if key not in self._read:
            try:
                self._read[key] = load_spec(file)
            except InputError as error:
                # Its traceback would keep the whole file in memory.
                error.__context__ = None
                self._read[key] = error.with_traceback(None)
        return self._read[key]

    def _fail(self, error: InputError) -> None:
        if error.file not in self._failed:
            self._failed.add(error.file)
            self.errors.append(error)


def _with_advice(error: InputError, path: str) -> InputError:
    """The error of a file that was named, with what may have been meant."""
    file = Path(path)
    if os.path.lexists(path):
        if file.suffix != ".py":
            return error
        cause = f"only import runs Python, as in `toolschema import {path}:TOOLS -o tools.yaml`"
        return InputError(cause, error.file)
    try:
        beside = [other.name for other in file.parent.iterdir() if is_data(other.name)]
    except OSError:
        return error
    if not (meant := closest(file.name, sorted(set(beside) - {file.name}), cutoff=0.85)):
        return error
    return InputError(f"{error.cause}; did you mean `{file.with_name(meant)}`?", error.file)


def _once(specs: Iterable[ToolFile]) -> list[ToolFile]:
    return list(dict.fromkeys(specs))


def _is_glob(text: str) -> bool:
    return any(char in text for char in "*?[")


def is_data(name: str) -> bool:
    return name.lower().endswith(EXTENSIONS) and not name.startswith(".")


def has_spec_name(file: str) -> bool:
    return re.fullmatch(_SPEC_NAME, Path(file).name) is not None


def _may_hold_tools(file: str) -> bool:
    """Whether a file that does not parse is a broken spec, and not, say, a tsconfig.json."""
    try:
        with Path(file).open("rb") as stream:
            head = stream.read(_HEAD).replace(b"\0", b"")  # UTF-16 pads ASCII with zeros
    except OSError:
        return True
    return has_spec_name(file) or re.search(_KEY_OF_TOOLS, head) is not None
