"""Asks a server of the MCP SDK or of FastMCP for its tools, without starting it."""

from typing import Any

from .listing import Listing, is_instance


async def read_sdk_server(server: Any, listing: Listing) -> None:
    for tool in await server.list_tools():
        registered = server._tool_manager.get_tool(tool.name)
        _add(tool, getattr(registered, "fn", None), listing)


async def read_sdk_tool(tool: Any, listing: Listing) -> None:
    """A tool that the SDK made from a function, or one that is only the protocol's data."""
    if not hasattr(tool, "fn"):
        _add(tool, None, listing)
        return
    annotations = tool.annotations and _as_json(tool.annotations)
    others = {"title": tool.title, "annotations": annotations, "returns": tool.output_schema}
    listing.add(tool.name, tool.description, tool.parameters, tool.fn, **others, _meta=tool.meta)


async def read_fastmcp_server(server: Any, listing: Listing) -> None:
    from unittest.mock import patch

    from fastmcp import settings

    # By default, the tools of a mounted server that fails are left out of the list.
    with (
        patch.object(settings, "mounted_components_raise_on_load_error", True),
        patch.object(server, "provider_error_strategy", "raise", create=True),
    ):
        tools = await _fastmcp_tools(server)
    for tool in tools:
        await read_fastmcp_tool(tool, listing)


async def _fastmcp_tools(server: Any) -> list[Any]:
    if not hasattr(server, "list_tools"):  # FastMCP 2
        listed = await server._list_tools_middleware()
        return [tool.model_copy(update={"name": tool.key}) for tool in listed]
    from fastmcp.server.context import reset_transport, set_transport
    from fastmcp.utilities.versions import dedupe_with_versions

    # On any other transport, the tools that need a signed-in user are not listed.
    token = set_transport("stdio")
    try:
        tools = await server.list_tools()
    finally:
        reset_transport(token)
    return list(dedupe_with_versions(list(tools), lambda tool: tool.name))


async def read_fastmcp_tool(tool: Any, listing: Listing) -> None:
    # By default FastMCP adds a title made from the name, and its own bookkeeping.
    meta = {key: value for key, value in (tool.meta or {}).items() if key != "fastmcp"}
    listed = tool.to_mcp_tool(title=tool.title, _meta=meta)
    _add(listed, await _fastmcp_function(tool), listing)


async def read_fastmcp_function(function: Any, listing: Listing) -> None:
    """A function on which FastMCP's decorator has left its options."""
    from fastmcp import FastMCP

    await read_fastmcp_tool(FastMCP().add_tool(function), listing)


async def _fastmcp_function(tool: Any) -> Any:
    """The function behind a tool, through transformations and mounted servers."""
    if is_instance(tool, "fastmcp", "TransformedTool"):
        return await _fastmcp_function(tool.parent_tool)
    if is_instance(tool, "fastmcp", "FastMCPProviderTool"):
        return await _fastmcp_function(await tool._server.get_tool(tool._original_name))
    return getattr(tool, "fn", None)


def _add(tool: Any, function: Any, listing: Listing) -> None:
    fields = _as_json(tool)
    name, description = fields.pop("name"), fields.pop("description", None)
    fields["returns"] = fields.pop("outputSchema", None)
    listing.add(name, description, fields.pop("inputSchema"), function, **fields)


def _as_json(model: Any) -> dict[str, Any]:
    return dict(model.model_dump(mode="json", by_alias=True, exclude_none=True))
