"""Imports run one way: a module imports only from its own layer and those before it."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    *("errors", "values", "wording", "tokens", "rulebook"),
    *("source", "schema", "spec", "findings", "targets", "convert", "lint"),
    *("config", "diff", "importers", "report", "output", "api", "cli", "__main__"),
]
MODULES = sorted(set((ROOT / "toolschema").rglob("*.py")) - {ROOT / "toolschema/__init__.py"})


def imported_layers(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        yield from (name.split(".")[1] for name in names if name.startswith("toolschema."))


def test_imports_run_one_way():
    upward = [
        f"{path.relative_to(ROOT)} imports {layer}"
        for path in MODULES
        for own in [path.relative_to(ROOT).parts[1].removesuffix(".py")]
        for layer in imported_layers(path)
        if layer != "__version__" and LAYERS.index(layer) > LAYERS.index(own)
    ]
    assert upward == []


def test_every_package_is_in_the_wheel():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in MODULES}
    assert found <= set(project["tool"]["setuptools"]["packages"])


@pytest.mark.parametrize("command", [["lint"], ["convert", "--to", "gemini"]])
def test_a_plain_run_imports_no_slow_package(command):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "toolschema", *command, "--isolated", "-"],
        input=(ROOT / "fixtures/cases/hard-schemas.json").read_text("utf-8"),
        capture_output=True,
        encoding="utf-8",
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "toolschema.convert.plan" in imported
    assert imported.isdisjoint({"jsonschema", "pydantic", "ruamel.yaml", "mcp"})
