"""Which files are checked together as one tool set."""

from collections.abc import Sequence
from pathlib import Path

from toolschema.project.discovery import Reader
from toolschema.spec.model import ToolFile


def sets_of(
    specs: Sequence[ToolFile], reader: Reader, with_siblings: bool = False
) -> list[list[ToolFile]]:
    """The sets that `specs` belong to, each with all its members, whether given or not."""
    sets = [
        reader.matching(files)
        for files in reader.config.sets.values()
        if any(files.covers(spec.document.name) for spec in specs)
    ]
    in_named_set = {spec for members in sets for spec in members}
    folders: dict[Path, list[ToolFile]] = {}
    for spec in specs:
        if spec in in_named_set:
            continue
        if spec.is_single_tool:
            folders.setdefault(Path(spec.document.name).parent.resolve(), []).append(spec)
        else:
            sets.append([spec])
    for given in folders.values():
        folder = Path(given[0].document.name).parent
        members = {*given, *(reader.single_tools_in(folder) if with_siblings else ())}
        sets.append(sorted(members, key=lambda spec: Path(spec.document.name).name))
    return sets
