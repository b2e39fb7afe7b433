import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import uvicorn
from starlette.responses import PlainTextResponse

import toolschema
from tests.importers import paged_server
from tests.support import obj, spec_of
from toolschema.importers import mcp_server

SERVER = [sys.executable, paged_server.__file__]
SILENT = "import os, time; open('pid', 'w').write(str(os.getpid())); time.sleep(60)"
GOOD = {"name": "good", "description": "Depth of one well.", "inputSchema": obj()}
# The SDK's client drops the first of these, and refuses any page that holds one of the others.
BAD = [
    {"name": "header", "inputSchema": obj(a={"type": "array", "x-mcp-header": "not a token"})},
    {"name": "rootless", "inputSchema": {"properties": {"a": True}, "required": None}},
    {"name": 7, "description": None, "inputSchema": {"type": "text"}},
]
PAGES = {
    "": {"tools": [GOOD], "nextCursor": "b"},
    "b": {"tools": [], "nextCursor": "c"},
    "c": {"tools": BAD},
}


@contextmanager
def listening(app):
    """The URL of `app`, on a loopback port of this test's own."""
    server = uvicorn.Server(uvicorn.Config(app, log_level="critical"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        finally:
            server.should_exit = True
            thread.join()


def serving(pages):
    return listening(paged_server.serving(pages).streamable_http_app())


def assert_ended():
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


def assert_all_arrived(result):
    assert result.exit_code == 0, result.stderr
    tools = spec_of(result.stdout).document.value["tools"]
    assert tools == [
        {"parameters" if key == "inputSchema" else key: value for key, value in tool.items()}
        for tool in (GOOD, *BAD)
    ]
    assert "1 tool came with errors" in result.stderr


def cause_of(result):
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    return result.stderr


def test_stdio_follows_pages_keeps_bad_tools_and_ends_a_server_that_lingers(project, monkeypatch):
    monkeypatch.setenv("PAGES", json.dumps(PAGES))
    assert_all_arrived(
        project.run("import", "--env=PAGES", "--stdio", shlex.join([*SERVER, "--linger"]))
    )
    assert_ended()


def test_http_follows_pages_and_lint_then_finds_the_bad_tools(project):
    with serving(PAGES) as url:
        result = project.run("import", url)
    assert_all_arrived(result)
    project.write("tools.yaml", result.stdout.encode())

    def errors(source):
        findings = toolschema.load(source).lint(["mcp"], as_is=True)
        return sorted((f.rule, f.tool or "") for f in findings if f.severity == "error")

    assert errors("tools.yaml") == errors({"tools": [GOOD, *BAD]})
    assert {tool for _, tool in errors("tools.yaml")} == {"header", "rootless", ""}


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        (
            {"": {"tools": [GOOD], "nextCursor": "a"}, "a": {"tools": [], "nextCursor": "a"}},
            'its pages never end: the cursor "a" came twice',
        ),
        ({"": {"tools": []}}, "the server lists no tools"),
        ({"": {"tools": "none"}}, "has no list of `tools`"),
        ({"": {"tools": [GOOD], "nextCursor": "gone"}}, "did not answer as an MCP server"),
    ],
)
def test_a_listing_that_is_of_no_use(project, pages, cause):
    with serving(pages) as url:
        assert cause in cause_of(project.run("import", url))


def test_a_listing_past_the_size_limit(project, monkeypatch):
    monkeypatch.setattr(mcp_server, "MAX_BYTES", 5000)
    page = {"tools": [{**GOOD, "description": "x" * 3000}]}
    with serving({"": {**page, "nextCursor": "a"}, "a": page}) as url:
        assert "larger than the limit" in cause_of(project.run("import", url))


def test_headers_are_sent_and_refusals_name_the_remedy_but_no_secret(project):
    app = paged_server.serving({"": {"tools": [GOOD]}}).streamable_http_app()

    async def guarded(scope, receive, send):
        token = dict(scope.get("headers", ())).get(b"authorization")
        status = {b"Bearer right": None, b"Bearer crash": 500}.get(token, 401)
        handler = PlainTextResponse("no", status) if status and scope["type"] == "http" else app
        await handler(scope, receive, send)

    with listening(guarded) as url:
        right, crash = (("--header", f"Authorization: Bearer {t}") for t in ("right", "crash"))
        assert "name: good" in project.run("import", url, *right).stdout
        refusal = cause_of(project.run("import", url.replace("//", "//me:hush@") + "?key=hush"))
        assert refusal.startswith(f"error: {url}: the server answered 401 Unauthorized; give cred")
        assert "must be an MCP endpoint" in cause_of(project.run("import", url + ".json", *right))
        assert cause_of(project.run("import", url, *crash)).endswith("Internal Server Error\n")


def test_a_url_that_nothing_answers(project):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/mcp"
        assert "cannot reach it" in cause_of(project.run("import", url))
        unheard.listen()
        assert "within 0.2 s" in cause_of(project.run("import", url, "--timeout", "0.2"))
    assert "it is not a URL" in cause_of(project.run("import", "http://[oops"))


def test_a_command_that_will_not_start(project):
    cause = cause_of(project.run("import", "--stdio", "./no-such-server --token hush"))
    assert cause == "error: ./no-such-server: cannot start it: No such file or directory\n"


def test_a_server_that_crashes_is_quoted(project):
    script = "import sys; sys.exit('starting\\nError: TOKEN is not set\\n  at onError\\nv22')"
    cause = cause_of(project.run("import", "--stdio", "--", sys.executable, "-c", script))
    assert cause.endswith("stopped before it listed its tools; it said: Error: TOKEN is not set\n")


def test_a_silent_server_times_out_and_is_ended(project):
    result = project.run("import", "--timeout=0.5", "--stdio", "--", sys.executable, "-c", SILENT)
    assert "did not list its tools within 0.5 s" in cause_of(result)
    assert_ended()


def test_the_server_is_ended_when_the_import_is(project):
    arguments = ["-m", "toolschema", "import", "--stdio", "--", sys.executable, "-c", SILENT]
    with subprocess.Popen([sys.executable, *arguments], stderr=subprocess.PIPE) as run:
        while run.poll() is None and not (Path("pid").exists() and Path("pid").read_text()):
            time.sleep(0.02)
        run.send_signal(signal.SIGTERM)
        assert (run.communicate()[1], run.returncode) == (b"", 130)
    assert_ended()
