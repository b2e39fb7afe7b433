import pytest

from tests.schema.flow import schema_of
from toolschema.schema.describe import constraint_sentence


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("{minimum: 3.0}", "Must be at least 3."),
        ("{minLength: 1}", "Must have at least 1 character."),
        ("{maxLength: 2000, minLength: 1}", "Must have 1 to 2,000 characters."),
        ("{minItems: 2, maxItems: 2}", "Must have exactly 2 items."),
        ("{maxProperties: 2, minProperties: 0}", "Must have at most 2 keys."),
        ("{uniqueItems: false}", ""),
        ("{enum: [a, 1, null]}", 'Must be "a", 1 or null.'),
        ("{required: [a, b]}", "a and b must be given."),
        (
            "{allOf: [{maximum: 2}, {minimum: 1}, {pattern: a}]}",
            "Must be at least 1 and at most 2 and match /a/.",
        ),
        (
            "{prefixItems: [{type: number}, {type: number}]}",
            "Item 1 and item 2 must each be a number.",
        ),
        ("{prefixItems: [{required: [a]}]}", "Item 1 must be such that a is given."),
        ("{items: false, prefixItems: [{}]}", "Each further item must be left out."),
        ("{properties: {a: {properties: {b: {const: 1}}}}}", "a.b must be 1."),
        (
            "{patternProperties: {^x: {type: string}}}",
            "A value whose key matches /^x/ must be a string.",
        ),
        (
            "{propertyNames: {type: string, minLength: 1}}",
            "Each key must have at least 1 character.",
        ),
        (
            "{additionalProperties: {anyOf: [{type: string}, {type: number}, {type: 'null'}]}}",
            "Each value must be a string, a number or null.",
        ),
        (
            "{oneOf: [{pattern: a}, {minLength: 2}]}",
            "Must match /a/, or have at least 2 characters, but only one of these.",
        ),
        ("{oneOf: [{multipleOf: 5}, false]}", "Must be a multiple of 5."),
        ("{not: {}}", "Must not be given."),
        ("{not: {not: {const: 1}}}", "Must be 1."),
        (
            "{not: {type: string, pattern: a}}",
            "Must not be such that it is a string and matches /a/.",
        ),
        ("{contains: {minimum: 5}}", "Must have at least 1 item that is at least 5."),
        (
            "{contains: {required: [a]}, maxContains: 1}",
            "Must have exactly 1 item in which a is given.",
        ),
        ("{contains: {}}", "Must have at least 1 item."),
        ("{dependentRequired: {a: [b, c], d: []}}", "If a is given, b and c must be given."),
        (
            "{if: {properties: {a: {const: 1}}, required: [a]},"
            " then: {properties: {b: {type: string}}, required: [b]}}",
            "If a is 1, b must be given and be a string.",
        ),
        ("{if: {pattern: a}, else: {const: b}}", 'If it does not match /a/, it must be "b".'),
        ("{if: {required: [a, b]}, else: {required: [c]}}", "If that is not so, c must be given."),
        ("{if: true, then: {const: 1}, else: {const: 2}}", "Must be 1."),
        ("{if: false, then: {const: 1}, else: {const: 2}}", "Must be 2."),
        (
            "{items: {dependentRequired: {a: [b]}}}",
            "Each item must be such that if a is given then b is given.",
        ),
        (
            "{anyOf: [{anyOf: [{required: [a]}, {required: [b]}], required: [c]}, {type: 'null'}]}",
            "Must be such that c is given and (a is given, or b is given), or it is null.",
        ),
        (
            "{anyOf: [{dependentRequired: {a: [b]}}, {type: 'null'}]}",
            "Must be such that (if a is given then b is given), or it is null.",
        ),
        (
            "{contains: {anyOf: [{required: [a]}, {required: [b]}]}}",
            "Must have at least 1 item in which (a is given, or b is given).",
        ),
        (
            "{unevaluatedProperties: false, allOf: [{properties: {a: {}}}]}",
            "Any other key must be left out.",
        ),
        (
            "{unevaluatedItems: false, allOf: [{prefixItems: [{}]}]}",
            "Each further item must be left out.",
        ),
        ("{properties: {a: {$ref: '#'}}}", "a.a.a.a.a must meet further rules."),
    ],
)
def test_the_first_keyword_in_words(written, expected):
    schema = schema_of(written)
    assert constraint_sentence(next(iter(schema.root)), schema.root, schema.definitions) == expected


def test_nested_unevaluated_properties_are_described_without_such_that_at_each_level():
    written = {"required": ["a"]}
    for name in "bc":
        written = {"anyOf": [written, {"required": [name]}], "unevaluatedProperties": False}
    schema = schema_of(written)
    (violation,) = schema.validator.violations(schema.root, {})
    assert violation.message == (
        "must be such that any other key is left out and (a is given, or b is given), or c is given"
    )
