"""Pairing the tools of two versions, and what changed in each."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter

from toolschema.diff.change import ABSENT, KINDS, Change, Part
from toolschema.diff.pair import Difference, Place, verb
from toolschema.diff.schemas import SchemaComparer
from toolschema.files.linked import locate
from toolschema.spec.model import Tool, ToolFile
from toolschema.targets.catalogue import load_target
from toolschema.values import Json, compact, hash_key


def compare(old: Sequence[ToolFile], new: Sequence[ToolFile]) -> list[Change]:
    """List every change: the gravest kind first, and within a kind in the tools' order."""
    before, after = ([tool for spec in specs for tool in spec.tools] for specs in (old, new))
    old_version = _paired(before, after)
    kept = set(old_version.values())
    added = {
        tool.description: tool for tool in after if tool not in old_version and tool.description
    }
    changes = [
        _removed(tool, added.get(tool.description or "")) for tool in before if tool not in kept
    ]
    changes += _reordered(before, after, old_version)
    comparer = SchemaComparer()
    for tool in after:
        if tool in old_version:
            changes += _changes(old_version[tool], tool, comparer)
        else:
            found = Difference(
                "safe", "tool added", Place(tool.path_of("name")), new=tool.full_name
            )
            changes.append(_located(found, "tool", tool, tool))
    return sorted(changes, key=lambda change: KINDS.index(change.kind))


def _paired(before: list[Tool], after: list[Tool]) -> dict[Tool, Tool]:
    """Map each new tool to its old version. Files matter only where names repeat."""
    keys: tuple[Callable[[Tool], object], ...] = (_name_in_file, attrgetter("full_name"))
    old_version: dict[Tool, Tool] = {}
    for key in keys:
        taken = set(old_version.values())
        waiting: dict[object, deque[Tool]] = {}
        for tool in before:
            if tool not in taken:
                waiting.setdefault(key(tool), deque()).append(tool)
        for tool in after:
            if tool not in old_version and (same := waiting.get(key(tool))):
                old_version[tool] = same.popleft()
    return old_version


def _name_in_file(tool: Tool) -> object:
    # `old/a.json`, `new/a.json` and git's `main:a.json` are one file.
    return tool.full_name, tool.document.name.replace("\\", "/").replace(":", "/").rpartition("/")[
        2
    ]


def _removed(tool: Tool, successor: Tool | None) -> Change:
    hint = f"; renamed to `{successor.full_name}`?" if successor else ""
    place = Place(tool.path_of("name"), is_old=True)
    found = Difference("breaking", f"tool removed{hint}", place, tool.full_name)
    return _located(found, "tool", tool, tool)


def _reordered(
    before: list[Tool], after: list[Tool], old_version: dict[Tool, Tool]
) -> list[Change]:
    """Report, once for each file, the first tool that is out of its old order."""
    rank = {tool: index for index, tool in enumerate(before)}
    stayed: dict[tuple[ToolFile, ToolFile], list[Tool]] = {}
    for tool in filter(old_version.__contains__, after):
        stayed.setdefault((old_version[tool].file, tool.file), []).append(tool)
    changes = []
    for now in stayed.values():
        was = sorted(now, key=lambda tool: rank[old_version[tool]])
        if moved := next((b for a, b in zip(was, now, strict=True) if a is not b), None):
            names = [tool.full_name for tool in was], [tool.full_name for tool in now]
            message = "tools reordered, which spoils the prompt cache"
            found = Difference("behavioural", message, Place(moved.path_of("name")), *names)
            changes.append(_located(found, "tool", moved, moved))
    return changes


def _changes(old: Tool, new: Tool, comparer: SchemaComparer) -> Iterator[Change]:
    for found in _field_differences(old, new):
        yield _located(found, "tool", old, new)
    if not (old.is_valid and new.is_valid):
        if _as_written(old) != _as_written(new):
            yield _located(_malformed(old, new), "tool", old, new)
        return
    for found in comparer.differences(old.parameters, new.parameters, is_call=True):
        yield _located(found, "parameters", old, new)
    for found in _result_differences(old, new, comparer):
        yield _located(found, "returns", old, new)


def _as_written(tool: Tool) -> str:
    schemas = [(schema.root.source, schema.definitions) for schema in tool.schemas]
    return compact([schemas, [diagnostic.message for diagnostic in tool.diagnostics]])


def _malformed(old: Tool, new: Tool) -> Difference:
    broken = old if new.is_valid else new
    diagnostic = next(diagnostic for diagnostic in broken.diagnostics if diagnostic.is_error)
    message = f"changed, but the {'old' if broken is old else 'new'} version is malformed"
    return Difference(
        "unknown", f"{message}: {diagnostic.message}", Place(diagnostic.path, broken is old)
    )


def _result_differences(old: Tool, new: Tool, comparer: SchemaComparer) -> list[Difference]:
    if old.returns and new.returns:
        return comparer.differences(old.returns, new.returns, is_call=False)
    if old.returns and _format_has(new, "returns"):
        place = Place(old.path_of("returns"), is_old=True)
        return [Difference("breaking", "schema removed", place, old.returns.root.source)]
    if new.returns and _format_has(old, "returns"):
        place = Place(new.path_of("returns"))
        return [Difference("safe", "schema added", place, new=new.returns.root.source)]
    return []


def _field_differences(old: Tool, new: Tool) -> Iterator[Difference]:
    before, after = _plain_fields(old, new), _plain_fields(new, old)
    for name in {**after, **before}:
        was, now = before.get(name, ABSENT), after.get(name, ABSENT)
        if hash_key(was) == hash_key(now):
            continue
        if (was is ABSENT and not _format_has(old, name)) or (
            now is ABSENT and not _format_has(new, name)
        ):
            continue
        place = Place((old if now is ABSENT else new).path_of(name), now is ABSENT)
        subject = name if name in ("description", "annotations") else f"`{name}`"
        yield Difference("behavioural", f"{subject} {verb(was, now)}", place, was, now)


def _plain_fields(tool: Tool, other: Tool) -> dict[str, Json]:
    """Collect the fields other than name and schemas, with only the annotations that differ."""
    annotations = {
        k: v for k, v in tool.annotations.items() if v not in (None, other.annotations.get(k))
    }
    standard = {
        "description": (tool.description or "").strip(),
        "examples": tool.examples,
        "annotations": annotations,
        "strict": tool.default_strict if tool.strict is None else tool.strict,
    }
    return {name: value for name, value in standard.items() if value} | tool.extras


def _format_has(tool: Tool, field: str) -> bool:
    """Whether the tool's input format has this field. If not, its absence is no change."""
    if tool.input_format is None or field == "description":
        return True
    target = load_target(tool.input_format)
    if field == "strict":
        return target.strict_form_name is not None
    return target.fields[field] == "accepted"


def _located(found: Difference, part: Part, old: Tool, new: Tool) -> Change:
    """Turn a difference into a change, with its file, line and column."""
    document, place = locate((old if found.place.is_old else new).document, found.place.path)
    line, column = document.position(place) or (None, None)
    path = found.subpath.removeprefix(".")
    return Change(
        *(found.kind, new.full_name, part, path, found.message, found.old, found.new),
        *(document.name, line, column),
    )
