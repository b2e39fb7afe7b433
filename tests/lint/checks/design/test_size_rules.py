"""too-many-tools, too-many-parameters and token-budget."""

import re

import pytest

from tests.support import findings_of, obj, tool
from toolschema.tokens import estimate_tokens
from toolschema.values import compact


def tools(count, **fields):
    return [tool(f"probe_{number}", **fields) for number in range(count)]


def strings(count):
    return {f"field_{number}": {"type": "string"} for number in range(count)}


def severities(*arguments):
    return [finding.severity for finding in findings_of(*arguments)]


@pytest.mark.parametrize(("count", "expected"), [(20, []), (21, ["note"]), (51, ["warning"])])
def test_a_large_set_gets_one_finding(count, expected):
    assert severities("too-many-tools", tools(count)) == expected


def test_the_most_tools_can_be_set():
    [finding] = findings_of("too-many-tools", tools(6), {"max": 5})
    assert (finding.severity, finding.tool) == ("warning", "probe_0")
    assert "has 6 tools" in finding.message


@pytest.mark.parametrize("rule", ["too-many-tools", "token-budget"])
def test_deferred_tools_do_not_count(rule):
    assert findings_of(rule, tools(3), {"max": 2})
    assert not findings_of(rule, tools(3, defer_loading=True), {"max": 2})


@pytest.mark.parametrize(("count", "expected"), [(20, []), (21, ["warning"])])
def test_many_parameters_get_a_warning(count, expected):
    assert severities("too-many-parameters", tool(parameters=obj(**strings(count)))) == expected


def test_nested_parameters_and_those_repeated_in_a_union_do_not_add_up():
    assert not findings_of("too-many-parameters", tool(parameters=obj(well=obj(**strings(30)))))
    union = {"type": "object", "anyOf": [obj(**strings(10)), obj(**strings(11))]}
    assert not findings_of("too-many-parameters", tool(parameters=union))


@pytest.mark.parametrize("count", [1, 30, 450])
def test_the_budget_is_judged_to_the_token(count):
    members = tools(count, parameters=obj(**strings(3)))
    tokens = estimate_tokens(compact(members))
    assert not findings_of("token-budget", members, {"max": tokens})
    assert findings_of("token-budget", members, {"max": tokens - 1})


def test_a_sampled_figure_is_near_the_full_estimate():
    members = tools(900)
    [finding] = findings_of("token-budget", members)
    figure = int(re.search(r"about ([\d,]+)", finding.message)[1].replace(",", ""))
    assert figure == pytest.approx(estimate_tokens(compact(members)), rel=0.1)


def test_a_shared_definition_costs_each_tool_that_reaches_it():
    shared = {"Well": {"type": "string", "description": "deep water " * 100}}
    reaching = tools(5, parameters=obj(well={"$ref": "#/$defs/Well"}))
    assert findings_of("token-budget", {"$defs": shared, "tools": reaching}, {"max": 800})
    assert not findings_of("token-budget", {"$defs": shared, "tools": tools(5)}, {"max": 800})
