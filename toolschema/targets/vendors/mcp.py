"""MCP `tools/list` and `tools/call`. Here a call is a client's request, not a model's response."""

from toolschema.errors import UsageError
from toolschema.targets.vendors.shapes import ConvertedTool, RawCall, Result, member, not_a_response
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

_INVALID_PARAMS = -32602


def tools(sent: list[ConvertedTool]) -> Json:
    listed = [
        {
            **tool.head(),
            "inputSchema": tool.parameters,
            **{"outputSchema" if key == "returns" else key: v for key, v in tool.fields.items()},
        }
        for tool in sent
    ]
    return {"tools": listed}


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    raise UsageError("MCP has no request that carries tools; a server lists them")


def calls(response: Json) -> list[RawCall]:
    if member(response, "jsonrpc", "method") is None:
        raise not_a_response("an MCP client", "method")
    if member(response, "method") != "tools/call":
        return []
    return [RawCall.of(member(response, "params"), "arguments", member(response, "id"))]


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [{"jsonrpc": "2.0", "id": result.id, **_reply(result)} for result in results]


def _reply(result: Result) -> dict[str, Json]:
    if not result.is_known:
        return {"error": {"code": _INVALID_PARAMS, "message": result.text}}
    reply: dict[str, Json] = {"content": [{"type": "text", "text": result.text}]}
    if result.is_error:
        reply["isError"] = True
    elif isinstance(result.output, dict):
        reply["structuredContent"] = result.output
    return {"result": reply}
