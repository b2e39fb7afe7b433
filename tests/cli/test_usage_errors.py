from pathlib import Path

import pytest

from tests.workspace import CLEAN


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("convert --to openai,gemini", "--to takes one target; `toolschema build` writes"),
        ("convert --to openai --to gemini", "--to takes one target"),
        ("convert --to mcp -o out/", "`out/` is a folder; -o takes the name of a file"),
        ("report -o out/", "`out/` is a folder"),
        ("import tools.yaml -o out/", "`out/` is a folder"),
        ("import localhost:8000/mcp", "for a server, write http://localhost:8000/mcp"),
        ("lint tools.yml", "No such file or directory; did you mean `tools.yaml`?"),
        ("lint other.yaml", "No such file or directory\n"),
        ("lint gone/tools.yaml", "No such file or directory\n"),
        ("lint app.py app.py", "as in `toolschema import app.py:TOOLS -o tools.yaml`"),
        ("lnit", "No such command 'lnit'"),
        ("--nope", "See `toolschema --help`."),
        ("convert", "Missing option '--to' / '--target'. See `toolschema convert --help`."),
        ("convert --to", "'--to' requires an argument"),
        ("lint --unsafe-fix", "--unsafe-fixes"),
        ("report --format md", "'md' is not one of 'text'"),
        ("build", "there is no config; `toolschema build --help` shows"),
    ],
)
def test_a_mistake_gets_one_line_that_says_what_to_type(project, typed, message):
    project.write("tools.yaml", CLEAN)
    project.write("app.py", "def measure(well: str) -> float: ...")
    result = project.run(*typed.split())
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert result.stderr.startswith("error: ")
    assert message in result.stderr
    assert not Path("out").exists()


def test_no_argument_gives_the_help(project):
    assert "Check and convert:\n  lint " in project.run().stderr


@pytest.mark.parametrize("command", ["sync", "build"])
@pytest.mark.parametrize("config", [{}, {"toolschema.toml": 'targets = ["gemini"]'}])
def test_a_hook_with_nothing_to_do_passes(project, command, config):
    for name, text in config.items():
        project.write(name, text)
    result = project.run(command, "--hook")
    assert (result.exit_code, result.stderr.startswith(f"Nothing to {command}: ")) == (0, True)
    assert project.run(command).exit_code == 2


@pytest.mark.parametrize("command", ["lint", "convert", "report", "decode answer.json"])
@pytest.mark.parametrize("option", ["--to", "--target"])
def test_a_target_has_both_spellings(project, command, option):
    project.write("tools.yaml", CLEAN)
    project.write("answer.json", {"candidates": []})
    assert project.run(*command.split(), option, "gemini").exit_code == 0
    assert "`gemini`" in project.run(*command.split(), option, "gemnii").stderr
