"""Whole tools and sets: refusals, budgets, and input at the limits."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import toolschema
from tests.convert.lowered import converted, holding
from tests.convert.wire import refusals, sent_schema, sent_tools
from tests.schema.flow import data
from tests.support import obj, tool
from toolschema.schema import patterns
from toolschema.schema.node import walk
from toolschema.targets.catalogue import target_names

CASES = Path(__file__).parents[2] / "fixtures/cases"
TEXT = {"type": "string"}


def errors(source, target="anthropic"):
    with pytest.raises(toolschema.ConversionError) as raised:
        toolschema.load(data(source)).convert(target)
    return [finding.rule for finding in raised.value.findings if finding.severity == "error"]


@pytest.mark.parametrize(
    ("source", "rule"),
    [
        ("{tools: [{name: a}, {name: a}]}", "duplicate-name"),
        ("{tools: [{description: Nameless.}]}", "malformed-tool"),
        ("{tools: [{name: a, parameters: {properties: {a b: {}}}}]}", "invalid-property-name"),
        (
            "{$defs: {A: {type: object, minProperties: x}},"
            " tools: [{name: a, parameters: {@A}, returns: {@A}}]}",
            "invalid-schema",
        ),
    ],
)
def test_refusals(source, rule):
    assert errors(source) == [rule]


def test_a_tool_that_cannot_be_called_is_refused():
    assert errors([tool(parameters=obj(["a"], a=False))], "gemini") == ["unsatisfiable"]


def test_a_slow_pattern_is_refused(monkeypatch):
    monkeypatch.setattr(patterns, "_MATCH_SECONDS", 0.01)
    member = {"pattern": "^(a|aa)+$", "enum": ["a" * 200 + "!"]}
    assert errors([tool(parameters=obj(a=member))], "gemini") == ["invalid-schema"]


def test_a_forbidden_tool_name_needs_reshape():
    tools = [tool("a b"), tool("a_b")]
    assert len(errors(tools)) == 1
    sent = sent_tools(toolschema.load(tools).convert("anthropic", reshape=True).tools)
    assert [entry["name"] for entry in sent] == ["a_b_2", "a_b"]


def test_tools_stay_strict_while_the_budgets_last():
    tools = [
        tool(f"t{index}", parameters=obj(**{f"p{n}": TEXT for n in range(optional)}))
        for index, optional in enumerate([20, 5, 4])
    ]
    tools.append(tool("code", allowed_callers=["code_execution_20250825"]))
    outcomes = toolschema.load(tools).convert("anthropic-strict").outcomes
    assert outcomes == ["exact", "fallback", "exact", "fallback"]


def test_too_many_tools_is_a_warning():
    findings = toolschema.load([tool(f"t{n}") for n in range(129)]).convert("openai").findings
    assert [(f.rule, f.severity, f.tool) for f in findings] == [
        ("request-limit", "warning", "t128")
    ]


def test_only_the_first_obstacle_of_a_kind_is_a_warning():
    findings = converted(obj(a={}, b={}, c={}), "gemini").findings
    assert [(f.severity, f.pointer[-1]) for f in findings] == [
        ("warning", "a"),
        ("note", "b"),
        ("note", "c"),
    ]


@pytest.mark.parametrize("reshape", [False, True])
@pytest.mark.parametrize("target", target_names())
@pytest.mark.parametrize("name", ["hard-schemas.json", "ref-fan-out.json"])
def test_the_hard_cases_convert(name, target, reshape):
    toolset = toolschema.load(CASES / name)
    conversion = toolset.convert(target, reshape=reshape, skip_invalid=not reshape)
    causes = {finding.rule for finding in conversion.findings if finding.severity == "error"}
    assert causes <= {"invalid-property-name", "invalid-name"}
    assert refusals(conversion, target) == []


def nested(levels, wrap):
    schema = TEXT
    for _ in range(levels):
        schema = wrap(schema)
    return holding(schema)


@pytest.mark.parametrize("target", ["openai-strict", "gemini", "mcp", "ollama"])
@pytest.mark.parametrize(
    ("levels", "wrap"),
    [
        (93, lambda s: {"type": ["array", "null", "string"], "items": s}),
        (93, lambda s: {"type": ["object", "null", "string"], "additionalProperties": s}),
        # Each required name is one more copy of `additionalProperties`.
        (40, lambda s: {**obj(["b", "c"], a=TEXT), "additionalProperties": s}),
    ],
)
def test_deep_schemas_stay_within_bounds(levels, wrap, target):
    sent = sent_schema(converted(nested(levels, wrap), target, reshape=True).tools)
    assert len(list(walk([sent]))) < 50_000


def test_what_the_stack_cannot_hold_is_refused():
    deep = nested(93, lambda s: {"nullable": True, "propertyOrdering": [], "items": s})
    limit = sys.getrecursionlimit()
    toolset = toolschema.load([tool(parameters=deep)])
    sys.setrecursionlimit(400)
    try:
        with pytest.raises(toolschema.ConversionError, match="nested too deeply"):
            toolset.convert("openai")
    finally:
        sys.setrecursionlimit(limit)


def run(script, *arguments, **environment):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.check_output(command, env=os.environ | environment, text=True)


# The hook stops each attempt before it is made.
WATCHED = """
import sys, toolschema

def watch(event, arguments):
    is_read = event == "open" and "other.json" in str(arguments)
    if is_read or event.startswith(("socket.", "urllib.")):
        print("attempted", event)
        raise RuntimeError(event)

sys.addaudithook(watch)
for ref in sys.argv[1:]:
    for schema in ({"$ref": ref}, {"$dynamicRef": ref}, {"$id": ref, "$ref": "x/other.json"}):
        toolset = toolschema.load([{"name": "a", "parameters": {"properties": {"v": schema}}}])
        print(*[f.rule for f in toolset.lint() if f.severity == "error"])
    schema = {"$schema": ref, "$id": ref, "properties": {"v": {"not": {"$ref": "#"}}}}
    try:
        toolschema.load([{"name": "a", "parameters": schema}]).convert("mcp").decode("a", {"v": 1})
    except toolschema.InvalidCall:
        print("checked")
"""


def test_no_reference_reads_a_file_or_the_network(tmp_path):
    other = tmp_path / "other.json"
    other.write_text(json.dumps(TEXT))
    refs = [other, other.as_uri(), "https://schemas.invalid/other.json"]
    assert run(WATCHED, *refs).split() == (["dangling-ref"] * 3 + ["checked"]) * 3


EVERY_TARGET = """
import sys, toolschema
from toolschema.targets.catalogue import target_names

for target in target_names():
    conversion = toolschema.load(sys.argv[1]).convert(target, reshape=True)
    print(ascii((conversion.tools, conversion.findings)))
"""


def test_output_does_not_depend_on_the_hash_seed():
    first, second = (run(EVERY_TARGET, CASES / "hard-schemas.json", PYTHONHASHSEED=s) for s in "12")
    assert first == second
