"""Tells what kind of object a source is, and has the reader for that kind list its tools."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pydantic import BaseModel

from .langchain_tools import read_langchain_tool, tools_in
from .listing import FoundTool, Listing, ReadError, first_line, is_instance
from .mcp_servers import (
    read_fastmcp_function,
    read_fastmcp_server,
    read_fastmcp_tool,
    read_sdk_server,
    read_sdk_tool,
)
from .openai_agents import read_agent, read_tool
from .plain import read_function, read_model
from .pydantic_ai_tools import read_pydantic_ai

Reader = Callable[[Any, Listing], Awaitable[None]]

# By package and class. The first that fits an object reads it.
_READERS: dict[tuple[str, str], Reader] = {
    ("fastmcp", "FastMCP"): read_fastmcp_server,
    ("fastmcp", "Tool"): read_fastmcp_tool,
    ("mcp", "MCPServer"): read_sdk_server,
    ("mcp", "FastMCP"): read_sdk_server,  # its name in version 1 of the SDK
    ("mcp", "Tool"): read_sdk_tool,
    ("mcp_types", "Tool"): read_sdk_tool,
    ("langchain_core", "BaseTool"): read_langchain_tool,
    ("agents", "AgentBase"): read_agent,
    ("agents", "FunctionTool"): read_tool,
    ("pydantic_ai", "AbstractAgent"): read_pydantic_ai,
    ("pydantic_ai", "AbstractToolset"): read_pydantic_ai,
    ("pydantic_ai", "Tool"): read_pydantic_ai,
}


def is_tool_source(source: object) -> bool:
    """Whether `source` is code or a framework's object, and not a path or parsed data."""
    if isinstance(source, list | tuple):
        return any(map(is_tool_source, source))
    return callable(source) or _reader_of(source) is not None or tools_in(source) is not None


def list_tools(source: object) -> Listing:
    """The tools of one object, or of a list of them. A mapping in the list passes unchanged."""
    listing = Listing()
    for member in source if isinstance(source, list | tuple) else [source]:
        count = len(listing.tools)
        _read(member, listing)
        is_plain = callable(member) and _reader_of(member) in (None, read_fastmcp_function)
        if is_plain and len(listing.tools) > count:
            listing.tools[count].given = member
    return listing


def _read(source: Any, listing: Listing) -> None:
    if isinstance(source, dict):
        if any(map(is_tool_source, source.values())):
            raise ReadError("it is a dict of tools; name a list, such as `list(TOOLS.values())`")
        listing.tools.append(FoundTool(source))
    elif reader := _reader_of(source):
        _run(reader, source, listing)
    elif (tools := tools_in(source)) is not None:
        for tool in tools:
            _read(tool, listing)
    elif isinstance(source, type) and issubclass(source, BaseModel):
        read_model(source, listing)
    elif _is_function(function := inspect.unwrap(source, stop=_is_function)):
        if not _read_registered(function, listing):
            read_function(function, listing)
    elif is_instance(source, "mcp", "Server"):
        raise ReadError("a low-level MCP server lists tools only while it runs; use --stdio")
    else:
        is_class = isinstance(source, type)
        what = (
            f"the class `{source.__name__}`"
            if is_class
            else f"a value of type {type(source).__name__}"
        )
        raise ReadError(f"{what} is neither a function, a pydantic model nor a framework's tool")


def _reader_of(source: object) -> Reader | None:
    for (package, class_name), reader in _READERS.items():
        if is_instance(source, package, class_name):
            return reader
    if type(source).__module__ == "agents.tool":  # a hosted tool
        return read_tool
    if _is_function(source) and hasattr(source, "__fastmcp__"):
        return read_fastmcp_function
    return None


def _read_registered(function: Any, listing: Listing) -> bool:
    """Read a function through the server or agent in its module that has it as a tool, if any.

    The decorators of the MCP SDK and of pydantic-ai return the function with no mark on it.
    """
    for holder in list(getattr(inspect.unwrap(function), "__globals__", {}).values()):
        reader = _reader_of(holder)
        if reader is read_sdk_server:
            tools = [tool for tool in holder._tool_manager.list_tools() if tool.fn == function]
        elif reader is read_pydantic_ai:
            toolset = getattr(holder, "_function_toolset", holder)
            registered = getattr(toolset, "tools", {}).values()
            tools = [tool for tool in registered if tool.function == function]
        else:
            continue
        if tools:
            _read(tools[0], listing)
            return True
    return False


def _run(reader: Reader, source: object, listing: Listing) -> None:
    """Run a reader in a thread of its own, since the caller may be inside an event loop."""

    async def read() -> None:
        await reader(source, listing)

    with ThreadPoolExecutor(1) as pool:
        error = pool.submit(asyncio.run, read()).exception()
    if isinstance(error, ReadError):
        raise error
    if error:
        raise ReadError(f"listing its tools raised {first_line(error)}") from error


def _is_function(source: object) -> bool:
    return inspect.isfunction(source) or inspect.ismethod(source)
