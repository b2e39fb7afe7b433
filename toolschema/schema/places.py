"""Places: the positions in a value, each with every schema that may apply there.

JSON Schema allows undeclared keys by default, so a call with `dryRun` for `dry_run` would be valid.
Here an object takes only the keys that some part of its schema names, unless the schema opens it.
Places are built on first use. They form a finite graph, which generated code carries as data.
"""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import NamedTuple, TypeAlias

from toolschema.schema.keywords import COMBINATORS, IN_PLACE, OTHER_KEYS, PROPERTY_KEYWORDS
from toolschema.schema.kinds import enum_values, kinds
from toolschema.schema.node import Definitions, Keywords, children, is_never, types_of, walk
from toolschema.schema.patterns import matches
from toolschema.values import Json, KeyPath
from toolschema.wording import closest, join_code

_MAX_UNDECLARED = 20
_MAX_KEYS_SHOWN = 12
_MAX_COMPARED_KEY_LENGTH = 100
_ANYTHING: Keywords = {}
# A schema with none of these says nothing about what a value of that kind holds.
_CONTENT_KEYWORDS = {
    "object": ("properties", *OTHER_KEYS),
    "array": ("prefixItems", "items", "unevaluatedItems"),
}


class PlaceSchemas(NamedTuple):
    """The schemas for one place, by how surely they apply."""

    certain: list[Keywords]  # all of these apply
    options: list[Keywords]  # from a union's branches: at least one applies
    conditional: list[Keywords]  # from `if`, `then`, `not` and the like: perhaps none applies


_PlaceCache: TypeAlias = dict[tuple[frozenset[int], ...], "Place"]


def root_place(root: Keywords, definitions: Definitions) -> "Place":
    """Return the place of a call's arguments as a whole."""
    return Place(PlaceSchemas([root], [], []), definitions, {}, is_root=True)


