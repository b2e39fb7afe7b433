"""Fixes carried out on a document's text, so that every other byte stays."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.files.edit.block import BlockContainer, without_last_break
from toolschema.files.edit.buffer import Change, EditBuffer, Splice, spliced
from toolschema.files.edit.flow import FlowContainer
from toolschema.files.edit.style import Style, members_of
from toolschema.files.lines import Lines
from toolschema.files.parse.source_map import STREAM, SourceMap, Span
from toolschema.files.read import parse_document
from toolschema.fix import Append, Edit, Fix, Put, Remove, Rename
from toolschema.values import Json, KeyPath, compact, value_at

_MOST_CHECKS = 40  # each reads the whole text again

_Claim: TypeAlias = tuple[str, KeyPath]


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
    batches = [list(_independent([fix for fix in fixes if editor.allows(fix)]))]
    # Where the result does not read back as it should, halving finds the fixes to leave out.
    for _ in range(_MOST_CHECKS):
        if not batches or not (batch := batches.pop()):
            break
        if (result := editor.checked_text(applied + batch)) is not None:
            text = result
            applied += batch
        elif half := len(batch) // 2:
            batches += batch[half:], batch[:half]
    return text, applied


def _independent(fixes: list[Fix]) -> Iterator[Fix]:
    """Pick the fixes that overlap neither an earlier one nor themselves."""
    owned: set[_Claim] = set()
    entered: set[_Claim] = set()
    for fix in fixes:
        claims = [claim for edit in fix.edits for claim in _claims(edit)]
        owns = set(claims)
        enters = {
            ("value", path[:depth])
            for path in map(_container_path, fix.edits)
            for depth in range(len(path) + 1)
        }
        if len(owns) < len(claims) or owns & enters:
            continue
        # Two fixes that append the same item are after the same thing.
        owns |= {(compact(e.value), e.path) for e in fix.edits if isinstance(e, Append)}
        if not (owns & owned or owns & entered or enters & owned):
            owned |= owns
            entered |= enters
            yield fix


def _claims(edit: Edit) -> list[_Claim]:
    """List the keys and values that `edit` changes, and so no other edit may touch."""
    if isinstance(edit, Put):
        return [("value", edit.path)]
    if isinstance(edit, Remove):
        return [("key", edit.path), ("value", edit.path)]
    if isinstance(edit, Rename):
        return [("key", edit.path), ("value", (*edit.path[:-1], edit.key))]
    return []


def _container_path(edit: Edit) -> KeyPath:
    return edit.path if isinstance(edit, Append) else edit.path[:-1]


class _Editor:
    """Judges and applies fixes for one document."""

    def __init__(self, document: Document, source_map: SourceMap) -> None:
        self._document = document
        self._source_map = source_map
        style = Style(document, source_map.is_yaml)
        self._has_last_break = document.text.endswith(("\n", "\r"))
        text = document.text if self._has_last_break else document.text + style.newline
        self._buffer = EditBuffer(text, Lines(text), source_map, style)
        self._containers: dict[KeyPath, BlockContainer | FlowContainer | None] = {}

    def allows(self, fix: Fix) -> bool:
        return bool(fix.edits) and all(map(self._allows, fix.edits))

    def checked_text(self, fixes: list[Fix]) -> str | None:
        """Apply the fixes and parse the result. Give None if it does not mean what they say."""
        document = self._document
        expected = json.loads(compact(document.value))
        splices: list[Splice] = []
        changes = self._changes(fixes)
        # Inner containers first: their paths are still good, and their new lines come first.
        for path in sorted(changes, key=len, reverse=True):
            container = self._containers[path]
            assert container
            splices += container.splices(changes[path])
            _apply(changes[path], value_at(expected, path))
        if self._has_last_break:
            text = spliced(document.text, splices)
        else:
            text = without_last_break(self._buffer, splices)
        try:
            actual = parse_document(document.encode(text), document.name).value
        except (InputError, UnicodeEncodeError):
            return None
        return text if _canonical(actual) == _canonical(expected) else None

    def _allows(self, edit: Edit) -> bool:
        path = _container_path(edit)
        if path not in self._containers:
            self._containers[path] = self._find(path)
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
            and self._source_map.is_disposable(member.start, member.key_end)
        )

    def _hides_merged_key(self, merge: Span | None, key: str | int) -> bool:
        if merge is None:
            return False
        listed = (
            m for step, m in self._source_map.children(merge).items() if isinstance(step, int)
        )
        return any(self._source_map.child(source, key) for source in (merge, *listed))

    def _find(self, path: KeyPath) -> BlockContainer | FlowContainer | None:
        """Find the container at `path`, if it is written out there and used nowhere else."""
        source_map, value = self._source_map, self._document.value
        member = source_map.root
        for step in path:
            child = source_map.children(member).get(step)
            if child is None or source_map.is_shared(child) or (step == "<<" and step not in value):
                return None
            member, value = child, value[step]
        if member.node == STREAM or not isinstance(value, dict | list):
            return None
        kind = BlockContainer if source_map.is_block(member) else FlowContainer
        return kind(self._buffer, member, value)

    def _changes(self, fixes: list[Fix]) -> dict[KeyPath, Change]:
        changes: dict[KeyPath, Change] = defaultdict(Change)
        for edit in (edit for fix in fixes for edit in fix.edits):
            path = _container_path(edit)
            change, container = changes[path], self._containers[path]
            if isinstance(edit, Append):
                change.added.append((None, edit.value))
            elif isinstance(edit, Remove):
                change.removed.add(edit.path[-1])
            elif isinstance(edit, Rename):
                change.renamed[edit.path[-1]] = edit.key
            elif container and edit.path[-1] in container.members:
                change.replaced[edit.path[-1]] = edit.value
            else:
                change.added.append((str(edit.path[-1]), edit.value))
        return changes


def _apply(change: Change, container: Json) -> None:
    steps = container if isinstance(container, dict) else range(len(container))
    members = [
        (change.renamed.get(step, key), change.replaced.get(step, value))
        for step, (key, value) in zip(steps, members_of(container), strict=True)
        if step not in change.removed
    ] + change.added
    container.clear()
    if isinstance(container, dict):
        container.update(members)
    else:
        container.extend(value for _, value in members)


def _canonical(value: Json) -> str:
    """Serialise a value for comparing. Unlike `==`, this tells 1 from true."""
    return json.dumps(value, sort_keys=True)
