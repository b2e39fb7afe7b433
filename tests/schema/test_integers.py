from tests.schema.flow import data, schema_of
from toolschema.schema.integers import restore_integers
from toolschema.values import compact

SCHEMA = "{properties: {a: {items: {anyOf: [{type: integer}]}}, b: {type: number}, c: {enum: [3]}}}"


def restored(text):
    value, inexact = restore_integers(data(text), schema_of(SCHEMA).validator.root_place)
    return compact(value), [violation.path for violation in inexact]


def test_whole_floats_become_integers_only_where_the_schema_says_so():
    expected = '{"a":[1,1.5],"b":2.0,"c":3,"d":4.0}'
    assert restored("{a: [1.0, 1.5], b: 2.0, c: 3.0, d: 4.0}") == (expected, [])


def test_the_largest_float_that_is_one_integer():
    expected = '{"a":[9007199254740991,-9007199254740992.0]}'
    assert restored("{a: [9007199254740991.0, -9007199254740992.0]}") == (expected, [("a", 1)])
