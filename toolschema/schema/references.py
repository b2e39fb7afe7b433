"""Resolving references: within a schema, its file and its project. Nothing is ever fetched."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from toolschema.diagnostics import Diagnostic
from toolschema.errors import InputError
from toolschema.files.linked import LinkedFile, LinkedFiles
from toolschema.rule_names import RuleName
from toolschema.schema.graph import components
from toolschema.schema.keywords import DEFINITIONS, IN_PLACE
from toolschema.schema.malformed import invalid
from toolschema.schema.node import REF_PREFIX, Node, children, new_node
from toolschema.values import Json, KeyPath
from toolschema.wording import closest, unused_name

_DYNAMIC_ANCHORS = {"$dynamicRef": "$dynamicAnchor", "$recursiveRef": "$recursiveAnchor"}
_MAX_CHAIN_LENGTH = 100
# Suggesting a name for a misspelt reference is slow, so both the tries and the names are limited.
_MAX_GUESSES = 10
_MAX_CANDIDATES = 200


class Located(NamedTuple):
    """A value as it is written, and where."""

    value: Json
    path: KeyPath


class Reference(NamedTuple):
    """An unresolved `$ref`, `$dynamicRef` or `$recursiveRef` on `node`."""

    node: Node
    keyword: str
    written: str
    base: str  # the URI that it is relative to

    @property
    def path(self) -> KeyPath:
        return self.node.path_of(self.keyword)

    def point_at(self, ref: str) -> Node:
        """Set the normalised `$ref`, and return the node that holds it."""
        node = self.node
        if "$ref" in node:
            node["allOf"] = [*node.get("allOf", ()), node.derive({})]
            node = node["allOf"][-1]
        node["$ref"] = ref
        return node


def definition_name(path: KeyPath) -> str:
    """Name the schema at `path` for `$defs`, by its last key."""
    name = next((step for step in path[::-1] if isinstance(step, str)), "")
    if isinstance(name, LinkedFile):
        name = Path(name).stem
    return re.sub(r"[^A-Za-z0-9_.-]", "_", name) or "_"


class DefinitionNames:
    """Gives each referenced schema a `#/$defs/NAME` of its own."""

    def __init__(self, refs: dict[KeyPath, str]) -> None:
        self._refs = refs
        self._taken: set[str] = set()
        self._uses: Counter[str] = Counter()

    def ref(self, path: KeyPath) -> str:
        if path not in self._refs:
            name = definition_name(path)
            self._uses[name] += 1
            numbered = name if self._uses[name] == 1 else f"{name}_{self._uses[name]}"
            self._refs[path] = unused_name(REF_PREFIX + numbered, self._taken)
            self._taken.add(self._refs[path])
        return self._refs[path]


class Resolver:
    """Finds what the references of one schema point at. `shared` is the `$defs` of its file."""

    def __init__(self, root: Located, shared: Located | None, files: LinkedFiles | None) -> None:
        self._root = root
        self._shared = shared
        self._files = files
        self._by_uri = {"": root}
        self._root_uri = ""
        # By name, and then by the URI of the resource that declares it.
        self._dynamic_anchors: dict[str, dict[str, Located]] = {}
        self._dynamic_references: list[tuple[Reference, str]] = []
        self._guesses: dict[str, str | None] = {}

    def enter(self, schema: Located, base: str, own_id: Json = None) -> str:
        """Record the identifiers of `schema`, and return the base URI for what is inside it."""
        written = schema.value
        if isinstance(own_id := own_id or written.get("$id"), str):
            uri, _, anchor = _join(base, own_id).partition("#")
            self._by_uri.setdefault(f"{uri}#{anchor}" if anchor else uri, schema)
            base = uri
        if written is self._root.value:
            self._root_uri = base
        for keyword in ("$anchor", "$dynamicAnchor"):
            if isinstance(written.get(keyword), str):
                self._by_uri.setdefault(f"{base}#{written[keyword]}", schema)
        for keyword in _DYNAMIC_ANCHORS.values():
            if name := _anchor_name(written, keyword):
                self._dynamic_anchors.setdefault(name, {}).setdefault(base, schema)
        return base

    def base_of(self, found: Located, referring_base: str) -> str:
        """Return the base URI for a schema that only a reference leads to."""
        file = _file_of(found.path)
        return referring_base if file is None else _uri_of(file)

    def find(self, reference: Reference) -> Located | Diagnostic:
        """Return what `reference` points at, or say why there is nothing."""
        uri, _, fragment = _join(reference.base, reference.written).partition("#")
        if uri not in self._by_uri:
            try:
                uri = self._open(reference) or uri
            except InputError as error:
                message = f"`{reference.written}` cannot be followed: {error}"
                return _dangling(reference.path, message, "put the definition under `$defs`")
        if fragment and not fragment.startswith("/"):
            found = self._by_uri.get(f"{uri}#{fragment}")
        else:
            found = self._follow_pointer(reference, uri, _steps(fragment))
        if found is None:
            return self._not_found(reference, is_outside=uri not in self._by_uri)
        return found if reference.keyword == "$ref" else self._resolve_dynamic(reference, found)

    def lookup(self, ref: str, at: KeyPath = ()) -> Located | Diagnostic:
        """Find the mapping that a `$ref` outside any schema points at. `at` is where it stands."""
        node = new_node(at)
        return self.find(Reference(node, "$ref", ref, self.base_of(Located(node, at), "")))

    def ambiguous_references(self) -> list[Diagnostic]:
        """Refuse each dynamic reference whose target depends on how it is reached. Call it last."""
        return [
            invalid(
                reference.path,
                f"this `{reference.keyword}` points at different schemas by the way that it is "
                "reached, which no vendor supports",
                "write each use out with a plain `$ref`",
            )
            for reference, anchor in self._dynamic_references
            if len(self._dynamic_anchors[anchor]) > 1
        ]

    def _open(self, reference: Reference) -> str | None:
        """Read the file that `reference` names, if it may be followed, and return its URI."""
        name = reference.written.partition("#")[0]
        if self._files is None or not name or re.match(r"[A-Za-z][A-Za-z0-9+.-]+:|//", name):
            return None
        file = self._files.open(_unquoted(name), _file_of(reference.node.path))
        self._by_uri.setdefault(_uri_of(file), Located(file.document.value, (file,)))
        return _uri_of(file)

    def _follow_pointer(self, reference: Reference, uri: str, steps: list[str]) -> Located | None:
        file, at = _file_of(reference.node.path), reference.node.path
        if file is not None and uri == _uri_of(file):
            return _descend(Located(file.document.value, (file,)), steps)
        found = _descend(self._by_uri[uri], steps) if uri in self._by_uri else None
        is_local = file is None and reference.written.startswith("#/")
        if self._shared and is_local and steps[0] in DEFINITIONS:
            # A shared definition means the same for every tool, whatever that tool defines.
            is_among_shared = at[: len(self._shared.path)] == self._shared.path
            if found is None or (is_among_shared and not reference.base):
                return _descend(self._shared, steps[1:]) or found
        return found

    def _resolve_dynamic(self, reference: Reference, found: Located) -> Located:
        """Resolve a dynamic reference: the outermost anchor of its name wins."""
        anchor = _anchor_name(found.value, _DYNAMIC_ANCHORS[reference.keyword])
        is_by_anchor = anchor is not None and reference.written.endswith(anchor)
        if not is_by_anchor or anchor not in self._dynamic_anchors:
            return found
        if outermost := self._dynamic_anchors[anchor].get(self._root_uri):
            return outermost
        self._dynamic_references.append((reference, anchor))
        return found

    def _not_found(self, reference: Reference, is_outside: bool) -> Diagnostic:
        ref, path = reference.written, reference.path
        message = f"`{ref}` points at nothing"
        if ref not in self._guesses and len(self._guesses) < _MAX_GUESSES:
            by_name = dict(islice(self._definition_refs(), _MAX_CANDIDATES))
            match = closest(ref.rpartition("/")[2], by_name)
            self._guesses[ref] = match and by_name[match]
        if (guess := self._guesses.get(ref)) and guess != ref:
            return _dangling(path, message, f"did you mean `{guess}`?")
        if is_outside:
            message = f"`{ref}` is outside this file, and no vendor follows such a reference"
        return _dangling(path, message, "put the definition under `$defs`")

    def _definition_refs(self) -> Iterator[tuple[str, str]]:
        """Yield each definition's name, and the reference that reaches it."""
        containers = [(keyword, self._root.value.get(keyword)) for keyword in DEFINITIONS]
        for keyword, holder in (*containers, ("$defs", self._shared and self._shared.value)):
            if isinstance(holder, dict):
                yield from ((name, f"#/{keyword}/{name}") for name in holder)


