import pytest

from tests.lint.as_is import STRING, fixed, own
from tests.support import obj, tool
from toolschema.lint.settings import Settings
from toolschema.lint.typos import TOOL_FIELDS
from toolschema.targets.catalogue import load_target, target_names


def helps(source):
    return [finding.help for finding in own("unknown-keyword", source)]


@pytest.mark.parametrize(
    ("value", "meant"),
    [
        ({"tpye": "string"}, "type"),
        ({"Description": "Text."}, "description"),
        ({"desc": "Text."}, "description"),
        ({"maxlength": 3}, "maxLength"),
        ({"enums": ["a"]}, "enum"),
        ({"choices": ["a"]}, "enum"),
        ({"additionalProperty": False}, "additionalProperties"),
        ({"type": "integer", "min": 1}, "minimum"),
        ({"type": "array", "max": 1}, "maxItems"),
        ({"x-toolschema-ingore": []}, "x-toolschema-ignore"),
    ],
)
def test_a_typo_gets_a_suggestion(value, meant):
    assert helps(tool(parameters=obj(v=value))) == [f"did you mean `{meant}`?"]
    assert helps(tool(returns=value)) == [f"did you mean `{meant}`?"]


@pytest.mark.parametrize(
    "value",
    [
        {"x-description": "Text.", "_format": "a", "unit": "m", "enumNames": [], "min": 1},
        {"nullable": True, "example": 1, "discriminator": {}, "xml": {}, "externalDocs": {}},
        {"options": {"hidden": True}},
        {"description": "Text.", "descriptions": "More."},
        {**obj(descripton=STRING), "default": {"tpye": 1}, "x-ui": STRING},
    ],
)
def test_extensions_property_names_and_data_are_left_alone(value):
    assert helps(tool(parameters=obj(v=value))) == []


def test_fields_of_tools_annotations_and_files():
    entry = {"name": "a", "descripton": "Text.", "annotations": {"read_only_hint": True}}
    entry["parameters"] = obj()
    assert sorted(helps({"strcit": True, "tools": [entry]})) == [
        f"did you mean `{meant}`?" for meant in ("description", "readOnlyHint", "strict")
    ]


def test_a_request_body_and_vendor_fields_are_left_alone():
    entry = tool(output_schema={}, category="wells", desc="Short.", annotations={"level": 1})
    assert helps({"model": "m", "stream": True, "tool_choice": "auto", "tools": [entry]}) == []


def test_every_field_of_a_profile_is_known():
    profiles = map(load_target, target_names())
    assert {field for profile in profiles for field in profile.fields} - {"*"} <= TOOL_FIELDS


def test_a_property_beside_properties():
    root = {**obj(a=STRING), "b": STRING}
    assert helps(tool(parameters=root)) == ["move it under `properties`"]


def test_a_keyword_that_the_declared_draft_ignores():
    root = {**obj(), "$schema": "http://json-schema.org/draft-07/schema#", "dependentRequired": {}}
    [finding] = own("unknown-keyword", tool(parameters=root))
    assert "`dependentRequired` has no effect" in finding.message


def test_only_a_rename_that_changes_no_call_is_safe():
    source = [tool(parameters=obj(v={"descripton": "Text.", "maxLenght": 3}))]
    data, _ = fixed(source, Settings(targets=(), select=("unknown-keyword",)))
    assert data == [tool(parameters=obj(v={"description": "Text.", "maxLenght": 3}))]


def test_parameters_outside_properties_are_not_taken_for_keywords():
    assert helps([tool(parameters={"note": STRING})]) == []
    assert helps([tool(parameters={"propertes": {"a": STRING}})]) == ["did you mean `properties`?"]
