"""The guard on output files: an output replaces only an earlier output."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from toolschema.errors import InputError, UsageError
from toolschema.files.limits import MAX_BYTES
from toolschema.files.read import parse_document
from toolschema.project.config.model import Config
from toolschema.project.config.patterns import Patterns
from toolschema.project.discovery import Reader
from toolschema.reader.tool_file import read_spec


def check_output(
    output: Path,
    config: Config,
    is_earlier_output: Callable[[str], bool],
    *,
    inputs: Iterable[str | Path] = (),
    force: bool = False,
) -> None:
    """Raise `UsageError` if writing `output` would destroy something.

    `is_earlier_output` says from a file's text whether this command could have written it.
    `force` allows a spec or an unknown file to be replaced, but never one of `inputs`, the config,
    its baseline or its profiles.
    """
    for name in (*inputs, config.file, config.baseline, *config.profiles.values()):
        if name and _is_same_file(output, Path(name)):
            raise UsageError(f"`{output}` is also an input; choose another output")
    if force or not (text := _existing_text(output)):
        return
    remedy = "choose another output, or replace it with --force"
    if _is_project_spec(output, config):
        raise UsageError(f"`{output}` is a spec of this project; {remedy}")
    if not is_earlier_output(text):
        raise UsageError(f"`{output}` holds something that this command did not write; {remedy}")


def is_converted(text: str) -> bool:
    """Whether `text` is what `convert` writes: a vendor's tools, and no other part of a request."""
    try:
        spec = read_spec(parse_document(text.encode(), "output.json"))
    except InputError:
        return False
    value = spec.document.value
    if spec.document.many or spec.is_single_tool:
        return False
    if isinstance(value, dict) and not all("tool" in key.lower() for key in value):
        return False
    return all(tool.envelope or "inputSchema" in tool.entry for tool in spec.tools)


def _is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:  # one does not exist yet
        return os.path.realpath(first) == os.path.realpath(second)


def _existing_text(file: Path) -> str:
    """Read what writing `file` would replace. A device or a pipe has nothing to lose."""
    if file.as_posix().startswith("/dev/") or not os.path.isfile(file):  # noqa: PTH113
        return ""
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as stream:
            return stream.read(MAX_BYTES).strip()
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", str(file)) from None


def _is_project_spec(file: Path, config: Config) -> bool:
    if any(_is_same_file(file, build.output) for build in config.builds):
        return False
    reader = Reader(config)
    patterns = [Patterns(), *config.sets.values(), *(build.files for build in config.builds)]
    names = (file, file.resolve())
    if not any(reader.would_sweep_up(name, each) for name in names for each in patterns):
        return False
    return bool(reader.given([str(file)]))