class Place:
    """One position in a value, such as any item of `tags`."""

    def __init__(
        self,
        schemas: PlaceSchemas,
        definitions: Definitions,
        cache: _PlaceCache,
        is_root: bool = False,
    ) -> None:
        self.schemas = schemas
        self._definitions = definitions
        self._cache = cache
        self._is_root = is_root

    def member(self, key: str) -> "Place | None":
        """Return the place of the value under `key`, or None if the object refuses that key."""
        if key in self.members:
            return self.members[key]
        if any(matches(pattern, key) for pattern in self.patterns):
            return self.patterned_member
        return self.other_member

    def item(self, index: int) -> "Place":
        return self.items[min(index, len(self.items) - 1)]

    def undeclared_keys(self, value: Json) -> list[tuple[KeyPath, str]]:
        """List the path of each of the first few undeclared keys in `value`, with a message."""
        found: list[tuple[KeyPath, str]] = []
        self._find_undeclared(value, (), found)
        return found

    def _find_undeclared(
        self, value: Json, path: KeyPath, found: list[tuple[KeyPath, str]]
    ) -> None:
        if isinstance(value, dict):
            for key, member in value.items():
                place = self.member(key)
                if place is None:
                    if len(found) < _MAX_UNDECLARED:
                        found.append(((*path, key), unknown_key_message(key, self.members)))
                elif isinstance(member, dict | list):
                    place._find_undeclared(member, (*path, key), found)
        elif isinstance(value, list):
            for index, item in enumerate(value):
                if isinstance(item, dict | list):
                    self.item(index)._find_undeclared(item, (*path, index), found)

    @cached_property
    def members(self) -> dict[str, "Place"]:
        """The place of each key that some part names."""
        names = dict.fromkeys(name for part in self.parts for name in _named_keys(part))
        return {name: self._named_member(name) for name in names}

    @cached_property
    def required(self) -> set[str]:
        """The keys that are required whichever branch the object takes."""
        return {name for part in self._grouped_parts.certain for name in part.get("required", ())}

    @cached_property
    def patterns(self) -> list[str]:
        """The patterns that declare further keys."""
        found = (pattern for part in self.parts for pattern in part.get("patternProperties", ()))
        return list(dict.fromkeys(found))

    @cached_property
    def patterned_member(self) -> "Place":
        """The place of a key that matches one of `patterns`, whichever that is."""
        options = [s for part in self.parts for s in _subschemas(part, PROPERTY_KEYWORDS[1:])]
        return self._place(PlaceSchemas([], options, []))

    @cached_property
    def other_member(self) -> "Place | None":
        """The place of a key that nothing declares, or None if the object is closed."""
        is_free_form = not self._is_root and "object" in self._free_form_kinds
        if is_free_form or any(self._allows_other_keys(part) for part in self.parts):
            return self._child("object", self._pick(lambda part: _subschemas(part, OTHER_KEYS)))
        return None

    @cached_property
    def items(self) -> list["Place"]:
        """The place of each item of a tuple, and then the one for all further items."""
        length = max((len(part.get("prefixItems", ())) for part in self.parts), default=0)
        return [self._item_at(index) for index in range(length + 1)]

    @cached_property
    def takes_only_integers(self) -> bool:
        """Whether a number here must be whole."""
        return self.kinds.intersection(("integer", "number")) == {"integer"}

    @cached_property
    def mentions_integers(self) -> bool:
        """Whether some part has the type `integer`, or lists an integer."""
        return any(
            "integer" in types_of(part) or any(type(v) is int for v in enum_values(part) or ())
            for part in self.parts
        )

    @cached_property
    def kinds(self) -> frozenset[str]:
        """The kinds of value that the schemas for this place allow."""
        combined = {"allOf": self.schemas.certain, "anyOf": self.schemas.options or [_ANYTHING]}
        return kinds(combined, self._definitions)

    @cached_property
    def parts(self) -> list[Keywords]:
        """Every schema that may apply here, through `$ref`, unions and conditions."""
        return [part for group in self._grouped_parts for part in group]

    @cached_property
    def _grouped_parts(self) -> PlaceSchemas:
        certain, options, conditional = self.schemas
        reached = (
            walk(certain, self._definitions, ("allOf",)),
            walk(certain + options, self._definitions, COMBINATORS),
            walk(certain + options + conditional, self._definitions, IN_PLACE),
        )
        groups, seen = PlaceSchemas([], [], []), set[int]()
        for group, found in zip(groups, reached, strict=True):
            group += [part for part in found if id(part) not in seen]
            seen.update(map(id, group))
        return groups

    def _allows_other_keys(self, part: Keywords) -> bool:
        """Whether `part` asks for keys besides those that it names."""
        return (
            any(not is_never(part[keyword]) for keyword in OTHER_KEYS if keyword in part)
            or "propertyNames" in part
            or part.get("minProperties", 0) > len(self.members)
        )

    def _is_free_form(self, kind: str) -> bool:
        """Whether an object or array can fit here without any schema describing its contents."""
        verdicts: dict[int, bool] = {}

        def is_free(schema: Keywords) -> bool:
            if id(schema) not in verdicts:
                verdicts[id(schema)] = (
                    not any(schema.get(keyword, {}) != {} for keyword in _CONTENT_KEYWORDS[kind])
                    and all(map(is_free, schema.get("allOf", ())))
                    and ("$ref" not in schema or is_free(self._definitions[schema["$ref"]]))
                    and has_free_branch(schema.get("anyOf", []))
                    and has_free_branch(schema.get("oneOf", []))
                )
            return verdicts[id(schema)]

        def has_free_branch(branches: list[Keywords]) -> bool:
            possible = [branch for branch in branches if kind in kinds(branch, self._definitions)]
            return not possible or any(map(is_free, possible))

        return all(map(is_free, self.schemas.certain)) and has_free_branch(self.schemas.options)

    def _named_member(self, name: str) -> "Place":
        found = self._pick(lambda part: _member_schemas(part, name))
        if not found.certain and not found.options:
            # A key that only conditions describe has one of the forms that they give it.
            found = PlaceSchemas([], found.conditional, [])
        return self._child("object", found)

    def _item_at(self, index: int) -> "Place":
        found = self._pick(lambda part: _item_schemas(part, index))
        found.conditional.extend(part["contains"] for part in self.parts if "contains" in part)
        return self._child("array", found)

    def _pick(self, pick: Callable[[Keywords], list[Keywords]]) -> PlaceSchemas:
        """Collect subschemas from each part, into the same group of `PlaceSchemas` as that part."""
        groups = self._grouped_parts
        return PlaceSchemas(*([s for part in group for s in pick(part)] for group in groups))

    def _child(self, kind: str, found: PlaceSchemas) -> "Place":
        """Make a place inside an object or array. A free-form branch may put anything there."""
        if found.options and kind in self._free_form_kinds:
            found.options.append(_ANYTHING)
        return self._place(found)

    @cached_property
    def _free_form_kinds(self) -> list[str]:
        return [kind for kind in _CONTENT_KEYWORDS if self._is_free_form(kind)]

    def _place(self, schemas: PlaceSchemas) -> "Place":
        key = tuple(frozenset(map(id, group)) for group in schemas)
        if key not in self._cache:
            self._cache[key] = Place(schemas, self._definitions, self._cache)
        return self._cache[key]


def unknown_key_message(key: str, declared: Collection[str]) -> str:
    """Say that `key` is not allowed, with the nearest declared key, or else all of them."""
    nearest = closest(key[:_MAX_COMPARED_KEY_LENGTH], declared)
    if nearest not in (None, key):
        return f"is not a known key; did you mean `{nearest}`?"
    if not declared:
        return "is not a known key"
    return f"is not a known key (known: {join_code(declared, most=_MAX_KEYS_SHOWN)})"


def _named_keys(part: Keywords) -> Iterator[str]:
    yield from part.get("properties", ())
    yield from part.get("required", ())
    yield from part.get("dependentSchemas", ())
    for name, needed in part.get("dependentRequired", {}).items():
        yield from (name, *needed)


def _subschemas(part: Keywords, keywords: Collection[str]) -> list[Keywords]:
    """List the schemas under `keywords`, with `true` as the schema that takes anything."""
    return children(part, keywords) + [_ANYTHING for k in keywords if part.get(k) is True]


def _member_schemas(part: Keywords, name: str) -> list[Keywords]:
    found = [
        s for pattern, s in part.get("patternProperties", {}).items() if matches(pattern, name)
    ]
    if name in part.get("properties", ()):
        found.append(part["properties"][name])
    return found or _subschemas(part, ("additionalProperties",))


def _item_schemas(part: Keywords, index: int) -> list[Keywords]:
    prefix = part.get("prefixItems", [])
    if index < len(prefix):
        return [prefix[index]]
    return _subschemas(part, ("items",)) or _subschemas(part, ("unevaluatedItems",))
