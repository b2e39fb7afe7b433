"""The specs that PATH arguments mean, as they were in a commit and as they are now."""

from collections.abc import Sequence
from pathlib import Path

from toolschema.diff.git import Commit
from toolschema.errors import InputError, UsageError
from toolschema.files.read import parse_document
from toolschema.project.config.model import Config
from toolschema.project.config.patterns import Patterns
from toolschema.project.discovery import DEFAULT_EXCLUDES, Reader, has_spec_name, is_data
from toolschema.reader.tool_file import NoTools, read_spec
from toolschema.spec.model import ToolFile


def versions(
    ref: str, paths: Sequence[str], config: Config
) -> tuple[list[ToolFile], list[ToolFile]]:
    """A file may be new or deleted since `ref`, but a path that leads to nothing is an error."""
    if "-" in paths:
        raise UsageError("standard input has no version in git; use `toolschema diff OLD -`")
    home = config.file.parent if config.file else Path()
    commit = Commit(ref, Path(paths[0]) if paths else home)
    reader, nothing_found = Reader(config), None
    try:
        new = reader.given(paths)
    except UsageError as error:
        new, nothing_found = [], error
    current = {Path(spec.document.name).resolve(): spec for spec in new}
    for file, spec in current.items():
        if not file.is_relative_to(commit.root):
            raise InputError(f"it is outside the repository {commit.root}", spec.document.name)

    named = {*current, *(Path(path).resolve() for path in paths)}
    scope = _Scope(paths, config, home)
    old = _read(commit, [f for f in commit.files if f in named or scope.sweeps(f)], named)
    for failure in reader.errors:
        gone = Patterns([str(Path(failure.file).resolve())])
        if Path(failure.file).is_file() or not any(map(gone.covers, old)):
            raise failure
    if nothing_found and not old:
        raise nothing_found
    # Where names repeat across files, tools are paired in order.
    return [old.pop(file) for file in current if file in old] + list(old.values()), new


class _Scope:
    """The files that a sweep would take up, if they were still there."""

    def __init__(self, paths: Sequence[str], config: Config, home: Path) -> None:
        configured = [config.files] if config.files else list(config.sets.values())
        self._starts = [Path(path).resolve() for path in paths] or [home.resolve()]
        self._patterns = [] if paths else configured
        self._needs_spec_name = not paths and not configured
        self._exclude = config.exclude
        self._outputs = {build.output.resolve() for build in config.builds}

    def sweeps(self, file: Path) -> bool:
        if not is_data(file.name) or (self._needs_spec_name and not has_spec_name(file.name)):
            return False
        if self._exclude.covers(file) or file in self._outputs:
            return False
        if self._patterns:
            return any(patterns.covers(file) for patterns in self._patterns)
        ways = (file.parent.relative_to(s).parts for s in self._starts if s in file.parents)
        return any(
            not any(name.startswith(".") or name in DEFAULT_EXCLUDES for name in way)
            for way in ways
        )


def _read(commit: Commit, files: list[Path], named: set[Path]) -> dict[Path, ToolFile]:
    specs = {}
    for file, data in commit.read(files):
        try:
            if isinstance(data, InputError):
                raise data
            specs[file] = read_spec(parse_document(data, commit.name_of(file)))
        except NoTools:
            continue
        except InputError:
            if file in named or has_spec_name(file.name):
                raise
    return specs
