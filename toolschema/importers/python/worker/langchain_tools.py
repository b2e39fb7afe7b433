"""Asks LangChain what it offers a model for a tool."""

from typing import Any

from .listing import Listing, is_instance


async def read_langchain_tool(tool: Any, listing: Listing) -> None:
    schema = tool.tool_call_schema  # without the injected arguments
    if hasattr(schema, "model_json_schema") and not _takes_one_string(tool):
        schema = dict(schema.model_json_schema())
    else:
        # Not for the usual tool, since this inlines every `$ref` and so empties a recursive type.
        from langchain_core.utils.function_calling import convert_to_openai_function

        schema = convert_to_openai_function(tool)["parameters"]
    schema.pop("description", None)  # it repeats the tool's
    code = getattr(tool, "func", None) or getattr(tool, "coroutine", None) or tool._run
    is_deferred = (getattr(tool, "extras", None) or {}).get("defer_loading")
    listing.add(
        tool.name, tool.description, schema, code, tool.args_schema, defer_loading=is_deferred
    )


def tools_in(holder: Any) -> list[Any] | None:
    """The tools of a toolkit, a `ToolNode` or an agent; None if `holder` is none of these."""
    if is_instance(holder, "langchain_core", "BaseToolkit"):
        return list(holder.get_tools())
    if is_instance(holder, "langgraph", "ToolNode"):
        return list(holder.tools_by_name.values())
    if is_instance(holder, "langgraph", "Pregel"):
        nodes = (tools_in(node.bound) or [] for node in holder.nodes.values())
        return list({id(tool): tool for tools in nodes for tool in tools}.values())
    return None


def _takes_one_string(tool: Any) -> bool:
    return is_instance(tool, "langchain_core", "Tool") and not tool.args_schema
