"""A schema that knows where it was written, and the one walker over schemas."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TypeAlias, TypeVar

from toolschema.schema.keywords import (
    COMBINATORS,
    CONSTRAINTS,
    HOLDS_SCHEMAS,
    SCHEMA_LIST,
    SCHEMA_MAP,
)
from toolschema.values import Json, KeyPath

Keywords: TypeAlias = dict[str, Json]
Definitions: TypeAlias = Mapping[str, Keywords]  # by the `$ref` that reaches each
AnySchema = TypeVar("AnySchema", bound=Keywords)

ROOT_REF = "#"
REF_PREFIX = "#/$defs/"


class Node(dict[str, Json]):
    """Well-formed 2020-12 keywords, whose subschemas are nodes too.

    A boolean schema stays one only under `additionalProperties` and the two `unevaluated`
    keywords, and as `items: false`. Nodes are shared, so none is changed once it is built.
    """

    __slots__ = ("origins", "path", "source")

    path: KeyPath  # in the document
    source: Json  # as it is written there
    origins: Mapping[str, KeyPath] | None  # the paths of merged or renamed keywords

    @property
    def written(self) -> Keywords:
        """The keywords as they are written. A boolean schema has none."""
        return self.source if isinstance(self.source, dict) else {}

    def path_of(self, keyword: str) -> KeyPath:
        """Return the path where `keyword` is written, or the node's own if it is not."""
        if self.origins and keyword in self.origins:
            return self.origins[keyword]
        return (*self.path, keyword) if keyword in self.written else self.path

    def derive(self, keywords: Mapping[str, Json]) -> "Node":
        """Make a node that has only `keywords`, and this node's position in the source."""
        node = Node(keywords)
        node.path, node.source, node.origins = self.path, self.source, self.origins
        return node

    def without(self, *keywords: str) -> "Node":
        """Make a copy that lacks `keywords`."""
        return self.derive({key: value for key, value in self.items() if key not in keywords})

    def never(self) -> "Node":
        """Make the schema that no value fits, at this node's position."""
        return self.derive({"not": self.derive({})})


def new_node(path: KeyPath, source: Json = None) -> Node:
    node = Node()
    node.path, node.source, node.origins = path, source, None
    return node


def is_never(schema: Keywords | bool) -> bool:
    """Whether the schema is `false` or `{not: {}}`, which no value fits."""
    return not schema if isinstance(schema, bool) else "not" in schema and is_any(schema["not"])


def is_any(schema: Keywords | bool) -> bool:
    """Whether the schema has no constraint, so that any value fits."""
    return schema if isinstance(schema, bool) else CONSTRAINTS.isdisjoint(schema)


def types_of(schema: Keywords) -> list[str]:
    """List the types that `schema` itself names."""
    named = schema.get("type", ())
    return [named] if isinstance(named, str) else list(named)


def children(schema: AnySchema, keywords: Collection[str] = HOLDS_SCHEMAS) -> list[AnySchema]:
    """List the subschemas directly under `keywords`, other than booleans."""
    found = []
    for keyword, value in schema.items():
        if keyword not in keywords:
            continue
        if keyword in SCHEMA_MAP:
            found.extend(value.values())
        elif keyword in SCHEMA_LIST:
            found.extend(value)
        elif not isinstance(value, bool):
            found.append(value)
    return found


def walk(
    schemas: Iterable[AnySchema],
    definitions: Mapping[str, AnySchema] | None = None,
    keywords: Collection[str] = HOLDS_SCHEMAS,
) -> Iterator[AnySchema]:
    """Yield each schema and all under it, once and in order, following `$ref`s in `definitions`."""
    pending, seen = list(schemas)[::-1], set()
    while pending:
        schema = pending.pop()
        if id(schema) in seen:
            continue
        seen.add(id(schema))
        yield schema
        if not HOLDS_SCHEMAS.isdisjoint(schema):
            pending += children(schema, keywords)[::-1]
        if definitions and schema.get("$ref") in definitions:
            pending.append(definitions[schema["$ref"]])


def parts(
    schema: AnySchema, definitions: Mapping[str, AnySchema], keywords: Collection[str] = COMBINATORS
) -> list[AnySchema]:
    """List `schema`, and those that describe the same value through `$ref` and `keywords`."""
    if "$ref" not in schema and schema.keys().isdisjoint(keywords):
        return [schema]
    return list(walk([schema], definitions, keywords))


def bundle(root: Keywords, definitions: Definitions) -> Keywords:
    """Build one self-contained schema, with the definitions that `root` reaches under `$defs`."""
    if not definitions:
        return root
    refs = (schema["$ref"] for schema in walk([root], definitions) if "$ref" in schema)
    named = {ref.removeprefix(REF_PREFIX): definitions[ref] for ref in refs if ref != ROOT_REF}
    return {**root, "$defs": named} if named else root
