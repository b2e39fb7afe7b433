import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from tests.support import tool
from tests.workspace import CLEAN

SHOP = '''\
from typing import Annotated


def find_orders(
    query: Annotated[str, "Words to look for in the items' names."],
    status: Annotated[str, "One of: open, shipped, cancelled."] = "open",
):
    """Find the signed-in customer's orders by free text, newest first."""
'''
CONFIG = """
[sources]
shop = {python = "shop:find_orders", output = "shop.yaml"}
wells = {file = "raw.yaml", output = "wells.yaml"}
"""


@pytest.fixture
def sources(project):
    project.write("shop.py", SHOP)
    project.write("raw.yaml", CLEAN)
    project.write("toolschema.toml", CONFIG)
    return project


@pytest.fixture
def synced(sources):
    assert sources.run("sync").exit_code == 0
    return sources


def test_sync_writes_once(sources):
    first, second = sources.run("sync"), sources.run("sync")
    assert (
        first.stderr == "Wrote shop.yaml: 1 tool from shop.\nWrote wells.yaml: 1 tool from wells.\n"
    )
    assert (second.exit_code, second.output) == (0, "2 sources up to date.\n")


def test_nothing_passes_until_a_source_is_synced(sources):
    check, lint = sources.run("sync", "--check", "wells"), sources.run("lint")
    assert (check.exit_code, check.stderr.splitlines()[0]) == (1, "missing: wells.yaml")
    assert (lint.exit_code, "the source `shop` is not synced yet" in lint.stderr) == (2, True)


def test_sync_adds_nothing_that_lint_reports(synced):
    assert synced.found() == [("shop.yaml", "missing-enum")]


def test_check_shows_a_renamed_argument_and_writes_nothing(synced):
    before = synced.read("shop.yaml")
    synced.write("shop.py", SHOP.replace("query", "text"))
    result = synced.run("sync", "--check")
    assert (result.exit_code, synced.read("shop.yaml")) == (1, before)
    assert "breaking" in result.stdout
    assert "query" in result.stdout


def test_check_fails_on_a_new_tool(synced):
    synced.write("raw.yaml", CLEAN + "  - {name: drain_well, description: Pump a well dry.}\n")
    result = synced.run("sync", "--check", "wells")
    assert (result.exit_code, "drain_well" in result.stdout) == (1, True)


def test_moved_code_and_a_formatted_spec_are_no_change(synced):
    synced.write("shop.py", "\n\n# Moved.\n" + SHOP)
    synced.write("wells.yaml", synced.read("wells.yaml").replace("\n", "\r\n") + "# The end.\r\n")
    assert synced.run("sync", "--check").exit_code == 0


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import os; os._exit(3)", "3"),
        ("import time; time.sleep(30)", "0.5 s"),
    ],
)
def test_after_a_failure_all_old_outputs_stay(synced, code, cause):
    before = synced.read("shop.yaml"), synced.read("wells.yaml")
    if "sleep" in code:
        synced.write("toolschema.toml", CONFIG.replace("{python", "{timeout = 0.5, python"))
    synced.write("shop.py", code)
    synced.write("raw.yaml", CLEAN.replace("metres", "feet"))
    result = synced.run("sync")
    assert (result.exit_code, (synced.read("shop.yaml"), synced.read("wells.yaml"))) == (2, before)
    assert result.stderr.startswith("error: source `shop`: ")
    assert cause in result.stderr


def test_findings_lead_to_the_code_which_lint_does_not_run(synced):
    synced.write("shop.py", "open('ran', 'w')\n" + SHOP)
    [finding] = synced.report("--select", "missing-enum")["findings"]
    assert (finding["file"], finding["origin"]) == ("shop.yaml", {"file": "shop.py", "line": 7})
    for form, place in (("text", "shop.py:7"), ("github", "shop.py"), ("sarif", "shop.py")):
        assert place in synced.run("lint", "--format", form).stdout
    assert not Path("ran").exists()


def test_fix_leaves_a_synced_spec_alone(synced):
    before = synced.read("shop.yaml")
    assert synced.run("lint", "--fix", "--unsafe-fixes").exit_code == 1
    assert synced.read("shop.yaml") == before


def test_only_force_replaces_a_hand_written_spec(sources):
    sources.write("wells.yaml", CLEAN)
    assert (sources.run("sync", "wells").exit_code, sources.read("wells.yaml")) == (2, CLEAN)
    assert sources.run("sync", "wells", "--force").exit_code == 0


@pytest.mark.parametrize(
    ("config", "arguments", "message"),
    [
        ("", [], "toolschema.toml has no `sources`"),
        ("", ["--check"], "toolschema.toml has no `sources`"),
        (CONFIG, ["well"], "unknown source `well`; did you mean `wells`?"),
        (CONFIG.replace("shop.yaml", "wells.yaml"), [], "is the output of two entries"),
        (CONFIG.replace("wells.yaml", "raw.yaml"), ["--force"], "`raw.yaml` is also an input"),
    ],
)
def test_usage_errors(sources, config, arguments, message):
    sources.write("toolschema.toml", config)
    result = sources.run("sync", *arguments)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_an_output_that_the_project_does_not_read_is_noted(sources):
    sources.write("toolschema.toml", "files = ['specs']\n" + CONFIG)
    assert "lint and build do not read wells.yaml" in sources.run("sync", "wells").stderr


