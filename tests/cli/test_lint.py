import json
import subprocess

import pytest

from tests.support import obj, tool
from tests.workspace import BARE, CLEAN, PROSE_ENUM, STALE_IGNORE

DANGLING = [tool(parameters=obj(depth={"$ref": "#/$defs/Gone", "description": "Metres down."}))]
ONE_OF = [
    tool(
        parameters=obj(
            well={"oneOf": [{"type": "string"}, {"type": "integer"}], "description": "Name or id."}
        )
    )
]


def test_clean_file(project):
    project.write("tools.yaml", CLEAN)
    result = project.run("lint", "tools.yaml")
    assert result.exit_code == 0
    assert result.stdout.splitlines()[-1].startswith("Checked 1 tool in 1 file: no problems")


def test_json_report(project):
    project.write("tools.yaml", PROSE_ENUM)
    report = project.report("--select", "missing-enum")
    assert report["summary"] == {"files": 1, "tools": 1, "errors": 0, "warnings": 1, "notes": 0}
    [finding] = report["findings"]
    assert (finding["file"], finding["line"], finding["column"]) == ("tools.yaml", 7, 9)
    assert finding["pointer"] == "/tools/0/parameters/properties/priority"


@pytest.mark.parametrize(
    ("fail_on", "codes"),
    [
        ((), [1, 1, 0]),
        (("--fail-on", "error"), [1, 0, 0]),
        (("--fail-on", "note"), [1, 1, 1]),
        (("--fail-on", "never"), [0, 0, 0]),
    ],
)
def test_fail_on(project, fail_on, codes):
    project.write("tools.yaml", BARE)
    found = []
    for severity in ("error", "warning", "note"):
        project.write("toolschema.toml", f"rules.missing-description.severity = '{severity}'")
        found.append(project.run("lint", *fail_on).exit_code)
    assert found == codes


def test_bad_files_are_reported_and_the_rest_is_linted(project):
    project.write("broken.json", '{"tools": [,]}')
    project.write("package.json", {"name": "app", "version": "1.0.0"})
    project.write("tools.yaml", BARE)
    paths = ["missing.yaml", "broken.json", "package.json", "tools.yaml"]
    result = project.run("lint", "--fail-on", "never", *paths)
    assert result.exit_code == 2
    assert [line.split(":")[1].strip() for line in result.stderr.splitlines()] == paths[:3]
    assert "warning[missing-description]" in result.stdout
    assert "3 files not read" in result.stdout


def test_nothing_read_is_not_called_clean(project):
    result = project.run("lint", "missing.yaml")
    assert (result.exit_code, result.stdout) == (2, "")


def test_select_and_ignore(project):
    project.write("a.tools.yaml", BARE)
    project.write("b.tools.yaml", PROSE_ENUM)
    both = [("a.tools.yaml", "missing-description"), ("b.tools.yaml", "missing-enum")]
    assert project.found("--select", "missing-enum, missing-description") == both
    assert project.found("--select", "missing-enum") == both[1:]
    assert project.found("--ignore", "missing-enum") == both[:1]


def test_as_is_and_target(project):
    project.write("tools.json", ONE_OF)
    assert project.found("--target", "gemini") == []
    assert project.found("--target", "gemini", "--as-is") == [("tools.json", "unsupported-keyword")]
    assert project.found("--target", "anthropic", "--as-is") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            ["--select", "missing-enums"],
            "unknown rule `missing-enums`; did you mean `missing-enum`?",
        ),
        (["--ignore", "zzz"], "unknown rule `zzz`; `toolschema rules` lists them"),
        (["--target", "gemeni"], "unknown target `gemeni`; did you mean `gemini`?"),
        (["--select", "missing-enum", "--ignore", "all"], "no rule is left to run"),
        (["--unsafe-fixes"], "--unsafe-fixes needs --fix or --diff"),
        (["--statistics", "--format", "json"], "--statistics and --diff have no json format"),
        (["--write-baseline"], "--write-baseline needs --baseline FILE"),
        (["--write-baseline", "--diff"], "--write-baseline does not go with"),
        (["--isolated", "--config", "x.toml"], "--config and --isolated exclude each other"),
    ],
)
def test_usage_errors(project, arguments, cause):
    project.write("tools.yaml", CLEAN)
    result = project.run("lint", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"error: {cause}")


