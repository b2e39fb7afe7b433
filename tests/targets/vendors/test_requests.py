"""Each vendor's tool list, and its form of a tool choice."""

import pytest

import toolschema
from tests.support import obj, tool

SCHEMA = obj(["well"], well={"type": "string"})
HEAD = {"name": "probe", "description": "Measure the depth of one well."}
CHAT = [{"type": "function", "function": {**HEAD, "parameters": SCHEMA}}]
CLOSED = {**SCHEMA, "additionalProperties": False}
OPENAPI = {"type": "OBJECT", "properties": {"well": {"type": "STRING"}}, "required": ["well"]}
BY_CODE = {"allowed_callers": ["code_execution_20250825"]}


def converted(target, **fields):
    return toolschema.load(tool(parameters=SCHEMA, **fields)).convert(target)


def gemini(**config):
    return {"toolConfig": {"functionCallingConfig": config}}


@pytest.mark.parametrize(
    ("target", "tools"),
    [
        ("openai", CHAT),
        ("ollama", CHAT),
        (
            "openai-strict",
            [{"type": "function", "function": {**HEAD, "parameters": CLOSED, "strict": True}}],
        ),
        ("openai-responses", [{"type": "function", **HEAD, "parameters": SCHEMA, "strict": False}]),
        ("anthropic", [{**HEAD, "input_schema": SCHEMA}]),
        ("anthropic-strict", [{**HEAD, "input_schema": CLOSED, "strict": True}]),
        ("bedrock", [{"toolSpec": {**HEAD, "inputSchema": {"json": SCHEMA}}}]),
        ("gemini", [{"functionDeclarations": [{**HEAD, "parameters": OPENAPI}]}]),
        (
            "gemini-json-schema",
            [{"functionDeclarations": [{**HEAD, "parametersJsonSchema": SCHEMA}]}],
        ),
        ("mcp", {"tools": [{**HEAD, "inputSchema": SCHEMA}]}),
    ],
)
def test_tools(target, tools):
    assert converted(target).tools == tools


@pytest.mark.parametrize(
    ("target", "choice", "parallel", "fields"),
    [
        ("openai", None, True, {}),
        ("openai", "required", False, {"tool_choice": "required", "parallel_tool_calls": False}),
        (
            "openai",
            "probe",
            True,
            {"tool_choice": {"type": "function", "function": {"name": "probe"}}},
        ),
        ("openai-responses", "none", True, {"tool_choice": "none"}),
        ("openai-responses", "probe", True, {"tool_choice": {"type": "function", "name": "probe"}}),
        ("anthropic", None, True, {}),
        (
            "anthropic",
            None,
            False,
            {"tool_choice": {"type": "auto", "disable_parallel_tool_use": True}},
        ),
        ("anthropic", "required", True, {"tool_choice": {"type": "any"}}),
        ("anthropic", "none", False, {"tool_choice": {"type": "none"}}),
        ("anthropic", "probe", True, {"tool_choice": {"type": "tool", "name": "probe"}}),
        ("gemini", None, True, {}),
        ("gemini", "auto", True, gemini(mode="AUTO")),
        ("gemini", "none", True, gemini(mode="NONE")),
        ("gemini", "required", True, gemini(mode="ANY")),
        ("gemini", "probe", True, gemini(mode="ANY", allowedFunctionNames=["probe"])),
        ("ollama", "auto", True, {}),
    ],
)
def test_tool_choice(target, choice, parallel, fields):
    conversion = converted(target)
    assert conversion.request(choice, parallel=parallel) == {"tools": conversion.tools, **fields}


@pytest.mark.parametrize(
    ("choice", "fields"),
    [
        (None, {}),
        ("auto", {"toolChoice": {"auto": {}}}),
        ("required", {"toolChoice": {"any": {}}}),
        ("probe", {"toolChoice": {"tool": {"name": "probe"}}}),
    ],
)
def test_bedrock_nests_the_choice_beside_the_tools(choice, fields):
    conversion = converted("bedrock")
    assert conversion.request(choice) == {"toolConfig": {"tools": conversion.tools, **fields}}


@pytest.mark.parametrize(
    ("target", "fields", "choice", "parallel", "cause"),
    [
        ("gemini", {}, None, False, "Gemini has no way to turn parallel calls off"),
        ("bedrock", {}, None, False, "Bedrock has no way to turn parallel calls off"),
        ("ollama", {}, None, False, "Ollama has no way to turn parallel calls off"),
        ("bedrock", {}, "none", True, "no tool choice `none`"),
        ("ollama", {}, "required", True, "no tool choice other than `auto`"),
        ("mcp", {}, None, True, "no request that carries tools"),
        ("anthropic", BY_CODE, "probe", True, "cannot force `probe`"),
        ("anthropic", BY_CODE, None, False, "code may call `probe`"),
    ],
)
def test_a_form_that_the_vendor_lacks(target, fields, choice, parallel, cause):
    with pytest.raises(toolschema.UsageError, match=cause):
        converted(target, **fields).request(choice, parallel=parallel)
