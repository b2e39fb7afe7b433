"""OpenAPI's schemas as plain JSON Schema for what a caller sends."""

from collections.abc import Iterator

from toolschema.importers.openapi_operations import Unusable, members, text_of
from toolschema.importers.plain_schema import put_in_reading_order
from toolschema.rule_names import RuleName
from toolschema.schema.kinds import enum_values
from toolschema.schema.merge import flatten
from toolschema.schema.node import (
    REF_PREFIX,
    ROOT_REF,
    Keywords,
    Node,
    bundle,
    children,
    parts,
    walk,
)
from toolschema.schema.normalise import normalise
from toolschema.values import Json, to_pointer

_NOT_FOR_A_MODEL = ("xml", "externalDocs", "discriminator", "readOnly", "writeOnly")
_UNIONS = ("anyOf", "oneOf")
_HOLDER = "prefixItems"


class Schemas:
    """The schemas of all inputs, read together so that each component is read once."""

    def __init__(self, written: list[Json], api: dict[str, Json]) -> None:
        # With the document around them, their references resolve as they are written.
        schema = normalise({**api, _HOLDER: [*written, {}]})
        self.nodes: list[Node] = schema.root[_HOLDER][:-1]
        self._definitions = schema.definitions
        self._unchecked = dict(schema.definitions)  # emptied one by one, so none is walked twice
        self._faults = [diagnostic for diagnostic in schema.diagnostics if diagnostic.is_error]
        self._dangling = {
            diagnostic.path[:-1]: diagnostic.message.replace(
                "no vendor follows such a reference", "is not fetched"
            )
            for diagnostic in self._faults
            if diagnostic.rule == RuleName.DANGLING_REF
        }
        reached = list(walk(self.nodes, self._definitions))
        read_only = [(node, self._read_only(node)) for node in reached]
        for node, names in read_only:
            _leave_out(node, names)
        for node in reached:
            self._pin_tags(node)
        for node in reached:
            _make_plain(node)

    def check(self, node: Node) -> None:
        """Raises `Unusable` if a model could not give a value for `node`."""
        refs = []
        for part in walk([node], self._unchecked):
            if part.path in self._dangling:
                raise Unusable(self._dangling[part.path])
            if part.get("$ref") == ROOT_REF:
                raise Unusable(f"`{ROOT_REF}` is the whole document, not a schema")
            if "$ref" in part:
                refs.append(part["$ref"])
        self._unchecked |= dict.fromkeys(refs, node.derive({}))
        flat = self.flat(node)
        for member in (flat, *map(self.flat, flat.get("properties", {}).values())):
            if self._is_file(member):
                raise Unusable("it takes a file, which a model cannot send")

    def flat(self, node: Node) -> Node:
        return flatten(node, self._definitions)

    def reached_from(self, roots: list[Keywords]) -> dict[str, Json]:
        """The `$defs` that `roots` need."""
        return dict(bundle({_HOLDER: roots}, self._definitions).get("$defs", {}))

    def notes(self) -> Iterator[str]:
        """A line for each malformed keyword. The tool is still of use without it."""
        for diagnostic in self._faults:
            if diagnostic.rule != RuleName.DANGLING_REF:
                place = (
                    "" if diagnostic.path[0] == _HOLDER else f" at #{to_pointer(diagnostic.path)}"
                )
                yield f"left out a keyword{place}: {diagnostic.message}"

    def _is_file(self, flat: Node) -> bool:
        if isinstance(flat.get("items"), dict):
            flat = self.flat(flat["items"])
        is_raw = flat.get("contentMediaType", "text/").partition("/")[0] != "text"
        is_raw = is_raw and "json" not in flat["contentMediaType"] and "contentEncoding" not in flat
        return is_raw or flat.get("format") == "binary"

    def _all_of(self, node: Node) -> list[Node]:
        return parts(node, self._definitions, ("allOf",))

    def _read_only(self, node: Node) -> set[str]:
        return {
            name
            for part in self._all_of(node)
            for name, member in part.get("properties", {}).items()
            if any(piece.get("readOnly") for piece in self._all_of(member))
        }

    def _pin_tags(self, node: Node) -> None:
        """Say in each branch of a union what only its `discriminator` says."""
        discriminator = members(node, "discriminator")
        tag = text_of(discriminator, "propertyName")
        for branch in children(node, _UNIONS) if tag else ():
            if branch.keys() - {"description"} != {"$ref"}:
                continue
            declared = self.flat(branch).get("properties", {}).get(tag)
            if declared is not None and len(enum_values(self.flat(declared)) or ()) == 1:
                continue
            name = branch["$ref"].removeprefix(REF_PREFIX)
            mapping = members(discriminator, "mapping")
            values = [key for key, ref in mapping.items() if str(ref).rpartition("/")[2] == name]
            pinned = branch.derive({"type": "string", "enum": values or [name]})
            branch |= {"properties": {tag: pinned}, "required": [tag]}


def _leave_out(node: Node, names: set[str]) -> None:
    """Remove properties from `node` and the parts that it holds itself, which no other shares."""
    for part in walk([node], keywords=("allOf",)) if names else ():
        if "properties" in part:
            part["properties"] = {n: m for n, m in part["properties"].items() if n not in names}
        if required := [name for name in part.pop("required", ()) if name not in names]:
            part["required"] = required


def _make_plain(node: Node) -> None:
    for keyword in [key for key in node if key in _NOT_FOR_A_MODEL or key.startswith("x-")]:
        del node[keyword]
    if "properties" in node:
        node.setdefault("type", "object")
    for branch in children(node, _UNIONS):
        # OpenAPI 3.0 has no type for null, so generators write this and mean nothing else.
        if branch.source == {"nullable": True}:
            branch["type"] = "null"
    put_in_reading_order(node)
