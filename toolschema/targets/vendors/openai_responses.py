"""The OpenAI Responses API."""

from toolschema.targets.vendors.openai_chat import request_with
from toolschema.targets.vendors.shapes import (
    ConvertedTool,
    RawCall,
    Result,
    entries,
    member,
    not_a_response,
)
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json


def tools(sent: list[ConvertedTool]) -> Json:
    # Without `strict`, the server makes what it can strict, and optional fields become required.
    return [
        {
            "type": "function",
            **tool.head(),
            "parameters": tool.parameters,
            "strict": tool.form.strict,
            **tool.fields,
        }
        for tool in sent
    ]


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    return request_with(tools, choice, {"type": "function", "name": choice.name})


def calls(response: Json) -> list[RawCall]:
    output = member(response, "output")
    if not isinstance(output, list):
        raise not_a_response("the Responses API", "output[]")
    return [
        RawCall.of(item, "arguments", member(item, "call_id"), item.get("status") == "incomplete")
        for item in entries(output)
        if member(item, "type") == "function_call"
    ]


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [
        {"type": "function_call_output", "call_id": result.id, "output": result.marked_text}
        for result in results
    ]
