"""MCP from revision 2026-07-28, in which results have a type and lists say how to cache them."""

from toolschema.targets.vendors import mcp
from toolschema.targets.vendors.shapes import ConvertedTool, Result
from toolschema.values import Json

request = mcp.request
calls = mcp.calls
assemble = mcp.assemble


def tools(converted: list[ConvertedTool]) -> Json:
    # Only the server knows whether its list may be kept or shared, so neither is allowed.
    return {**mcp.tools(converted), "resultType": "complete", "ttlMs": 0, "cacheScope": "private"}


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [_reply(result) for result in results]


def _reply(result: Result) -> dict[str, Json]:
    reply = mcp.reply(result)
    if "result" in reply:
        reply["result"] = {**reply["result"], "resultType": "complete"}
        if result.has_output_schema and not result.is_error and not result.mcp_result:
            reply["result"]["structuredContent"] = result.output  # it need not be an object now
    return reply
