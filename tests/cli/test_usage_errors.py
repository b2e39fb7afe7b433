from pathlib import Path

import pytest

from tests.workspace import CLEAN


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("check", "unknown command `check`; did you mean `lint`?"),
        ("tools.yaml", "did you mean `toolschema lint tools.yaml`?"),
        ("-v", "unknown option `-v`; see `toolschema --help`"),
        ("convert", "missing option `--to`; see `toolschema convert --help`"),
        ("convert --target gemini", "unknown option `--target`; did you mean `--to`?"),
        ("lint --to gemini", "unknown option `--to`; did you mean `--target`?"),
        ("decode --to gemini", "unknown option `--to`; did you mean `--from`?"),
        ("lint --unsafe-fix", "did you mean `--unsafe-fixes`?"),
        ("lint --quiet", "unknown option `--quiet`; see `toolschema lint --help`"),
        ("report --format md", "`md` is not one of `text`, `json`, `markdown`, `html`"),
        ("convert --to openai,gemini", "--to takes one target; `toolschema build` writes"),
        ("convert --to openai --to gemini", "--to takes one target"),
        ("convert --to mcp -o out/", "`out/` is a folder; -o takes the name of a file"),
        ("report -o out/", "`out/` is a folder"),
        ("import tools.yaml -o out/", "`out/` is a folder"),
        ("import --stdio npx -y server", 'write --stdio "COMMAND ARGUMENTS"'),
        ("import localhost:8000/mcp", "for a server, write http://localhost:8000/mcp"),
        ("lint tools.yml", "No such file or directory; did you mean `tools.yaml`?"),
        ("lint other.yaml", "No such file or directory\n"),
        ("lint gone/tools.yaml", "No such file or directory\n"),
        ("lint app.py app.py", "as in `toolschema import app.py:TOOLS -o tools.yaml`"),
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
    assert "Commands:" in project.run().stderr
