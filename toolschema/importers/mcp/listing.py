"""Fetches every page of a server's tool list, over any transport."""

import asyncio
import logging
import signal
from collections.abc import Callable
from typing import Any

import anyio
from mcp import Client
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp_types import INVALID_PARAMS, METHOD_NOT_FOUND

from toolschema.values import Json
from toolschema.wording import pluralize, short_json

Progress = Callable[[str], None]
TOO_LARGE = "the server sent more than the limit of 50 MB"

# The SDK logs a traceback for each stray line that a server prints.
for _logger in ("mcp", "client"):
    logging.getLogger(_logger).addHandler(logging.NullHandler())


class BadListing(Exception):
    """The server answers, but not with a usable list of tools."""


def list_tools(transport: Any, timeout: float, progress: Progress) -> list[Json]:
    """The tools as the server sent them. Raises what `describe_failure` puts into words.

    A signal to stop cancels the task, so that the SDK ends a child process then too.
    """
    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        task = loop.create_task(_connect_and_list(transport, timeout, progress))
        before = {
            number: signal.signal(number, lambda *_: loop.call_soon_threadsafe(task.cancel))
            for number in signal.Signals
            if number.name in ("SIGINT", "SIGTERM", "SIGHUP")
        }
        try:
            return loop.run_until_complete(task)
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)


def root_cause(error: BaseException) -> BaseException:
    """The exception that says most, out of the groups that the SDK's tasks raise."""
    while isinstance(error, BaseExceptionGroup):
        error = (error.subgroup(BadListing) or error).exceptions[0]
    return error


def describe_failure(error: BaseException, timeout: float) -> str:
    """Why `list_tools` failed. It may quote the server, so it can hold a secret."""
    said = str(error).strip().partition("\n")[0] or type(error).__name__
    match error:
        case BadListing():
            return said
        case TimeoutError():
            return f"the server did not list its tools within the timeout of {timeout:g} s"
        case ConnectionClosedError():
            return "the server stopped before it listed its tools"
        case MCPError() if error.code == METHOD_NOT_FOUND:
            return f"the server offers no tools: {said}"
    return f"it did not answer as an MCP server with tools does: {said}"


async def _connect_and_list(transport: Any, timeout: float, progress: Progress) -> list[Json]:
    pages: list[list[Json]] = []

    async def set_aside(message: Any, send: Any) -> Any:
        """Take the tools before the client, which drops a bad one or refuses its whole page."""
        result = await send(message)
        if message.method != "tools/list":
            return result
        if not isinstance(result.get("tools"), list):
            raise BadListing("the server's answer has no list of `tools`")
        pages.append(result["tools"])
        return {**result, "tools": []}

    tools = None  # once they are here, a slow goodbye is no failure
    with anyio.move_on_after(timeout):
        async with Client(transport, middleware=[set_aside], cache=None) as client:
            tools = await _follow_cursors(client, pages, progress)
    if tools is None:
        raise TimeoutError
    if not tools:
        raise BadListing("the server lists no tools")
    return tools


async def _follow_cursors(
    client: Client, pages: list[list[Json]], progress: Progress
) -> list[Json]:
    """Request each page, which the client's middleware puts into `pages`.

    An empty cursor is a cursor like any other, but some servers mean the end by it. Asked for that
    page, they refuse, send nothing, or start again.
    """
    tools: list[Json] = []
    cursor, seen = None, set()
    while True:
        try:
            next_cursor = (await client.list_tools(cursor=cursor)).next_cursor
        except MCPError as error:
            if cursor == "" and error.code == INVALID_PARAMS:
                return tools
            raise
        page = pages.pop()
        if cursor == "" and _is_repeat(page, tools) and (page or not next_cursor):
            return tools
        tools += page
        if next_cursor is None:
            return tools
        if next_cursor and next_cursor in seen:
            cursor_text = short_json(next_cursor)
            raise BadListing(f"its pages never end: the cursor {cursor_text} came twice")
        cursor = next_cursor
        seen.add(cursor)
        progress(f"{pluralize(len(tools), 'tool')} so far")


def _is_repeat(page: list[Json], tools: list[Json]) -> bool:
    """Whether each tool of `page` has the name of one in `tools`."""

    def names(listed: list[Json]) -> set[str]:
        return {str(tool.get("name") if isinstance(tool, dict) else tool) for tool in listed}

    return names(page) <= names(tools)