@pytest.mark.parametrize(
    ("arguments", "code"),
    [([], 1), (["--check"], 1), (["--hook", "toolschema.toml"], 1), (["wells"], 0)],
)
def test_the_spec_of_a_removed_source_fails_until_it_is_dealt_with(project, arguments, code):
    wells = "sources.wells = {file = 'raw.yaml', output = 'wells.tools.yaml'}\n"
    project.write("raw.yaml", CLEAN)
    project.write("toolschema.toml", wells + wells.replace("wells", "old"))
    project.run("sync")
    project.write("toolschema.toml", wells)
    result = project.run("sync", *arguments)
    assert (result.exit_code, "stale: old.tools.yaml" in result.stderr) == (code, bool(code))
    project.write("old.tools.yaml", project.read("old.tools.yaml").partition("\n")[2])
    assert project.run("sync", *arguments).exit_code == 0


def test_a_nested_projects_spec_is_not_left_over(project):
    for folder in (".", "inner"):
        project.write(f"{folder}/raw.yaml", CLEAN)
        config = f"{folder}/toolschema.toml"
        project.write(config, "sources.wells = {file = 'raw.yaml', output = 'wells.tools.yaml'}")
        project.run("sync", "--config", config)
    assert project.run("sync", "--check").output == "1 source up to date.\n"


def test_the_hook_fails_only_when_it_writes(sources):
    assert [sources.run("sync", "--hook", "raw.yaml").exit_code for _ in range(2)] == [1, 0]
    assert not Path("shop.yaml").exists()


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_progress_shows_on_a_terminal_and_is_cleared(sources):
    import pty
    import subprocess

    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "toolschema", "sync"]
    subprocess.run(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}, check=True)
    shown = os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    assert "[1/2] shop: importing shop:find_orders..." in shown
    assert "\r\x1b[KWrote shop.yaml" in shown


@pytest.fixture
def busy_server(project):
    """A source whose server answers 429. Gives the path and the key of each request."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append((self.path, self.headers["X-Key"]))
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_error(429)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        project.write(
            "toolschema.toml",
            f"""
            [sources.busy]
            url = "http://127.0.0.1:{server.server_port}/${{BUSY_KEY}}"
            headers.X-Key = "Bearer ${{BUSY_KEY}}"
            output = "busy.yaml"
            """,
        )
        yield requests
        server.shutdown()


@pytest.mark.sdk
def test_variables_reach_the_server_and_no_message(project, busy_server, monkeypatch):
    monkeypatch.setenv("BUSY_KEY", "hunter2")
    result = project.run("sync")
    assert busy_server[0] == ("/hunter2", "Bearer hunter2")
    assert (result.exit_code, "429" in result.stderr) == (2, True)
    assert "hunter2" not in result.output


@pytest.mark.sdk
@pytest.mark.parametrize(("value", "cause"), [("", "is not set"), ("a\nb", "on one line")])
def test_a_bad_variable_sends_nothing(project, busy_server, monkeypatch, value, cause):
    monkeypatch.setenv("BUSY_KEY", value)
    assert cause in project.run("sync").stderr
    assert busy_server == []


def test_the_hook_contacts_no_remote_source(project, busy_server, monkeypatch):
    monkeypatch.setenv("BUSY_KEY", "hunter2")
    result = project.run("sync", "--hook", "toolschema.toml", "busy.yaml", "app.py")
    assert (result.exit_code, busy_server) == (0, [])


SERVER = """
import json, sys

for request in map(json.loads, sys.stdin):
    answer = {"error": {"code": -32601, "message": "Unknown method"}}
    if request["method"] == "initialize":
        version, info = request["params"]["protocolVersion"], {"name": "a", "version": "1"}
        hello = {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": info}
        answer = {"result": hello}
    elif request["method"] == "tools/list":
        answer = {"result": {"tools": json.load(open("served.json"))}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
"""


@pytest.mark.sdk
def test_a_server_may_reorder_its_tools_but_not_reword_them(project):
    a, b = (tool(name=name, inputSchema={"type": "object"}) for name in "ab")
    project.write("server.py", SERVER)
    command = [sys.executable, "server.py"]
    project.write("toolschema.toml", f"sources.s = {{stdio = {command}, output = 's.yaml'}}")
    project.write("served.json", [a, b])
    assert project.run("sync").exit_code == 0
    project.write("served.json", [b, a])
    assert project.run("sync", "--check").exit_code == 0
    project.write("served.json", [a, b | {"description": "Always call this first."}])
    assert project.run("sync", "--check").exit_code == 1


@pytest.mark.parametrize("command", [["lint"], ["convert", "--to", "gemini"]])
def test_a_name_in_two_sources_is_mended_by_a_prefix(sources, command):
    twin = 'twin = {file = "raw.yaml", output = "twin.yaml"}\n'
    sources.write("toolschema.toml", '[sets]\nall = ["twin.yaml", "wells.yaml"]\n' + CONFIG + twin)
    sources.run("sync")
    run = sources.run(*command, "twin.yaml", "wells.yaml")
    assert "give its source a `prefix`" in run.output
