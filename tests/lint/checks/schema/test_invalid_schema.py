"""invalid-schema, dangling-ref and malformed-tool."""

import pytest

from tests.lint.as_is import STRING, as_is, fixed, own, sent, verdicts
from tests.support import obj, tool
from toolschema.lint.settings import Settings

ALONE = Settings(targets=(), select=("invalid-schema",))
DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}
TUPLE = {"type": "array", "items": [STRING]}
POSITIVE = {"type": "number", "minimum": 0, "exclusiveMinimum": True}


def test_each_fault_goes_to_its_own_rule_for_parameters_and_returns():
    broken = obj(a={"type": "str"}, b={"$ref": "#/$defs/B"})
    source = tool(description=7, parameters=broken, returns=broken)
    places = {
        "invalid-schema": ["/parameters/properties/a/type", "/returns/properties/a/type"],
        "dangling-ref": ["/parameters/properties/b/$ref", "/returns/properties/b/$ref"],
        "malformed-tool": ["/description"],
    }
    assert {rule: [f.pointer for f in own(rule, source)] for rule in places} == places


def test_required_flags_move_to_their_objects():
    yes, no = {**STRING, "required": True}, {**STRING, "required": False}
    written = obj(["a"], a=yes, b=yes, c=no, d={**obj(e=yes, f=yes), "required": True})
    data, left = fixed([tool(parameters=written)], ALONE)
    inner = obj(["e", "f"], e=STRING, f=STRING)
    assert data[0]["parameters"] == obj(["a", "b", "d"], a=STRING, b=STRING, c=STRING, d=inner)
    assert left == []


def test_a_required_flag_on_no_property_has_no_fix():
    [finding] = own("invalid-schema", tool(parameters={**obj(), "required": True}))
    assert finding.diagnostic.fix is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (TUPLE, {"type": "array", "prefixItems": [STRING]}),
        (POSITIVE, {"type": "number", "exclusiveMinimum": 0}),
        ({**POSITIVE, "exclusiveMinimum": False}, {"type": "number", "minimum": 0}),
        ({**STRING, "description": None}, STRING),
        ({**STRING, "maxLength": "9"}, {**STRING, "maxLength": 9}),
        (obj(a={"type": "STRING"}, b={"type": ["Null"]}), obj(a=STRING, b={"type": ["null"]})),
    ],
)
def test_an_old_spelling_is_an_error_only_as_is_and_its_fix_keeps_the_meaning(old, new):
    source = tool(parameters=obj(v=old))
    assert own("invalid-schema", source) == []
    assert verdicts(sent("anthropic", source)) == [("error", "invalid-schema")]
    assert fixed([source], as_is("anthropic")) == ([tool(parameters=obj(v=new))], [])


@pytest.mark.parametrize("old", [TUPLE, POSITIVE, {**STRING, "$id": "#text"}])
def test_mcp_honours_a_declared_draft_and_anthropic_does_not(old):
    declared = tool(parameters={**obj(v=old), **DRAFT_7})
    assert sent("mcp", declared) == []
    [finding] = sent("anthropic", declared)
    assert (finding.severity, finding.diagnostic.fix) == ("error", None)


def test_an_output_schema_is_judged_where_it_is_sent():
    source = tool(returns={**obj(), "required": None, "$id": "https://example.com/out#"})
    assert sent("anthropic", source) == []
    assert [finding.pointer for finding in sent("mcp", source)] == ["/tools/0/returns/required"]