def _dangling(path: KeyPath, message: str, help: str) -> Diagnostic:
    return Diagnostic(path, message, help, rule=RuleName.DANGLING_REF, severity="error")


def _join(base: str, ref: str) -> str:
    if not base or ref.startswith("#"):
        return base + ref
    from urllib.parse import urljoin

    try:
        return urljoin(base, ref)
    except ValueError:
        return ref


def _anchor_name(schema: Json, keyword: str) -> str | None:
    """Return a dynamic anchor as a fragment: `#name`, or `#` for `$recursiveAnchor`."""
    value = schema.get(keyword) if isinstance(schema, dict) else None
    if keyword == "$recursiveAnchor":
        return "#" if value is True else None
    return f"#{value}" if isinstance(value, str) else None


def _file_of(path: KeyPath) -> LinkedFile | None:
    return path[0] if path and isinstance(path[0], LinkedFile) else None


def _uri_of(file: LinkedFile) -> str:
    return Path(file).absolute().as_uri()


def _unquoted(text: str) -> str:
    if "%" not in text:
        return text
    from urllib.parse import unquote

    return unquote(text)


def _steps(pointer: str) -> list[str]:
    steps = _unquoted(pointer).split("/")[1:]
    return [step.replace("~1", "/").replace("~0", "~") for step in steps]


