import pytest

from tests.support import findings_of, obj, tool
from toolschema.errors import UsageError

PREFIXED = {"properties": {"name": {"pattern": "^wells_", "description": "Start with wells_."}}}
DESCRIBED = {"required": ["description"], "description": "Describe each parameter."}
EACH_PARAMETER = {
    "properties": {
        "parameters": {"properties": {"properties": {"additionalProperties": DESCRIBED}}}
    }
}


def found(source, schema):
    return findings_of("house-rules", source, {"schema": schema})


def test_without_a_schema_it_does_nothing():
    assert findings_of("house-rules", tool()) == []


def test_finding_stands_at_the_field_and_gives_the_teams_reason():
    [finding] = found([tool("wells_list"), tool("probe")], PREFIXED)
    assert (finding.pointer, finding.help) == ("/1/name", "Start with wells_")
    assert finding.message.startswith("`probe` breaks a house rule: ")


def test_missing_field_is_reported_at_the_tool():
    [finding] = found(tool(), {"required": ["returns"]})
    assert finding.pointer == "/name"
    assert "returns" in finding.message


@pytest.mark.parametrize("field", ["parameters", "inputSchema", "input_schema"])
def test_one_schema_serves_every_format(field):
    parameters = obj(depth={"type": "number"}, well={"description": "Its name."})
    [finding] = found({"name": "probe", field: parameters}, EACH_PARAMETER)
    assert finding.pointer == f"/{field}/properties/depth"
    assert finding.help == "Describe each parameter"


def test_reason_comes_from_the_part_that_is_broken():
    schema = {
        "allOf": [
            {"required": ["annotations"], "description": "Give hints."},
            {"required": ["name"], "description": "Give a name."},
        ]
    }
    assert [finding.help for finding in found(tool(), schema)] == ["Give hints"]


@pytest.mark.parametrize(
    "schema", [{"required": "name"}, {"$ref": "#/$defs/gone"}, {"requierd": ["name"]}]
)
def test_mistake_in_the_schema_is_an_error_and_not_a_pass(schema):
    with pytest.raises(UsageError, match="the `schema` of `house-rules`"):
        found(tool(), schema)


def test_a_tool_that_is_keyed_by_its_name_is_checked():
    [finding] = found(
        {"tools": {"probe": {"description": "Probe.", "parameters": obj()}}}, PREFIXED
    )
    assert finding.message.startswith("`probe` breaks a house rule: ")
