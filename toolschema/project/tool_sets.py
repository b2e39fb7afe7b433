"""Which files are checked together as one tool set."""

from collections.abc import Sequence
from pathlib import Path

from toolschema.project.discovery import FileFinder
from toolschema.spec.model import ToolFile


def sets_of(
    specs: Sequence[ToolFile], finder: FileFinder, with_siblings: bool = False
) -> list[list[ToolFile]]:
    """Find the sets that `specs` belong to, each with all its members, whether given or not.

    Outside the config's sets, a file is a set by itself, but a folder's single-tool files are one.
    `with_siblings` adds those single-tool files that are not among `specs`.
    """
    sets = _configured_sets(specs, finder)
    in_a_set = {spec for members in sets for spec in members}
    by_folder: dict[Path, list[ToolFile]] = {}
    for spec in specs:
        if spec in in_a_set:
            continue
        if spec.is_single_tool:
            by_folder.setdefault(Path(spec.document.name).parent.resolve(), []).append(spec)
        else:
            sets.append([spec])
    for given in by_folder.values():
        members = set(given)
        if with_siblings:
            members.update(finder.single_tools_in(Path(given[0].document.name).parent))
        sets.append(sorted(members, key=lambda spec: Path(spec.document.name).name))
    return sets


def _configured_sets(specs: Sequence[ToolFile], finder: FileFinder) -> list[list[ToolFile]]:
    """Read the named sets, and the inputs of each build entry, that hold any of `specs`."""
    config, selector = finder.config, finder.selector
    # With `only`, an entry sends a part of its inputs, so they are not offered together.
    built_together = [build.files for build in config.builds if not build.only]
    paths = [Path(spec.document.name) for spec in specs]
    sets: dict[frozenset[ToolFile], list[ToolFile]] = {}
    for patterns in (*config.sets.values(), *built_together):
        selections = selector.select_patterns(patterns)
        if any(selector.covers(selections, path) for path in paths):
            members = finder.resolve_patterns(patterns)
            sets.setdefault(frozenset(members), members)
    return list(sets.values())
