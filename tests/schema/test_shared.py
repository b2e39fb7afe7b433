"""Definitions that a file's tools share are worked on once, and mean the same as copies would."""

import copy

import pytest

import toolschema
from tests.support import obj, spec_of, tool
from toolschema.lint.engine import lint_set
from toolschema.lint.settings import Settings


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


TEXT = {"type": "string", "description": "Free text for the next shift."}
DEFINITIONS = {
    "Tree": obj(["label"], label=TEXT, children={"type": "array", "items": ref("Tree")}),
    "Site": obj(
        name=TEXT, tree=ref("Tree"), tags={"type": "array", "uniqueItems": True, "items": TEXT}
    ),
    "Either": {"anyOf": [obj(a=TEXT), obj(a={"type": ["string", "null"]}, b=TEXT)]},
    "Map": {"type": "object", "additionalProperties": TEXT},
    "Not": {"not": ref("Site"), "type": "object"},
    "Based": {"allOf": [ref("Site"), obj(extra=TEXT)]},
    "Loop": obj(["next"], next=ref("Loop")),
    "Broken": obj(lost=ref("Nowhere")),
}


@pytest.mark.parametrize("reshape", [False, True])
@pytest.mark.parametrize(
    "target", ["openai-strict", "anthropic-strict", "gemini", "gemini-json-schema", "ollama"]
)
def test_sharing_changes_no_conversion(target, reshape):
    tools = [
        tool(f"use_{name}_{n}", parameters=obj(["v"], v=ref(name)))
        for name in DEFINITIONS
        for n in range(2)
    ]
    copies = copy.deepcopy(tools)
    for each in copies:
        each["parameters"]["$defs"] = {
            name: schema
            for name, schema in DEFINITIONS.items()
            if name != "Broken" or "Broken" in each["name"]
        }
    shared, own = (
        toolschema.load(source).convert(target, reshape=reshape, skip_invalid=True)
        for source in ({"$defs": DEFINITIONS, "tools": tools}, copies)
    )
    assert shared.tools == own.tools
    assert shared.outcomes == own.outcomes


def test_tools_get_the_same_nodes_and_only_the_first_owns_them():
    tools = [tool(name, parameters=obj(site=ref("Site"))) for name in "ab"]
    first, second = (t.parameters for t in spec_of({"$defs": DEFINITIONS, "tools": tools}).tools)
    assert first.definitions["#/$defs/Tree"] is second.definitions["#/$defs/Tree"]
    assert len(first.nodes) == len(second.nodes) == len(first.own_nodes) > len(second.own_nodes)
    assert [p.name for p in second.own_parameters] == ["site"]
    assert [p.name for p in second.parameters] == [p.name for p in first.parameters]
    assert second.recursive == {"#/$defs/Tree"}


def test_a_broken_definition_spoils_only_the_tools_that_reach_it():
    tools = [tool(name, parameters=obj(v=ref(name))) for name in ("Broken", "Site", "Broken")]
    spec = spec_of({"$defs": DEFINITIONS, "tools": tools})
    assert [t.is_valid for t in spec.tools] == [False, True, False]


def test_a_shared_definition_may_refer_to_what_each_tool_defines():
    tools = [
        tool(kind, parameters=obj(v=ref("Box")) | {"$defs": {"Item": {"type": kind}}})
        for kind in ("string", "integer")
    ]
    conversion = toolschema.load({"$defs": {"Box": obj(item=ref("Item"))}, "tools": tools}).convert(
        "openai"
    )
    assert conversion.decode("integer", {"v": {"item": 1}}).arguments == {"v": {"item": 1}}
    with pytest.raises(toolschema.InvalidCall):
        conversion.decode("string", {"v": {"item": 1}})


@pytest.mark.parametrize(("ignoring", "expected"), [("", ["a"]), ("a", ["b"]), ("ab", [])])
def test_a_tools_ignore_covers_a_shared_definition_for_that_tool_alone(ignoring, expected):
    ignore = {"x-toolschema-ignore": ["invalid-value"]}
    tools = [
        tool(name, parameters=obj(v=ref("Size"))) | (ignore if name in ignoring else {})
        for name in "ab"
    ]
    spec = spec_of({"$defs": {"Size": {"type": "integer", "default": "big"}}, "tools": tools})
    findings = lint_set([spec], Settings(select=("invalid-value", "unused-ignore")))
    assert [finding.tool for finding in findings] == expected


def test_densely_recursive_definitions_fall_back_for_a_target_without_references():
    records = {
        f"R{n}": obj(**{f"link{k}": ref(f"R{(3 * n + k + 1) % 200}") for k in range(3)})
        for n in range(200)
    }
    source = {"$defs": records, "tools": [tool(parameters=obj(record=ref("R0")))]}
    [cause] = toolschema.load(source).convert("gemini").findings
    assert (cause.effect, cause.message.partition(",")[0]) == ("fallback", "`record` is recursive")


def listing(kind):
    return {
        "$id": kind,
        "$ref": "list",
        "$defs": {"item": {"$dynamicAnchor": "item", "type": kind}},
    }


GENERIC = {
    "$id": "list",
    "type": "array",
    "items": {"$dynamicRef": "#item"},
    "$defs": {"item": {"$dynamicAnchor": "item"}},
}


def test_a_dynamic_reference_with_several_targets_is_refused():
    definitions = {"n": listing("number"), "s": listing("string"), "list": GENERIC}
    parameters = obj(n=ref("n"), s=ref("s")) | {
        "$id": "https://example.com/t",
        "$defs": definitions,
    }
    with pytest.raises(toolschema.ConversionError, match=r"`\$dynamicRef` points at different"):
        toolschema.load([tool(parameters=parameters)]).convert("anthropic")


def test_a_dynamic_reference_takes_the_anchor_of_the_root():
    definitions = {"list": GENERIC, "item": {"$dynamicAnchor": "item", "type": "string"}}
    parameters = obj(v={"$ref": "list"}) | {"$id": "https://example.com/t", "$defs": definitions}
    conversion = toolschema.load([tool(parameters=parameters)]).convert("anthropic")
    assert conversion.decode("probe", {"v": ["a"]}).arguments == {"v": ["a"]}
    with pytest.raises(toolschema.InvalidCall):
        conversion.decode("probe", {"v": [1]})
