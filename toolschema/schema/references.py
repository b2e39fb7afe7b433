"""Finding what a `$ref` points at, inside one document. Nothing is ever fetched."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from toolschema.diagnostics import Diagnostic
from toolschema.rule_names import RuleName
from toolschema.schema.graph import components
from toolschema.schema.keywords import DEFINITIONS, IN_PLACE
from toolschema.schema.malformed import invalid
from toolschema.schema.node import Node, children
from toolschema.values import Json, KeyPath
from toolschema.wording import closest

_LONGEST_CHAIN = 100
# Guessing at a misspelt name is slow: it is done this often, among this many names.
_MOST_GUESSES = 10
_MOST_CANDIDATES = 200


class Located(NamedTuple):
    """A value as it is written, and where."""

    value: Json
    path: KeyPath


class Resolver:
    """The identifiers of one schema. `shared` holds the `$defs` of the file around it."""

    def __init__(self, root: Located, shared: Located | None) -> None:
        self._root = root
        self._shared = shared
        self._named = {"": root}
        self._dynamic: dict[str, Located] = {}
        self._guesses: dict[str, str | None] = {}

    def enter(self, schema: Located, base: str, own_id: Json = None) -> str:
        """Record the identifiers of `schema`, and give the base URI for what is inside it."""
        written = schema.value
        if isinstance(own_id := own_id or written.get("$id"), str):
            uri, _, anchor = _join(base, own_id).partition("#")
            self._named.setdefault(f"{uri}#{anchor}" if anchor else uri, schema)
            base = uri
        for keyword in ("$anchor", "$dynamicAnchor"):
            if isinstance(written.get(keyword), str):
                self._named.setdefault(f"{base}#{written[keyword]}", schema)
        if isinstance(written.get("$dynamicAnchor"), str):
            self._dynamic.setdefault(written["$dynamicAnchor"], schema)
        return base

    def find(self, ref: str, base: str, is_dynamic: bool, at: KeyPath = ()) -> Located | None:
        """What `ref`, written `at` that place, points at."""
        uri, _, fragment = _join(base, ref).partition("#")
        if fragment and not fragment.startswith("/"):
            found = self._named.get(f"{uri}#{fragment}")
            if found and is_dynamic and "$dynamicAnchor" in found.value:
                return self._dynamic.get(fragment, found)
            return found
        steps = _steps(fragment)
        found = _descend(self._named[uri], steps) if uri in self._named else None
        if self._shared and ref.startswith("#/") and steps[0] in DEFINITIONS:
            # A shared definition means the same for every tool, whatever that tool defines.
            is_among_shared = not base and at[: len(self._shared.path)] == self._shared.path
            if found is None or is_among_shared:
                return _descend(self._shared, steps[1:]) or found
        return found

    def dangling(self, ref: str, path: KeyPath) -> Diagnostic:
        message = f"`{ref}` points at nothing"
        if ref not in self._guesses and len(self._guesses) < _MOST_GUESSES:
            by_name = dict(islice(self._defined(), _MOST_CANDIDATES))
            match = closest(ref.rpartition("/")[2], by_name)
            self._guesses[ref] = match and by_name[match]
        if (guess := self._guesses.get(ref)) and guess != ref:
            return _dangling(path, message, f"did you mean `{guess}`?")
        if not ref.startswith("#"):
            message = f"`{ref}` is outside this file, and no vendor follows such a reference"
        return _dangling(path, message, "put the definition under `$defs`")

    def _defined(self) -> Iterator[tuple[str, str]]:
        """Each definition's name, and the reference that reaches it."""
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


def _steps(pointer: str) -> list[str]:
    if "%" in pointer:
        from urllib.parse import unquote

        pointer = unquote(pointer)
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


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


def cut_endless_chains(nodes: list[Node], definitions: dict[str, Node]) -> list[Diagnostic]:
    """Remove each `$ref` that would send a validator round without ever looking at a member."""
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
        if referring and (loops or length > _LONGEST_CHAIN):
            cause = (
                "leads back to itself without describing a value"
                if loops
                else f"starts a chain of more than {_LONGEST_CHAIN} references, past the limit"
            )
            place = min(referring, key=lambda node: str(node.path)).path_of("$ref")
            diagnostics.append(invalid(place, f"this `$ref` {cause}", "point it at a real schema"))
            length = 0
            for node in referring:
                del node["$ref"]
        lengths.update(dict.fromkeys(component, length))
    return diagnostics
