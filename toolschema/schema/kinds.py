"""Which kinds of value a schema allows. A kind is a JSON type, with `number` for fractions only."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from toolschema.schema.key_index import KeyIndex
from toolschema.schema.keywords import TYPES
from toolschema.schema.node import Definitions, Keywords, is_never, parts
from toolschema.values import Json, hash_key, json_type

# As a kind, "number" is a fraction: the type `number` covers it and "integer".
ALL_KINDS = frozenset(TYPES)
_KINDS_OF_TYPE = {name: frozenset({name}) for name in TYPES} | {
    "number": frozenset({"integer", "number"})
}
_MOST_PAIRS = 2_000


def enum_values(schema: Keywords) -> list[Json] | None:
    """Give the values that `enum` and `const` leave, or None if the schema has neither."""
    if "const" not in schema:
        return schema.get("enum")
    listed = map(hash_key, schema.get("enum", [schema["const"]]))
    return [schema["const"]] if hash_key(schema["const"]) in listed else []


def own_kinds(schema: Keywords) -> frozenset[str]:
    """Give the kinds that the schema's own `type` allows."""
    named = schema.get("type")
    if isinstance(named, str):
        return _KINDS_OF_TYPE[named]
    return frozenset().union(*map(_KINDS_OF_TYPE.__getitem__, named)) if named else ALL_KINDS


def as_types(kinds: frozenset[str], order: Sequence[str] = TYPES) -> list[str]:
    """Give the shortest list of types that covers `kinds`."""
    wanted = kinds - {"integer"} if "number" in kinds else kinds
    return [name for name in dict.fromkeys([*order, *TYPES]) if name in wanted]


def kinds(
    schema: Keywords, definitions: Definitions, known: dict[str, frozenset[str]] | None = None
) -> frozenset[str]:
    """Give every kind of value that `schema` may allow. Any other is certainly refused."""
    if is_never(schema):
        return frozenset()
    found = own_kinds(schema)
    if (values := enum_values(schema)) is not None:
        found &= set(map(json_type, values))
    if schema.get("not", {}).keys() == {"type"}:
        found -= own_kinds(schema["not"])
    known = {} if known is None else known
    if ref := schema.get("$ref"):
        if ref not in known:
            known[ref] = kinds(definitions[ref], definitions, known)
        found &= known[ref]
    for part in schema.get("allOf", ()):
        found &= kinds(part, definitions, known)
    for keyword in ("anyOf", "oneOf"):
        if keyword in schema:
            found &= frozenset().union(*[kinds(b, definitions, known) for b in schema[keyword]])
    return found


def are_exclusive(branches: Sequence[Keywords], definitions: Definitions) -> bool:
    """Whether it is certain that no value fits two of `branches`."""
    outlines = [_Outline(branch, definitions) for branch in branches]
    for kind in TYPES:
        rivals = [outline for outline in outlines if kind in outline.kinds]
        if len(rivals) > 1 and not (
            _have_distinct_values(rivals) or (kind == "object" and _objects_differ(rivals))
        ):
            return False
    return True


class _Outline:
    """What surely holds for every value that fits a schema."""

    def __init__(self, schema: Keywords, definitions: Definitions) -> None:
        self._definitions = definitions
        self._parts = parts(schema, definitions, ("allOf",))
        self.kinds = kinds(schema, definitions)
        listed = next((v for v in map(enum_values, self._parts) if v is not None), None)
        self.values = None if listed is None else set(map(hash_key, listed))
        self.required = {name for part in self._parts for name in part.get("required", ())}

    @property
    def allowed_keys(self) -> Collection[str] | None:
        """The only keys that an object may have, or None if it is open."""
        return next((part.get("properties", {}) for part in self._parts if is_closed(part)), None)

    def member(self, name: str) -> "_Outline":
        schemas = [
            part.get("properties", {}).get(name, {"not": {}} if is_closed(part) else {})
            for part in self._parts
        ]
        return _Outline({"allOf": schemas}, self._definitions)


def is_closed(schema: Keywords) -> bool:
    """Whether an object has no keys but those under `properties`."""
    return schema.get("additionalProperties") is False and "patternProperties" not in schema


def _have_distinct_values(outlines: Sequence[_Outline]) -> bool:
    sets = [outline.values for outline in outlines if outline.values is not None]
    return len(sets) == len(outlines) and sum(map(len, sets)) == len(set().union(*sets))


def _objects_differ(objects: Sequence[_Outline]) -> bool:
    tags = set.intersection(*(outline.required for outline in objects))
    if any(_have_distinct_values([outline.member(tag) for outline in objects]) for tag in tags):
        return True
    pairs = list(islice(_possible_overlaps(objects), _MOST_PAIRS + len(objects)))
    return len(pairs) < _MOST_PAIRS + len(objects) and all(
        any(_differ(a.member(name), b.member(name)) for name in a.required | b.required)
        for a, b in pairs
    )


def _possible_overlaps(objects: Sequence[_Outline]) -> Iterator[tuple[_Outline, _Outline]]:
    """Pair the objects, except where one requires a key that the other has no room for."""
    index = KeyIndex([outline.allowed_keys for outline in objects])
    for position, outline in enumerate(objects):
        for other in index.with_room_for(outline.required):
            if other > position:
                yield outline, objects[other]


def _differ(first: _Outline, second: _Outline) -> bool:
    return not first.kinds & second.kinds or _have_distinct_values([first, second])
