import re

import pytest

from tests.schema.flow import data, schema_of


def undeclared(written, value):
    """In `written`, `<a>` is short for the declaration of a property `a`."""
    schema = schema_of(re.sub(r"<(\w)>", r"properties: {\1: {}}", written))
    found = schema.validator.root_place.undeclared_keys(data(value))
    return " ".join(".".join(map(str, path)) for path, _ in found)


def below_the_root(written, value):
    definitions = "{A: {<a>}, Tree: {properties: {a: {@Tree}}}}"
    wrapped = f"{{properties: {{v: {written}}}, $defs: {definitions}}}"
    return undeclared(wrapped, f"{{v: {value}}}").replace("v.", "")


@pytest.mark.parametrize(
    "written",
    [
        "{<a>, required: [b]}",
        "{<a>, dependentRequired: {a: [b]}}",
        "{<a>, dependentSchemas: {a: {<b>}}}",
        "{<a>, if: {required: [a]}, then: {<b>}}",
        "{<a>, if: {<b>}}",
        "{<a>, patternProperties: {^b: {}}}",
        "{<b>, @A}",
        "{allOf: [{<a>}, {<b>}, {type: object}]}",
        "{oneOf: [{<a>}, {<b>}, {type: 'null'}]}",
        "{anyOf: [{<a>}, {<b>}, {additionalProperties: false}]}",
        "{properties: {a: {}, b: {}}, anyOf: [{required: [a]}, {required: [b]}]}",
    ],
)
def test_a_key_is_declared_by_any_part_that_names_it(written):
    assert below_the_root(written, "{a: 1, b: 1, z: 1}") == "z"


@pytest.mark.parametrize(
    "written",
    [
        "{}",
        "{type: object, properties: {}}",
        "{required: [a]}",
        "{patternProperties: {^a: {<x>}}}",
        "{type: object, if: {<a>}, then: {<b>}}",
        "{<a>, additionalProperties: true}",
        "{<a>, additionalProperties: {type: object}}",
        "{<a>, allOf: [{unevaluatedProperties: true}]}",
        "{<a>, propertyNames: {maxLength: 1}}",
        "{<a>, minProperties: 2}",
        "{anyOf: [{<a>}, {type: object}]}",
    ],
)
def test_an_open_or_free_form_object_takes_any_key(written):
    assert below_the_root(written, "{a: 1, z: {y: 1}}") == ""


def test_a_root_that_declares_nothing_takes_nothing():
    assert undeclared("{type: object}", "{z: 1}") == "z"
    assert undeclared("{additionalProperties: true}", "{z: 1}") == ""


@pytest.mark.parametrize(
    ("written", "value", "expected"),
    [
        ("{items: {@A}}", "[{a: 1}, {z: 1}]", "1.z"),
        ("{prefixItems: [{@A}]}", "[{z: 1}, {z: 1}]", "0.z"),
        ("{unevaluatedItems: {@A}}", "[{z: 1}]", "0.z"),
        ("{contains: {@A}}", "[{a: 1, z: 1}]", ""),
        ("{items: {@A}, contains: {<b>}}", "[{a: 1, b: 1, z: 1}]", "0.z"),
        ("{anyOf: [{items: {@A}}, {type: array}]}", "[{z: 1}]", ""),
        ("{additionalProperties: {@A}}", "{k: {z: 1}}", "k.z"),
        ("{patternProperties: {^k: {@A}, k$: {<b>}}}", "{k: {a: 1, b: 1, z: 1}}", "k.z"),
        ("{@Tree}", "{a: {a: {z: 1}}}", "a.a.z"),
        ("{allOf: [{properties: {k: {@A}}}, {<k>}]}", "{k: {z: 1}}", "k.z"),
        ("{anyOf: [{properties: {k: {@A}}}, {<k>}]}", "{k: {z: 1}}", ""),
        ("{anyOf: [{properties: {k: {@A}}}, {<b>}]}", "{k: {z: 1}}", "k.z"),
        ("{anyOf: [{properties: {k: {@A}}}, {}]}", "{k: {z: 1}}", ""),
        ("{<b>, if: {}, then: {properties: {k: {@A}}}}", "{k: {z: 1}}", "k.z"),
        ("{<k>, if: {properties: {k: {@A}}}}", "{k: {z: 1}}", ""),
    ],
)
def test_objects_are_closed_at_any_depth(written, value, expected):
    assert below_the_root(written, value) == expected


def test_only_the_first_undeclared_keys_are_listed():
    assert len(undeclared("{<a>}", {f"k{n}": n for n in range(100)}).split()) == 20
