"""Amazon Bedrock Converse."""

from toolschema.errors import UsageError
from toolschema.targets.vendors.shapes import (
    MALFORMED,
    ConvertedTool,
    RawCall,
    Result,
    member,
    not_a_response,
)
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

_OUT_OF_ROOM = ("max_tokens", "model_context_window_exceeded")


def tools(sent: list[ConvertedTool]) -> Json:
    return [
        {"toolSpec": {**tool.head(), "inputSchema": {"json": tool.parameters}, **tool.strictness()}}
        for tool in sent
    ]


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    choice.require_parallel("Bedrock")
    if choice.mode == "none":
        raise UsageError("Bedrock has no tool choice `none`; leave `toolConfig` out instead")
    config = {"tools": tools}
    if choice.name:
        config["toolChoice"] = {"tool": {"name": choice.name}}
    elif choice.mode:
        config["toolChoice"] = {"any" if choice.mode == "required" else "auto": {}}
    return {"toolConfig": config}


def calls(response: Json) -> list[RawCall]:
    content = member(member(member(response, "output"), "message") or response, "content")
    if not isinstance(content, list):
        raise not_a_response("Bedrock", "output.message.content[]")
    stop = member(response, "stopReason")
    found = [
        RawCall.of(
            use, "input", member(use, "toolUseId"), stop in _OUT_OF_ROOM and block is content[-1]
        )
        for block in content
        if (use := member(block, "toolUse")) and member(use, "type") != "server_tool_use"
    ]
    if not found and stop == "malformed_tool_use":
        return [RawCall("", None, None, MALFORMED)]
    return found


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [{"role": "user", "content": [_block(result) for result in results]}]


def _block(result: Result) -> Json:
    if result.id is None:
        return {"text": result.text}
    content = {"json": result.output} if isinstance(result.output, dict) else {"text": result.text}
    # Some models refuse `status`, so it is sent only when it says something.
    status = {"status": "error"} if result.is_error else {}
    return {"toolResult": {"toolUseId": result.id, "content": [content], **status}}