def _descend(start: Located, steps: list[str]) -> Located | None:
    value, path = start
    for step in steps:
        if isinstance(value, list) and step.isdecimal() and int(step[:9]) < len(value):
            value, path = value[int(step[:9])], (*path, int(step[:9]))
        elif isinstance(value, dict) and step in value:
            value, path = value[step], (*path, step)
        else:
            return None
    return Located(value, path) if isinstance(value, dict | bool) else None


def remove_reference_cycles(nodes: list[Node], definitions: Mapping[str, Node]) -> list[Diagnostic]:
    """Remove and report each `$ref` that cycles without passing through a property or item.

    A validator would never finish with one. A chain past `_MAX_CHAIN_LENGTH` is removed too.
    """
    by_id: dict[int, Node] = {}
    edges: dict[int, list[int]] = {}
    pending = [node for node in nodes if "$ref" in node]
    while pending:
        node = pending.pop()
        if id(node) not in edges:
            below = children(node, IN_PLACE)
            below += [definitions[node["$ref"]]] if "$ref" in node else []
            by_id[id(node)], edges[id(node)] = node, [*map(id, below)]
            pending += below
    diagnostics = []
    lengths: dict[int, int] = {}
    for component in components(edges):
        first = component[0]
        length = 1 + max((lengths.get(step, 0) for step in edges[first]), default=0)
        loops = len(component) > 1 or first in edges[first]
        referring = [by_id[member] for member in component if "$ref" in by_id[member]]
        if referring and (loops or length > _MAX_CHAIN_LENGTH):
            cause = (
                "leads back to itself without describing a value"
                if loops
                else f"starts a chain of more than {_MAX_CHAIN_LENGTH} references, past the limit"
            )
            place = min(referring, key=lambda node: str(node.path)).path_of("$ref")
            diagnostics.append(invalid(place, f"this `$ref` {cause}", "point it at a real schema"))
            length = 0
            for node in referring:
                del node["$ref"]
        lengths.update(dict.fromkeys(component, length))
    return diagnostics
