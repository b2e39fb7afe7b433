"""OpenAI Chat Completions, and the many APIs that copy it."""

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
    return [
        {
            "type": "function",
            "function": {
                **tool.head(),
                "parameters": tool.parameters,
                **tool.strictness(),
                **tool.fields,
            },
        }
        for tool in sent
    ]


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    return request_with(tools, choice, {"type": "function", "function": {"name": choice.name}})


def request_with(tools: Json, choice: ToolChoice, named: Json) -> dict[str, Json]:
    """OpenAI's two APIs differ only in how they name the one tool to call."""
    fragment = {"tools": tools}
    if choice.mode:
        fragment["tool_choice"] = named if choice.name else choice.mode
    if not choice.parallel:
        fragment["parallel_tool_calls"] = False
    return fragment


def calls(response: Json) -> list[RawCall]:
    choices = member(response, "choices")
    if choices == []:
        return []
    choice = next(iter(entries(choices)), None)
    message = member(choice, "message") or response
    if not is_message(message):
        raise not_a_response("Chat Completions", "choices[].message")
    listed = entries(member(message, "tool_calls"))
    ran_out = member(choice, "finish_reason") == "length"
    found = [
        RawCall.of(
            member(call, "function"),
            "arguments",
            member(call, "id"),
            ran_out and call is listed[-1],
        )
        for call in listed
        if member(call, "type") != "custom"
    ]
    legacy = member(message, "function_call")
    return found or ([RawCall.of(legacy, "arguments", None, ran_out)] if legacy else [])


def is_message(value: Json) -> bool:
    return member(value, "role", "tool_calls") is not None


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [
        {"role": "function", "name": result.name, "content": result.marked_text}
        if result.id is None
        else {"role": "tool", "tool_call_id": result.id, "content": result.marked_text}
        for result in results
    ]
