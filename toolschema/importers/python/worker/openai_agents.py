"""Asks openai-agents what it offers a model for a tool or an agent."""

import inspect
from copy import deepcopy
from typing import Any

from .listing import Listing, is_instance


async def read_agent(agent: Any, listing: Listing) -> None:
    """Its tools and its handoffs, which the model sees as tools too."""
    from agents import handoff

    for tool in agent.tools:
        await read_tool(tool, listing)
    for target in getattr(agent, "handoffs", ()):
        offered = target if is_instance(target, "agents", "Handoff") else handoff(target)
        if offered.is_enabled is False:
            listing.pass_over(offered.tool_name, "it is disabled")
        else:
            schema = {"type": "object", **offered.input_json_schema}
            listing.add(offered.tool_name, offered.tool_description, schema)
    for number, _ in enumerate(agent.mcp_servers):  # a server's name may hold its URL
        listing.pass_over(f"mcp_servers[{number}]", "import an MCP server as a source of its own")


async def read_tool(tool: Any, listing: Listing) -> None:
    if not is_instance(tool, "agents", "FunctionTool"):
        listing.pass_over(tool.name, "it is a built-in tool, with no schema")
    elif tool.is_enabled is False:
        listing.pass_over(tool.name, "it is disabled")
    else:
        if namespace := getattr(tool, "_tool_namespace", None):
            listing.notes.append(f"`{tool.name}` is listed without its namespace `{namespace}`")
        listing.add(
            tool.name,
            tool.description,
            _schema_before_strict(tool),
            getattr(tool, "__wrapped__", None),
            returns=getattr(tool, "output_json_schema", None),
            defer_loading=getattr(tool, "defer_loading", False),
        )


def _schema_before_strict(tool: Any) -> dict[str, Any]:
    """The schema in which a parameter with a default is still optional.

    The tool keeps only the strict one. The model that it came from is in its invoker's closure.
    """
    from agents.strict_schema import ensure_strict_json_schema

    invoker = getattr(tool.on_invoke_tool, "_invoke_tool_impl", tool.on_invoke_tool)
    if tool.strict_json_schema and inspect.isfunction(invoker):
        for value in inspect.getclosurevars(invoker).nonlocals.values():
            if is_instance(value, "agents", "FuncSchema"):
                schema: dict[str, Any] = value.params_pydantic_model.model_json_schema()
                # They differ if the user has edited the tool's schema, and then the edit counts.
                if ensure_strict_json_schema(deepcopy(schema)) == tool.params_json_schema:
                    return schema
    return dict(tool.params_json_schema)
