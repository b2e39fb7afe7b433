import pytest

from tests.lint.as_is import STRING, closed, own, sent, verdicts
from tests.support import obj, tool

NEEDS_A = {"required": ["a"]}


def found(parameters):
    return own("undeclared-required", tool(parameters=parameters))


def test_a_near_name_is_suggested():
    [finding] = found(obj(["user_id"], userId=STRING))
    assert (finding.severity, finding.help) == ("warning", "did you mean `userId`?")
    assert finding.pointer == "/parameters/required"


def test_in_a_closed_object_no_value_is_valid():
    assert [f.severity for f in found({**closed(b=STRING), **NEEDS_A})] == ["error"]


@pytest.mark.parametrize(
    "parameters",
    [
        {**obj(a=STRING), "anyOf": [NEEDS_A], "if": NEEDS_A, "not": {"allOf": [NEEDS_A]}},
        {"allOf": [obj(a=STRING), NEEDS_A]},
        {**NEEDS_A, "oneOf": [obj(a=STRING), obj(b=STRING)]},
        {**NEEDS_A, "$ref": "#/$defs/A", "$defs": {"A": obj(a=STRING)}},
        {**NEEDS_A, "$ref": "#/nowhere"},
        {**NEEDS_A, "additionalProperties": STRING},
        {**NEEDS_A, "patternProperties": {"^a": STRING}},
        {**NEEDS_A, "properties": ["a"]},
    ],
)
def test_a_name_that_is_or_may_be_declared_elsewhere_passes(parameters):
    assert found(parameters) == []


def test_a_parents_or_a_childs_properties_do_not_count():
    assert len(found(obj(["b"], a=obj(["a"], b=STRING)))) == 2
    assert len(found({**obj(b=STRING), "anyOf": [NEEDS_A]})) == 1


def test_a_vendor_that_refuses_it_makes_it_one_error():
    source = tool(parameters=obj(["a"], b=STRING))
    assert verdicts(sent("gemini", source)) == [("error", "undeclared-required")]
    assert verdicts(sent("anthropic", source)) == [("warning", "undeclared-required")]


def test_a_branch_that_only_requires_is_no_error_in_json_schema():
    value = {**obj(a=STRING), "anyOf": [NEEDS_A]}
    assert sent("gemini-json-schema", tool(parameters=obj(v=value))) == []
