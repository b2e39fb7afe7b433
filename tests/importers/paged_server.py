"""A real SDK server that lists whatever pages a test gives it, bad tools included."""

import json
import os
import sys
import time
from pathlib import Path

import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError
from mcp_types import INVALID_PARAMS, ListToolsResult


def serving(pages):
    """`pages` holds each result by its cursor, and the first under None or else ""."""

    async def nothing(context, params):
        return ListToolsResult(tools=[])

    async def unchecked(context, call_next):
        result = await call_next(context)
        if context.method != "tools/list":
            return result
        cursor = (context.params or {}).get("cursor")
        page = pages.get(cursor) or pages.get(cursor or "")
        if page is None:
            raise MCPError(INVALID_PARAMS, "no such page")
        return {**result, **page}

    server = Server("paged", on_list_tools=nothing)
    server.middleware.append(unchecked)
    return server


async def main():
    server = serving(json.loads(os.environ["PAGES"]))
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


if __name__ == "__main__":
    Path("pid").write_text(str(os.getpid()))
    print("a banner that is not JSON", flush=True)
    anyio.run(main)
    if "--linger" in sys.argv:
        time.sleep(60)
