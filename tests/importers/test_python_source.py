import ntpath
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import spec_of
from toolschema.errors import InputError
from toolschema.importers.python_source import names_python_object
from toolschema.importers.python_worker import reply_for

PING = 'def ping(host: str):\n    """Check one host."""\n'


@pytest.fixture
def reply(project, monkeypatch):
    """What the worker answers, run in this process: the tools' names, or the error."""
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(sys, "argv", sys.argv[:])

    def run(source):
        found = reply_for(source)
        if "error" in found:
            return str(InputError(*found["error"]))
        return [tool["name"] for tool in found["value"]["tools"]]

    yield run
    for name in [name for name in sys.modules if name.startswith(("shop", "_json_"))]:
        del sys.modules[name]


@pytest.mark.parametrize(
    ("source", "is_python"),
    [
        ("app.tools:TOOLS", True),
        ("my app/tools.py:desk.book", True),
        (r"C:\app\tools.py:TOOLS", True),
        (r"C:\app\tools.json", False),
        ("C:tools", False),
        ("tools:v2.json", False),
        ("tools.py", False),
        ("app:", False),
    ],
)
def test_what_names_an_object(monkeypatch, source, is_python):
    monkeypatch.setattr(os.path, "splitdrive", ntpath.splitdrive)
    assert names_python_object(source) is is_python


def test_a_file_whose_name_has_a_colon_is_read_and_not_run(project):
    project.write("shop.py", "open('ran', 'w')")
    project.write("shop:TOOLS", {"name": "from_file", "description": "Depth of one well."})
    assert "name: from_file" in project.run("import", "shop:TOOLS").stdout
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    "source", ["src/shop/api.py:ALL", "src/shop/__init__.py:ping", "json.py:ping", "shop_flat:ping"]
)
def test_packages_files_and_modules(project, reply, source):
    project.write("src/shop/__init__.py", PING)
    project.write("src/shop/api.py", "from . import ping\nALL = [ping]")
    project.write("json.py", PING)
    project.write("shop_flat.py", PING)
    assert reply(source) == ["ping"]
    assert hasattr(sys.modules["json"], "loads")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (
            "\nraise ValueError('no key\\nmore')",
            "shop.py:2: importing it raised ValueError: no key",
        ),
        ("import sys\nsys.exit(0)", "shop.py:2: importing it raised SystemExit: 0; put what it"),
        ("\n\ndef (", "shop.py:3: importing it raised SyntaxError: invalid syntax"),
        ("import shop_helper", "shop_helper.py:1: importing it raised KeyError"),
        ("import shop_absent", "shop.py:1: importing it raised ModuleNotFoundError: No module"),
        ("TOOL = 1", "shop.py:TOOLS: there is no `TOOLS`; did you mean `TOOL`?"),
        ("TOOLS = []", "shop.py:TOOLS: the list is empty"),
        ("TOOLS = 1", "shop.py:TOOLS: a value of type int is neither"),
    ],
)
def test_causes(project, reply, code, cause):
    project.write("shop.py", code)
    project.write("shop_helper.py", "raise KeyError")
    found = reply("shop.py:TOOLS")
    assert found.startswith(cause)
    assert "\n" not in found


def test_what_is_not_there(reply):
    assert reply("shop.py:TOOLS") == "shop.py: there is no such file"
    assert reply("shop:TOOLS").startswith("shop: importing it raised ModuleNotFoundError")


def test_nothing_that_a_module_does_reaches_the_spec(project):
    noise = """\
import atexit, os, threading, time
print("printed")
os.write(1, b"written")
atexit.register(print, "at exit")
threading.Thread(target=time.sleep, args=(600,)).start()
os.chdir("..")
"""
    project.write("shop.py", noise + PING)
    command = [sys.executable, "-m", "toolschema", "import", "shop:ping"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert run.stdout.startswith("version: 1\n")
    assert [tool.name for tool in spec_of(run.stdout).tools] == ["ping"]
    assert "printed" in run.stderr
    assert "written" in run.stderr
    assert [path.name for path in Path().iterdir()] == ["shop.py"]


@pytest.mark.parametrize(
    ("code", "timeout", "cause"),
    [
        ("raise SystemExit", "60", "shop.py:1: importing it raised SystemExit; put what it runs"),
        ("import os; os._exit(3)", "60", "shop.py:ping: Python ended with status 3"),
        ("import time; time.sleep(60)", "0.1", "shop.py:ping: importing it took over 0.1 s"),
    ],
)
def test_a_failed_import_is_one_line_and_exit_2(project, code, timeout, cause):
    project.write("shop.py", code)
    result = project.run("import", "shop.py:ping", "--timeout", timeout)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert result.stderr.startswith(f"error: {cause}")
