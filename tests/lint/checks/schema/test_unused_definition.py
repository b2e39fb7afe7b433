from tests.lint.as_is import STRING, own
from tests.support import obj, tool


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def found(source):
    return [(f.pointer, f.message.split(":")[0]) for f in own("unused-definition", source)]


def test_definitions_that_only_unused_ones_reach_are_one_finding():
    definitions = {"Used": STRING, "Loop": obj(a=ref("Loop"), b=ref("Leaf")), "Leaf": STRING}
    assert found(tool(parameters={**obj(v=ref("Used")), "$defs": definitions})) == [
        ("/parameters/$defs/Loop", "nothing in this tool refers to `Loop` and `Leaf`")
    ]


def test_a_reference_into_a_definition_or_to_its_anchor_uses_it():
    definitions = {"Pair": obj(a=STRING), "Text": {**STRING, "$anchor": "text"}}
    root = {**obj(v=ref("Pair/properties/a"), w={"$ref": "#text"}), "$defs": definitions}
    assert found(tool(parameters=root)) == []


def test_a_shared_definition_needs_only_one_tool():
    tools = [tool("a", parameters=obj(v=ref("In"))), tool("b", returns=ref("Out"))]
    shared = {"In": STRING, "Out": STRING, "Spare": STRING}
    assert found({"$defs": shared, "tools": tools}) == [
        ("/$defs/Spare", "no tool refers to `Spare`")
    ]


def test_a_mistyped_reference_is_not_reported_a_second_time():
    root = {**obj(v=ref("Txet")), "$defs": {"Text": STRING}}
    assert found({"$defs": {"Shared": STRING}, "tools": [tool(parameters=root)]}) == []
