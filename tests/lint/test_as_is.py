"""One cause gives one finding, and a malformed schema never breaks a vendor rule."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.lint.as_is import HARD_RULES, NULL, STRING, closed, sent, verdicts
from tests.support import obj, spec_of, tool
from toolschema.lint.engine import lint_set
from toolschema.lint.settings import Settings
from toolschema.schema.keywords import SHAPES
from toolschema.schema.upgrade import OLD_KEYWORDS
from toolschema.targets.catalogue import target_names

REF = {"$ref": "#/$defs/Text"}
MAP = {"type": "object", "additionalProperties": {}, "propertyNames": STRING}
EITHER = [{"required": ["a"]}, {"required": ["b"]}]


@pytest.mark.parametrize(
    ("target", "parameters", "rule"),
    [
        ("gemini", {**obj(v=REF), "$defs": {"Text": STRING}}, "unsupported-keyword"),
        ("gemini", obj(v=REF), "dangling-ref"),
        ("gemini", obj(v=MAP), "unsupported-keyword"),
        ("gemini", obj(v={"type": "arry", "items": STRING}), "invalid-schema"),
        ("gemini", obj(v={"type": "str", "enum": ["a"]}), "invalid-schema"),
        ("gemini", obj(v={"tpye": "string"}), "unknown-keyword"),
        ("gemini", obj(v={**STRING, "required": True}), "invalid-schema"),
        ("gemini", obj(v={"properties": {"a": STRING}}), "unsupported-keyword"),
        ("gemini", obj(v={"type": "array", "prefixItems": [{}]}), "unsupported-keyword"),
        ("vertex", {"anyOf": [obj(a=STRING), obj(b=STRING)], "title": "A"}, "root-shape"),
        ("vertex", obj(v="string"), "invalid-schema"),
        ("openai-strict", closed(v=MAP), "free-form-object"),
        ("openai-strict", closed(v={"type": "dict"}), "invalid-schema"),
        ("openai-strict", {**closed(a=STRING, b=STRING), "oneOf": EITHER}, "root-shape"),
        ("openai-strict", closed(v={**STRING, "if": {}, "then": {}}), "unsupported-keyword"),
        ("openai-strict", {**closed(v=STRING), "required": "v"}, "invalid-schema"),
        ("openai-strict", {**closed(v=STRING), "additionalProperties": "no"}, "invalid-schema"),
        ("openai-strict", {"type": "array"}, "malformed-tool"),
        ("openai-strict", {"city": STRING}, "malformed-tool"),
    ],
)
def test_one_cause_gives_one_finding(target, parameters, rule):
    assert verdicts(sent(target, tool(parameters=parameters))) == [("error", rule)]


def test_a_whole_branch_of_a_refused_union_is_still_judged():
    findings = sent("openai-strict", tool(parameters=closed(v={"oneOf": [{"type": "array"}]})))
    assert {f.rule for f in findings} == {"unsupported-keyword", "array-without-items"}


def test_nullable_is_judged_as_written_and_not_as_the_union_it_means():
    nullable = {"type": "STRING", "nullable": True, "enum": ["a"]}
    assert sent("vertex", tool(parameters=obj(v=nullable))) == []
    [finding] = sent("vertex", tool(parameters=obj(v={"anyOf": [STRING], "nullable": True})))
    assert "`anyOf` beside `nullable`" in finding.message


def test_vendors_that_agree_share_a_finding():
    spec = spec_of({"tools": [tool(parameters=obj(v={"type": "array"}))]})
    chosen = Settings(("openai", "anthropic", "gemini"), as_is=True, select=HARD_RULES)
    [finding] = lint_set([spec], chosen)
    assert finding.targets == ["openai", "gemini"]
    assert finding.message.endswith("so OpenAI and Gemini will refuse the whole request")


def test_mcp_clients_drop_the_list_rather_than_refuse_a_request():
    findings = sent("mcp", tool("has space", parameters={"properties": {"v": STRING}}))
    assert sorted(finding.message.partition(", so ")[2] for finding in findings) == [
        "MCP clients may drop the server's whole list of tools",
        "MCP clients will drop the server's whole list of tools",
    ]


_LEAVES = st.sampled_from(
    [None, True, False, 2, "2", "object", "array", "STRING", "#", "#/a", "enum", [], ["a"], NULL]
)
_KEYS = st.sampled_from(sorted({*SHAPES, *OLD_KEYWORDS, "a", "min"}))
ANYTHING = st.recursive(
    _LEAVES, lambda below: st.lists(below, max_size=2) | st.dictionaries(_KEYS, below, max_size=4)
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.dictionaries(_KEYS, ANYTHING, max_size=4))
def test_any_schema_gets_findings_that_point_into_its_tool(value):
    spec = spec_of({"tools": [tool(parameters=obj(v=value)), tool("root", parameters=value)]})
    findings = lint_set([spec], Settings(tuple(target_names()), as_is=True, select=HARD_RULES))
    assert findings  # strict mode refuses the open root, at the least
    assert all(finding.pointer.startswith("/tools/") for finding in findings)
