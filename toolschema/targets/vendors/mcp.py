"""MCP `tools/list` and `tools/call`. Here a call is a client's request, not a model's response."""

from toolschema.errors import UsageError
from toolschema.targets.vendors.access import member, not_a_response
from toolschema.targets.vendors.shapes import ConvertedTool, RawCall, Result
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

VENDOR = "an MCP client"
_INVALID_PARAMS = -32602


def tools(converted: list[ConvertedTool]) -> Json:
    listed = [
        {
            **tool.name_and_description(),
            **tool.parameters_under("inputSchema"),
            **tool.renamed_fields(returns="outputSchema"),
        }
        for tool in converted
    ]
    return {"tools": listed}


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    raise UsageError("MCP has no request that carries tools; a server lists them")


def calls(response: Json) -> list[RawCall]:
    if member(response, "jsonrpc", "method") is None:
        raise not_a_response(VENDOR, "method")
    if member(response, "method") != "tools/call":
        return []
    params, id = member(response, "params"), member(response, "id")
    return [RawCall.of(params, "arguments", id, needs_id=False)]


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [reply(result) for result in results]


def reply(result: Result) -> dict[str, Json]:
    """Give the JSON-RPC reply to one call."""
    head = {"jsonrpc": "2.0", "id": result.id}
    if not result.is_known:
        return {**head, "error": {"code": _INVALID_PARAMS, "message": result.text}}
    if result.mcp_result:
        return {**head, "result": result.mcp_result}
    written: dict[str, Json] = {"content": [{"type": "text", "text": result.text}]}
    if result.is_error:
        written["isError"] = True
    elif isinstance(result.output, dict):
        written["structuredContent"] = result.output
    return {**head, "result": written}


def assemble(events: list[Json]) -> dict[str, Json]:
    raise UsageError("MCP calls are not streamed; each request is whole")
