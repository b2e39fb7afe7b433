import itertools
from contextlib import suppress

import pytest
from jsonschema import Draft202012Validator

from tests.schema.flow import data, schema_of
from toolschema.schema import validator_keywords
from toolschema.schema.fast_validator import FastValidator, Undecided

TAGGED = "{oneOf: [{properties: {k: {const: a}, n: {minimum: 1}}}, {properties: {k: {enum: [b]}}}]}"


@pytest.mark.parametrize(
    ("written", "value", "expected"),
    [
        ("{multipleOf: 0.01, format: email}", "19.99", ""),
        ("{format: shelf-mark}", "soon", ""),
        ("{format: date}", "soon", 'it must be a date such as "2026-03-01", not "soon"'),
        ("{oneOf: [{format: date}, {format: time}]}", "'09:30'", ""),
        (
            "{anyOf: [{type: string, format: ipv4}, {type: string, format: time}]}",
            "a",
            'it must be an IPv4 address such as "192.0.2.1" or a time such as "09:30:00", not "a"',
        ),
        ("{prefixItems: [{}], unevaluatedItems: false}", "[1, 2]", "`[1]` is not allowed"),
        (
            "{anyOf: [{required: [a], properties: {a: {type: string}}}, {required: [b]}]}",
            "{a: 1}",
            "`a` must be a string, not 1",
        ),
        ("{multipleOf: 2}", "3", "it must be a multiple of 2, not 3"),
        ("{type: string}", "[1]", "it must be a string, not [1]"),
        (
            "{properties: {a: {items: {maximum: 9}}}}",
            "{a: [12]}",
            "`a[0]` must be at most 9, not 12",
        ),
        ("{required: [a, b]}", "{}", "`a` is required; `b` is required"),
        ("{properties: {a: false}}", "{a: 1}", "`a` is not allowed"),
        ("{pattern: ^a}", "b", 'it must match /^a/, not "b"'),
        ("{uniqueItems: true}", "[1, 1.0]", "it must have no duplicates"),
        (
            "{contains: {const: 1}, minContains: 2}",
            "[1]",
            "it must have at least 2 items of which each is 1",
        ),
        (
            "{properties: {city: {}}, additionalProperties: false}",
            "{citi: 1}",
            "`citi` is not a known key; did you mean `city`?",
        ),
        (
            "{propertyNames: {maxLength: 1}}",
            "{a: 1, bb: 2}",
            "`bb` is not an allowed key: a key must have at most 1 character",
        ),
        (
            r"{patternProperties: {'^\p{Lu}': {}}, unevaluatedProperties: false}",
            "{É: 1, e: 2}",
            "`e` is not a known key",
        ),
        ("{anyOf: [{type: string}, {type: 'null'}]}", "1", "it must be a string or null, not 1"),
        (TAGGED, "{k: a, n: 0}", "`n` must be at least 1, not 0"),
        (
            TAGGED,
            "{k: c}",
            'it must be such that k is "a" and n is at least 1, or k is "b", but only one of these',
        ),
        (
            "{items: {@A}, $defs: {A: {minimum: 2}}}",
            "[1, 1]",
            "`[0]` must be at least 2, not 1; `[1]` must be at least 2, not 1",
        ),
    ],
)
def test_violation_messages(written, value, expected):
    schema = schema_of(written)
    found = schema.validator.violations(schema.root, data(value))
    assert "; ".join(violation.sentence("it") for violation in found) == expected


def test_a_long_message_is_truncated():
    schema = schema_of({"enum": list(range(1000))})
    (violation,) = schema.validator.violations(schema.root, "a")
    assert violation.message.endswith('..., not "a"')
    assert len(violation.message) < 450


def test_nested_unions_are_not_tried_in_every_combination():
    twice = {f"D{n}": {"anyOf": [{"$ref": f"#/$defs/D{n + 1}"}] * 2} for n in range(40)}
    schema = schema_of({"$ref": "#/$defs/D0", "$defs": twice | {"D40": {"type": "string"}}})
    assert not schema.validator.fits(schema.root, 1)


@pytest.fixture
def checks(monkeypatch):
    """Counts the patterns that the full validator matches, as a measure of its work."""
    calls = []
    monkeypatch.setattr(validator_keywords, "matches", lambda *given: not calls.append(given))
    return calls


@pytest.mark.parametrize("inside", ["anyOf", "oneOf", "if"])
@pytest.mark.parametrize(
    ("keyword", "leaf", "value"),
    [
        ("unevaluatedProperties", {"properties": {"a": {"pattern": "b"}}}, {"a": "b"}),
        ("unevaluatedItems", {"prefixItems": [{"pattern": "b"}]}, ["b"]),
    ],
)
def test_nested_unevaluated_keywords_judge_a_value_once(checks, inside, keyword, leaf, value):
    written = leaf
    for _ in range(12):
        written = {keyword: False, inside: written if inside == "if" else [written]}
    schema = schema_of(written)
    assert schema.validator.fits(schema.root, value)
    assert len(checks) == 1


PIECES = data(
    "[{}, {type: integer}, {type: [number, string]}, {const: 1}, {enum: [a, true, [0], {a: 1}]},"
    " {minimum: 1}, {exclusiveMaximum: 1}, {multipleOf: 2}, {minLength: 1}, {pattern: ^a},"
    " {minProperties: 1}, {maxProperties: 1},"
    " {maxItems: 1}, {uniqueItems: true}, {items: {type: integer}}, {items: false},"
    " {prefixItems: [{type: string}]}, {contains: {const: 0}}, {required: [a]},"
    " {properties: {a: {type: integer}}}, {additionalProperties: {type: string}},"
    " {patternProperties: {^b: {type: integer}}}, {propertyNames: {const: a}},"
    " {unevaluatedItems: false}, {unevaluatedItems: {type: integer}}, {allOf: [{items: true}]},"
    " {unevaluatedProperties: false}, {dependentSchemas: {a: {properties: {b: {}}}}},"
    " {dependentRequired: {a: [b]}}, {not: {type: integer}}, {allOf: [{@A}]}, {@A},"
    " {allOf: [{unevaluatedProperties: true}]}, {oneOf: [{minimum: 0}, {type: integer}]},"
    " {anyOf: [{properties: {a: {const: 1}}}, {properties: {b: {}}}]},"
    " {if: {properties: {a: {const: 1}}}, then: {required: [b]}, else: {properties: {b: {}}}}]"
)
VALUES = data(
    "[null, true, 0, 1, 1.0, 2.5, '', a, [], [0], [false], [a, 1], [1, 1], {}, {a: 1}, {a: true},"
    " {b: a}, {a: 1, b: 2}]"
)


def test_both_checks_agree_with_jsonschema_on_every_pair_of_keywords():
    quick = 0
    for first, second in itertools.combinations(PIECES, 2):
        written = {**first, **second, "$defs": {"A": {"properties": {"a": {"const": 1}}}}}
        schema, reference = schema_of(written), Draft202012Validator(written)
        for value in VALUES:
            is_valid = reference.is_valid(value)
            assert schema.validator.fits(schema.root, value) == is_valid, (written, value)
            assert bool(schema.validator.violations(schema.root, value)) != is_valid
            with suppress(Undecided):
                assert FastValidator(schema.definitions).fits(schema.root, value) == is_valid
                quick += 1
    assert quick > 5000