def test_statistics(project):
    project.write("a.tools.yaml", BARE)
    project.write("b.tools.yaml", PROSE_ENUM)
    project.write("c.tools.yaml", PROSE_ENUM)
    project.write("d.tools.json", DANGLING)
    rules = "missing-enum,missing-description,dangling-ref"
    assert project.run("lint", "--statistics", "--select", rules).stdout == (
        "1  error    dangling-ref\n"
        "2  warning  missing-enum         2 fixable\n"
        "1  warning  missing-description\n"
        "\n"
        "Checked 4 tools in 4 files: 1 error, 3 warnings.\n"
        "Fixable: 2 with --fix --unsafe-fixes.\n"
    )


def test_fix_makes_only_safe_fixes_unless_asked(project):
    project.write("a.tools.yaml", STALE_IGNORE)
    project.write("b.tools.yaml", PROSE_ENUM)
    result = project.run("lint", "--fix")
    assert (result.exit_code, "Fixed 1 finding." in result.stdout) == (1, True)
    assert (project.read("a.tools.yaml"), project.read("b.tools.yaml")) == (CLEAN, PROSE_ENUM)
    assert project.run("lint", "--fix", "--unsafe-fixes").exit_code == 0
    added = "          enum: [high, medium, low]\n"
    assert project.read("b.tools.yaml") != PROSE_ENUM
    assert project.read("b.tools.yaml").replace(added, "") == PROSE_ENUM


def test_fix_keeps_encoding_and_line_ends(project, tmp_path):
    project.write("tools.yaml", STALE_IGNORE.replace("\n", "\r\n").encode("utf-16"))
    project.run("lint", "--fix")
    assert (tmp_path / "tools.yaml").read_bytes() == CLEAN.replace("\n", "\r\n").encode("utf-16")


@pytest.mark.parametrize("given", [STALE_IGNORE, CLEAN])
def test_fix_of_standard_input_goes_to_standard_output(project, tmp_path, given):
    result = project.run("lint", "--fix", "--format", "json", "-", stdin=given)
    assert (result.exit_code, result.stdout) == (0, CLEAN)
    assert json.loads(result.stderr)["summary"]["tools"] == 1
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "text", [PROSE_ENUM, PROSE_ENUM.rstrip(), "\ufeff" + PROSE_ENUM.replace("\n", "\r\n")]
)
def test_diff_is_a_patch_that_gives_what_fix_gives(project, text):
    for name in ("my tools/a.yaml", "b.yaml"):
        project.write(name, text.encode())
    result = project.run("lint", "--diff", "--unsafe-fixes", "my tools")
    assert (result.exit_code, result.stderr) == (1, "Would fix 1 finding.\n")
    assert project.read("my tools/a.yaml") == text
    subprocess.run(["git", "apply"], input=result.stdout_bytes, check=True, capture_output=True)
    project.run("lint", "--fix", "--unsafe-fixes", "b.yaml")
    assert project.read("my tools/a.yaml") == project.read("b.yaml") != text


def test_diff_with_nothing_to_fix(project):
    project.write("tools.yaml", BARE)
    result = project.run("lint", "--diff")
    assert (result.exit_code, result.stdout) == (0, "")
    assert project.run("lint", "--diff", "missing.yaml").exit_code == 2


def test_diff_tells_of_the_fixes_that_it_holds_back(project):
    project.write("tools.yaml", PROSE_ENUM)
    result = project.run("lint", "--diff")
    assert result.stderr == "Would fix 0 findings, and 1 more with --unsafe-fixes.\n"


@pytest.mark.parametrize(
    ("flags", "has_notes"), [((), False), (("-v",), True), (("--fail-on", "note"), True)]
)
def test_the_hook_shows_what_stops_the_commit(project, flags, has_notes):
    project.write("tools.yaml", PROSE_ENUM)
    result = project.run("lint", "--hook", "tools.yaml", *flags)
    assert "warning[missing-enum]" in result.stdout
    assert ("note[" in result.stdout) is has_notes
