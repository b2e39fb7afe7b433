from tests.support import obj, spec_of, tool
from toolschema.targets.catalogue import load_target
from toolschema.targets.limits import count_diagnostics, excesses, schema_excesses, strict_cost

STRING = {"type": "string"}


def over(root, definitions=None, target="openai-strict"):
    found = schema_excesses(root, definitions or {}, load_target(target))
    return {excess.limit: excess.amount for excess in found}


def nested(levels):
    """Objects in arrays in objects."""
    return obj(v={"type": "array", "items": nested(levels - 1)}) if levels else STRING


def test_only_the_most_severe_limit_is_reported():
    [excess] = excesses({"name-length": 1200, "tools": 128}, load_target("openai"))
    assert excess.status == "refused"
    assert str(excess) == "1,200 characters in a tool's name, over the limit of 128"


def test_openai_counts_levels_of_objects_and_vertex_arrays_too():
    assert over(nested(10)) == over(nested(16), target="vertex") == {}
    assert over(nested(11)) == {"object-depth": 11}
    assert over(nested(17), target="vertex") == {"depth": 34}
    assert over(nested(40), target="anthropic") == {}


def test_a_definition_is_counted_once_and_its_depth_alone():
    wide = obj(**{f"p{number}": STRING for number in range(3000)})
    root = obj(a={"$ref": "#/$defs/A"}, b={"$ref": "#/$defs/A"})
    assert over(root, {"#/$defs/A": wide, "#/$defs/B": nested(10), "#": root}) == {}
    assert over(wide, {"#/$defs/A": wide}) == {"properties": 6000}


def test_characters_are_limited_in_a_long_enum_and_in_all():
    values = [f"{number:060}" for number in range(251)]
    assert over(obj(v={"enum": values[:250]})) == {}
    assert over(obj(v={"enum": values})) == {"long-enum-characters": 15060}
    assert over(obj(v={"const": "a" * 120_000})) == {"name-characters": 120_001}


def test_strict_cost_counts_nested_properties_but_not_definitions():
    inner = obj(["a"], a={"type": ["string", "null"]}, b={"anyOf": [STRING]})
    root = {**obj(["inner"], inner=inner, c={"$ref": "#/$defs/A"}), "$defs": {"A": inner}}
    assert strict_cost(root) == {"strict-tools": 1, "optional-parameters": 2, "union-parameters": 2}


def test_a_count_is_reported_at_the_first_tool_over_it():
    tools = spec_of([tool(f"tool_{number}") for number in range(140)]).tools
    [(first_over, diagnostic)] = count_diagnostics(tools, load_target("openai-responses"))
    assert (first_over.name, diagnostic.severity) == ("tool_138", "warning")
    assert list(count_diagnostics(tools, load_target("anthropic"))) == []
