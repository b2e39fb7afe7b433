import pytest

from tests.schema.flow import data, schema_of
from toolschema.schema.merge import flatten

NEVER = "{not: {}}"


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ("{minimum: 1, maximum: 9}, {minimum: 2, maximum: 10}", "{minimum: 2, maximum: 9}"),
        ("{type: [number, string]}, {type: integer}", "{type: integer}"),
        ("{type: string}, {type: integer}", NEVER),
        ("{}, false", NEVER),
        ("{enum: [1, true, a]}, {const: true}", "{enum: [true]}"),
        ("{const: 1}, {const: 2}", NEVER),
        ("{required: [a, b]}, {required: [c, a]}", "{required: [a, b, c]}"),
        (
            "{description: a, title: x}, {description: b, title: y}",
            '{description: "a\\nb", title: x}',
        ),
        ("{multipleOf: 4}, {multipleOf: 6}", "{multipleOf: 12}"),
        ("{pattern: a}, {pattern: a}", "{pattern: a}"),
        (
            "{pattern: a}, {pattern: b}, {pattern: c}, {pattern: d}",
            "{pattern: a, allOf: [{pattern: d}, {pattern: c}, {pattern: b}]}",
        ),
        (
            "{properties: {a: {minimum: 1}}}, {properties: {a: {maximum: 2}, b: {}}}",
            "{properties: {a: {allOf: [{minimum: 1}, {maximum: 2}]}, b: {}}}",
        ),
        (
            "{properties: {a: {}}, additionalProperties: false}, {properties: {b: {}}}",
            "{properties: {a: {}, b: {not: {}}}, additionalProperties: false}",
        ),
        (
            "{additionalProperties: true}, {additionalProperties: false}",
            "{additionalProperties: false}",
        ),
        (
            "{patternProperties: {^a: {minimum: 1}}}, {properties: {ab: {}}}",
            "{patternProperties: {^a: {minimum: 1}}, properties: {ab: {minimum: 1}}}",
        ),
        (
            "{patternProperties: {a: {}}}, {additionalProperties: false}",
            "{patternProperties: {a: {}}, allOf: [{additionalProperties: false}]}",
        ),
        (
            "{items: {minimum: 1}}, {prefixItems: [{}]}",
            "{items: {minimum: 1}, prefixItems: [{minimum: 1}]}",
        ),
        ("{items: {}}, {items: {minimum: 1}}", "{items: {minimum: 1}}"),
        (
            "{unevaluatedProperties: false}, {unevaluatedItems: true}",
            "{additionalProperties: false, items: {}}",
        ),
    ],
)
def test_all_of(parts, expected):
    schema = schema_of(f"{{allOf: [{parts}]}}")
    assert flatten(schema.root, schema.definitions) == data(expected)


def test_a_merged_keyword_keeps_its_place():
    schema = schema_of("{@A, unevaluatedProperties: false, $defs: {A: {properties: {a: {}}}}}")
    flat = flatten(schema.root, schema.definitions)
    assert flat == data("{properties: {a: {}}, additionalProperties: false}")
    assert flat.path_of("properties") == ("$defs", "A", "properties")


def test_thousands_of_parts_do_not_nest_thousands_deep():
    schema = schema_of({"allOf": [{"properties": {"a": {"minimum": n}}} for n in range(2000)]})
    member = flatten(schema.root, {})["properties"]["a"]
    assert schema.validator.fits(member, 1999)
    assert flatten(member, {}) == {"minimum": 1999}
