"""Schemas that mix every construct, and calls that they allow."""

from hypothesis import strategies as st
from jsonschema import Draft202012Validator

NAMES = ["a", "b", "kind", "value", "page size", "other_properties"]
FREE_VALUES = ["text", "12", "null", 7, 2.5, True, None, [], [1, None], {}, {"a": {"b": None}}]
LITERALS = ["red", "blue", "", 'say "hi"', 1, 2, 2.5, True, False, None, [1], {"a": 1}]
REFS = ["#/$defs/One", "#/$defs/Two", "#"]

LEAVES = [
    {"type": "string"},
    {"type": "string", "minLength": 2, "format": "hostname"},
    {"type": "string", "pattern": "^(?!x)"},
    {"type": "integer", "exclusiveMinimum": 0, "maximum": 7},
    {"type": "integer", "minimum": 7, "exclusiveMaximum": 8},
    {"type": "number", "exclusiveMaximum": 3},
    {"type": "boolean"},
    {"type": "null"},
    {"type": ["string", "null"]},
    {"type": ["integer", "null"], "default": None},
    {"type": ["string", "integer", "object"]},
    {"type": "string", "not": {"const": "12"}},
    {"type": "object"},
    {"type": "array"},
    {},
    True,
    False,
]

_leaves = st.one_of(
    st.sampled_from(LEAVES),
    st.builds(lambda v: {"enum": v}, st.lists(st.sampled_from(LITERALS), min_size=1, max_size=3)),
    st.builds(lambda v: {"const": v}, st.sampled_from(LITERALS)),
)


@st.composite
def _objects(draw, inner):
    members = draw(st.dictionaries(st.sampled_from(NAMES), inner, min_size=1, max_size=3))
    names = sorted(members)
    schema = {"type": "object", "properties": members}
    schema["required"] = draw(st.lists(st.sampled_from(names), unique=True))
    extras = [
        *[{}] * 6,
        {"additionalProperties": False},
        {"additionalProperties": True},
        {"unevaluatedProperties": False},
        {"patternProperties": {"^extra": {"type": "integer"}}, "additionalProperties": False},
        {"minProperties": 1},
        {"dependentRequired": {names[0]: names[-1:]}},
        {"anyOf": [{"required": [name]} for name in names]},
        {"if": {"required": names[:1]}, "then": {"properties": {"late": {"type": "string"}}}},
    ]
    return schema | draw(st.sampled_from(extras))


def _containers(inner):
    objects = _objects(inner)
    some = st.lists(inner, min_size=1, max_size=3)
    tagged = st.builds(
        lambda first, second: {
            "oneOf": [
                {
                    "type": "object",
                    "properties": {"kind": {"const": tag}, "a": member},
                    "required": ["kind"],
                }
                for tag, member in (("cat", first), ("dog", second))
            ]
        },
        inner,
        inner,
    )
    return st.one_of(
        objects,
        objects,
        tagged,
        st.builds(lambda s: {"type": "array", "items": s}, inner),
        st.builds(lambda s: {"type": "array", "prefixItems": s, "items": False}, some),
        st.builds(lambda s: {"type": "object", "additionalProperties": s}, inner),
        st.builds(lambda s: {"anyOf": s}, some),
        st.builds(lambda s: {"oneOf": s}, some),
        st.builds(lambda s: {"anyOf": s}, st.lists(objects, min_size=2, max_size=2)),
        st.builds(lambda s: {"allOf": s}, st.lists(objects, min_size=2, max_size=2)),
        st.builds(lambda s: {**s, "type": ["object", "null"]}, objects),
    )


_references = st.builds(
    lambda ref, siblings: {"$ref": ref, **siblings},
    st.sampled_from(REFS),
    st.sampled_from([{}, {"description": "Said twice."}, {"minProperties": 1}]),
)
_values = st.recursive(st.one_of(_leaves, _leaves, _references), _containers, max_leaves=5)
_roots = st.one_of(
    _objects(_values),
    _objects(_values),
    st.builds(
        lambda keyword, branches: {"type": "object", keyword: branches},
        st.sampled_from(["anyOf", "oneOf", "allOf"]),
        st.lists(_objects(_values), min_size=2, max_size=2),
    ),
)
schemas = st.builds(
    lambda root, one, two: {**root, "$defs": {"One": one, "Two": two}},
    _roots,
    _objects(_values),
    st.one_of(_leaves, _objects(_values)),
)


def valid_calls(schema, random, tries=12):
    """Calls that hold only the keys that their objects declare or explicitly allow."""
    validator, calls = Draft202012Validator(schema), []
    for _ in range(tries):
        try:
            call = _sample(schema, schema, random, 0)
        except LookupError:
            continue
        if validator.is_valid(call) and call not in calls:
            calls.append(call)
    return calls


def _sample(schema, root, random, depth):
    if schema is False or depth > 8:
        raise LookupError
    schema = {} if schema is True else schema
    if "$ref" in schema:
        target = root if schema["$ref"] == "#" else root["$defs"][schema["$ref"].split("/")[-1]]
        return _sample(target, root, random, depth + 1)
    if "const" in schema or "enum" in schema:
        return random.choice(schema.get("enum") or [schema["const"]])
    if "allOf" in schema:
        return _sample_all(schema["allOf"], root, random, depth)
    if "properties" not in schema and (branches := schema.get("anyOf") or schema.get("oneOf")):
        value = _sample(branch := random.choice(branches), root, random, depth + 1)
        # Another branch may allow it only because it does not constrain its keys.
        if not Draft202012Validator(root).evolve(schema=branch).is_valid(value):
            raise LookupError
        return value
    kind = schema.get("type")
    kind = random.choice(kind) if isinstance(kind, list) else kind
    if kind == "null":
        return None
    if kind == "object":
        return _sample_object(schema, root, random, depth)
    if kind == "array":
        items = schema.get("prefixItems") or [schema.get("items", {})] * 2
        return [_sample(s, root, random, depth + 1) for s in items[: random.randint(0, 3)]]
    fits = Draft202012Validator(schema).is_valid
    return random.choice([value for value in FREE_VALUES if fits(value)])


def _sample_all(objects, root, random, depth):
    """Sample one object for all the parts. Gives up if two share a key that holds objects."""
    names = [name for part in objects for name in part["properties"]]
    if len(set(names)) < len(names):
        first, second = (part["properties"] for part in objects)
        if any(_has_objects(first[name]) and name in second for name in first):
            raise LookupError
    made = {}
    for part in objects:
        made = _sample_object(part, root, random, depth) | made
    return {name: value for name, value in made.items() if name in names}


def _has_objects(schema):
    return isinstance(schema, bool) or schema.get("type") not in ("string", "integer", "number")


def _sample_object(schema, root, random, depth):
    made = {}
    members = schema.get("properties", {})
    for name, member in (members | schema.get("then", {}).get("properties", {})).items():
        if name in schema.get("required", ()) or random.random() < 0.6 - depth / 15:
            made[name] = _sample(member, root, random, depth + 1)
    patterned = next(iter(schema.get("patternProperties", {}).values()), False)
    rest = patterned or schema.get("additionalProperties", not members)
    if rest is not False and random.random() < 0.7:
        made["extra key"] = _sample(rest, root, random, depth + 1)
    return made
