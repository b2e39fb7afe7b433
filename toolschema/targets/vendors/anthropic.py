"""The Anthropic Messages API."""

from toolschema.errors import UsageError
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

_OUT_OF_ROOM = ("max_tokens", "model_context_window_exceeded")


def tools(sent: list[ConvertedTool]) -> Json:
    return [
        {
            **tool.head(),
            "input_schema": tool.parameters,
            **tool.strictness(),
            **{"input_examples" if key == "examples" else key: v for key, v in tool.fields.items()},
        }
        for tool in sent
    ]


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    if choice.mode is None and choice.parallel:
        return {"tools": tools}
    for tool in tools:
        callers = tool.get("allowed_callers", ["direct"])
        if tool["name"] == choice.name and "direct" not in callers:
            raise UsageError(f"Anthropic cannot force `{choice.name}`, which only code may call")
        if not choice.parallel and set(callers) - {"direct"}:
            raise UsageError(f"Anthropic needs parallel calls, as code may call `{tool['name']}`")
    written: dict[str, Json] = {
        "type": "any" if choice.mode == "required" else choice.mode or "auto"
    }
    if choice.name:
        written = {"type": "tool", "name": choice.name}
    if not choice.parallel and choice.mode != "none":
        written["disable_parallel_tool_use"] = True
    return {"tools": tools, "tool_choice": written}


def calls(response: Json) -> list[RawCall]:
    content = member(response, "content")
    if not isinstance(content, list | str):
        raise not_a_response("Anthropic", "content[]")
    blocks, ran_out = entries(content), member(response, "stop_reason") in _OUT_OF_ROOM
    return [
        RawCall.of(block, "input", member(block, "id"), ran_out and block is blocks[-1])
        for block in blocks
        if member(block, "type") == "tool_use"
    ]


def results(results: list[Result]) -> list[dict[str, Json]]:
    blocks = [
        {"type": "tool_result", "tool_use_id": result.id, "content": result.text}
        | ({"is_error": True} if result.is_error else {})
        for result in results
    ]
    return [{"role": "user", "content": blocks}]
