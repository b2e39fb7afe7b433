"""The tools of a running MCP server, fetched through the official SDK."""

import asyncio
import logging
import os
import signal
import tempfile
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import IO, Any, TextIO, cast
from urllib.parse import urlsplit

import anyio
import httpx2
from mcp import Client, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError

from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.files.limits import MAX_BYTES
from toolschema.files.read import document_from_data
from toolschema.values import Json, compact
from toolschema.wording import join_code, pluralize, short_json

Progress = Callable[[str], None]
_LOG_TAIL = 4000
_LONGEST_QUOTE = 200

# The SDK logs a traceback for each stray line that a server prints.
for _logger in ("mcp", "client"):
    logging.getLogger(_logger).addHandler(logging.NullHandler())


class _BadListing(Exception):
    """The server answers, but not with a list that ends."""


def from_command(
    command: Sequence[str], env: Sequence[str], folder: Path, timeout: float, progress: Progress
) -> Document:
    """Start a server on standard input and output, list its tools, and end it."""
    name = command[0]  # its arguments may hold a secret
    if unset := [variable for variable in env if variable not in os.environ]:
        raise InputError(f"the environment has no {join_code(unset, 'or')} to pass to it", name)
    passed = {variable: os.environ[variable] for variable in env}
    server = StdioServerParameters(command=name, args=[*command[1:]], env=passed, cwd=folder)
    with tempfile.TemporaryFile() as log:
        try:
            tools = _run(stdio_client(server, cast(TextIO, log)), timeout, progress)
        except Exception as error:
            raise InputError(_cause(error, timeout) + _last_words(log), name) from None
    return _document(tools, name)


def from_url(url: str, headers: Mapping[str, str], timeout: float, progress: Progress) -> Document:
    """List the tools of a server on Streamable HTTP."""
    name = _without_secrets(url)
    answers: list[httpx2.Response] = []

    async def remember(response: httpx2.Response) -> None:
        if response.request.method == "POST":
            answers[:] = [response]

    @asynccontextmanager
    async def transport() -> AsyncIterator[Any]:
        hooks = {"response": [remember]}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=None, event_hooks=hooks) as http,
            streamable_http_client(url, http_client=http, max_sse_event_size=MAX_BYTES) as streams,
        ):
            yield streams

    try:
        tools = _run(transport(), timeout, progress)
    except Exception as error:
        is_refused = answers and answers[0].is_error
        raise InputError(
            _refusal(answers[0]) if is_refused else _cause(error, timeout), name
        ) from None
    return _document(tools, name)


def _run(transport: Any, timeout: float, progress: Progress) -> list[Json]:
    """A signal to stop cancels the task, so that the SDK ends the child then too."""
    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        task = loop.create_task(_list_tools(transport, timeout, progress))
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


async def _list_tools(transport: Any, timeout: float, progress: Progress) -> list[Json]:
    tools: list[Json] = []
    size = 0

    async def set_aside(message: Any, send: Any) -> Any:
        """Take the tools before the client, which drops a bad one or refuses its whole page."""
        nonlocal size
        result = await send(message)
        if message.method != "tools/list":
            return result
        if not isinstance(result.get("tools"), list):
            raise _BadListing("the server's answer has no list of `tools`")
        size += len(compact(result))
        if size > MAX_BYTES:
            raise _BadListing("the list of tools is larger than the limit of 50 MB")
        tools.extend(result["tools"])
        return {**result, "tools": []}

    is_complete = False  # once it is, a slow goodbye is no failure
    with anyio.move_on_after(timeout):
        async with Client(transport, middleware=[set_aside], cache=None) as client:
            cursor, seen = None, set()
            while cursor := (await client.list_tools(cursor=cursor)).next_cursor:
                if cursor in seen:
                    raise _BadListing(
                        f"its pages never end: the cursor {short_json(cursor)} came twice"
                    )
                seen.add(cursor)
                progress(f"{pluralize(len(tools), 'tool')} so far")
            is_complete = True
    if not is_complete:
        raise TimeoutError
    return tools


def _document(tools: list[Json], name: str) -> Document:
    if not tools:
        raise InputError("the server lists no tools", name)
    return document_from_data({"tools": tools}, name)


def _cause(error: BaseException, timeout: float) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    said = str(error).strip().partition("\n")[0][:_LONGEST_QUOTE] or type(error).__name__
    match error:
        case _BadListing():
            return said
        case TimeoutError():
            return f"the server did not list its tools within {timeout:g} s (see --timeout)"
        case OSError():
            return f"cannot start it: {error.strerror}"
        case httpx2.TransportError() | httpx2.InvalidURL():
            return f"cannot reach it: {said}"
        case ConnectionClosedError():
            return "the server stopped before it listed its tools"
    return f"it did not answer as an MCP server with tools does: {said}"


def _refusal(response: httpx2.Response) -> str:
    cause = f"the server answered {response.status_code} {response.reason_phrase}"
    if response.status_code in (401, 403):
        return f'{cause}; give credentials with --header "Authorization: Bearer ..."'
    if response.is_client_error:
        return f"{cause}; a URL must be an MCP endpoint, so download an OpenAPI document first"
    return cause


def _last_words(log: IO[bytes]) -> str:
    """The line of a server's standard error that most likely says what went wrong."""
    log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_TAIL))
    lines = [line.strip() for line in log.read().decode(errors="replace").splitlines()]
    # Node.js ends a crash with a stack and its own version.
    errors = [line for line in lines if "error" in line.lower() and not line.startswith("at ")]
    telling = errors or [line for line in lines if line]
    return f"; it said: {telling[-1][:_LONGEST_QUOTE]}" if telling else ""


def _without_secrets(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise InputError(f"it is not a URL: {error}", "<url>") from None
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
