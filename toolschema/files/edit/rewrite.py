"""Applying fixes to a document's text, and leaving the rest of the text as it is."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.files.edit.block import BlockContainer, apply_without_final_newline
from toolschema.files.edit.buffer import ContainerChanges, EditBuffer, TextEdit, apply_edits
from toolschema.files.edit.flow import FlowContainer
from toolschema.files.edit.style import Style, members_of
from toolschema.files.lines import Lines
from toolschema.files.parse.source_map import DOCUMENT_LIST, SourceMap, Span
from toolschema.files.read import parse_document
from toolschema.fix import Append, Edit, Fix, Put, Remove, Rename
from toolschema.values import Json, KeyPath, compact, value_at

_MAX_VERIFICATIONS = 40  # each parses the whole text again

_Part: TypeAlias = tuple[str, KeyPath]  # "key", "value" or an appended item's JSON, and its path


def rewrite(document: Document, fixes: Sequence[Fix]) -> tuple[str, list[Fix]]:
    """Apply fixes to a document's text, and give the new text with the fixes that are in it.

    Every path refers to the document as it is. A fix is left out if it overlaps an earlier one,
    would delete a comment, would change other places through a YAML alias, or would add, replace
    or remove a whole document.
    """
    text = document.text
    applied: list[Fix] = []
    if document.source_map is None:
        return text, applied
    editor = _Editor(document, document.source_map)
    batches = [list(_without_overlaps([fix for fix in fixes if editor.can_apply(fix)]))]
    # If a batch does not parse to the expected value, its halves are tried, to find the bad fix.
    for _ in range(_MAX_VERIFICATIONS):
        batch = batches.pop() if batches else []
        if not batch:
            break
        result = editor.apply_and_verify(applied + batch)
        if result is not None:
            text = result
            applied += batch
        elif len(batch) > 1:
            half = len(batch) // 2
            batches += [batch[half:], batch[:half]]
    return text, applied


def _without_overlaps(fixes: list[Fix]) -> Iterator[Fix]:
    """Yield the fixes that overlap neither an earlier one nor themselves.

    Two edits overlap if both change the same key or value, or one changes a container that the
    other edits inside.
    """
    all_changed: set[_Part] = set()
    all_ancestors: set[_Part] = set()
    for fix in fixes:
        parts = [part for edit in fix.edits for part in _changed_parts(edit)]
        changed = set(parts)
        ancestors = {
            ("value", path[:depth])
            for path in map(_container_path, fix.edits)
            for depth in range(len(path) + 1)
        }
        if len(changed) < len(parts) or changed & ancestors:
            continue
        # If two fixes append the same item, only one should.
        changed |= {(compact(e.value), e.path) for e in fix.edits if isinstance(e, Append)}
        if not (changed & all_changed or changed & all_ancestors or ancestors & all_changed):
            all_changed |= changed
            all_ancestors |= ancestors
            yield fix


def _changed_parts(edit: Edit) -> list[_Part]:
    """List the keys and values that `edit` changes."""
    if isinstance(edit, Put):
        return [("value", edit.path)]
    if isinstance(edit, Remove):
        return [("key", edit.path), ("value", edit.path)]
    if isinstance(edit, Rename):
        return [("key", edit.path), ("value", (*edit.path[:-1], edit.key))]
    return []


def _container_path(edit: Edit) -> KeyPath:
    """Give the path of the list or mapping that `edit` is made in."""
    return edit.path if isinstance(edit, Append) else edit.path[:-1]


class _Editor:
    """Decides which fixes can be made in one document, and makes them."""

    def __init__(self, document: Document, source_map: SourceMap) -> None:
        self._document = document
        self._source_map = source_map
        style = Style(document, source_map.is_yaml)
        self._has_final_newline = document.text.endswith(("\n", "\r"))
        text = document.text if self._has_final_newline else document.text + style.newline
        self._buffer = EditBuffer(text, Lines(text), source_map, style)
        self._containers: dict[KeyPath, BlockContainer | FlowContainer | None] = {}

    def can_apply(self, fix: Fix) -> bool:
        """Whether every edit of `fix` can be made, and would change nothing else."""
        return bool(fix.edits) and all(map(self._can_apply_edit, fix.edits))

    def apply_and_verify(self, fixes: list[Fix]) -> str | None:
        """Apply the fixes, and give the new text. Give None if it parses to the wrong value."""
        document = self._document
        expected = json.loads(compact(document.value))
        edits: list[TextEdit] = []
        changes = self._changes_by_container(fixes)
        # Inner containers first: their paths are still valid, and their new lines come first.
        for path in sorted(changes, key=len, reverse=True):
            container = self._containers[path]
            assert container
            edits += container.text_edits(changes[path])
            _apply_to_value(changes[path], value_at(expected, path))
        if self._has_final_newline:
            text = apply_edits(document.text, edits)
        else:
            text = apply_without_final_newline(self._buffer, edits)
        try:
            actual = parse_document(document.encode(text), document.name).value
        except (InputError, UnicodeEncodeError):
            return None
        return text if _canonical(actual) == _canonical(expected) else None

    def _can_apply_edit(self, edit: Edit) -> bool:
        path = _container_path(edit)
        if path not in self._containers:
            self._containers[path] = self._editable_container(path)
        container = self._containers[path]
        if container is None:
            return False
        value = value_at(self._document.value, path)
        if isinstance(edit, Append):
            return isinstance(value, list)
        if not edit.path:
            return False
        step = edit.path[-1]
        if step not in container.members:  # a new key, or one that overrides a merged key
            return isinstance(edit, Put) and isinstance(value, dict) and isinstance(step, str)
        if isinstance(step, str) and step not in value:  # the merge key itself
            return False
        if isinstance(edit, Put):
            return container.can_replace(step)
        if self._hides_merged_key(container.members.get("<<"), step):
            return False
        if isinstance(edit, Remove):
            return container.can_remove(step)
        member = container.members[step]
        return (
            isinstance(value, dict)
            and edit.key not in value
            and self._source_map.can_delete(member.start, member.key_end)
        )

    def _hides_merged_key(self, merge: Span | None, key: str | int) -> bool:
        """Whether the mapping also inherits `key` through `<<`, which removing it would expose."""
        if merge is None:
            return False
        members = self._source_map.children(merge).items()
        listed = [member for step, member in members if isinstance(step, int)]
        return any(self._source_map.child(source, key) for source in (merge, *listed))

    def _editable_container(self, path: KeyPath) -> BlockContainer | FlowContainer | None:
        """Find the container at `path`, if it is written out there and used nowhere else."""
        source_map, value = self._source_map, self._document.value
        member = source_map.root
        for step in path:
            child = source_map.children(member).get(step)
            if (
                child is None
                or source_map.is_aliased(child)
                or (step == "<<" and step not in value)
            ):
                return None
            member, value = child, value[step]
        if member.node == DOCUMENT_LIST or not isinstance(value, dict | list):
            return None
        kind = BlockContainer if source_map.is_block(member) else FlowContainer
        return kind(self._buffer, member, value)

    def _changes_by_container(self, fixes: list[Fix]) -> dict[KeyPath, ContainerChanges]:
        by_container: dict[KeyPath, ContainerChanges] = defaultdict(ContainerChanges)
        for edit in (edit for fix in fixes for edit in fix.edits):
            path = _container_path(edit)
            changes, container = by_container[path], self._containers[path]
            if isinstance(edit, Append):
                changes.added.append((None, edit.value))
            elif isinstance(edit, Remove):
                changes.removed.add(edit.path[-1])
            elif isinstance(edit, Rename):
                changes.renamed[edit.path[-1]] = edit.key
            elif container and edit.path[-1] in container.members:
                changes.replaced[edit.path[-1]] = edit.value
            else:
                changes.added.append((str(edit.path[-1]), edit.value))
        return by_container


def _apply_to_value(changes: ContainerChanges, container: Json) -> None:
    """Make the changes in a parsed list or mapping, in place."""
    steps = container if isinstance(container, dict) else range(len(container))
    members = [
        (changes.renamed.get(step, key), changes.replaced.get(step, value))
        for step, (key, value) in zip(steps, members_of(container), strict=True)
        if step not in changes.removed
    ] + changes.added
    container.clear()
    if isinstance(container, dict):
        container.update(members)
    else:
        container.extend(value for _, value in members)


def _canonical(value: Json) -> str:
    """Serialise a value for comparing. Unlike `==`, this tells 1 from true."""
    return json.dumps(value, sort_keys=True)
