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
        ("convert", "Missing option '--to'. See `toolschema convert --help`."),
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
