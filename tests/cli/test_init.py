import json
import re

from jsonschema import Draft7Validator

from toolschema.files.read import read_document


def test_starter_lints_clean_and_fits_the_schema_it_names(project):
    assert project.run("init", "my agent/a.tools.yaml").exit_code == 0
    assert project.run("lint").exit_code == project.run("lint", "my agent").exit_code == 0
    first_line = project.read("my agent/a.tools.yaml").splitlines()[0]
    [schema] = re.findall(r"^# yaml-language-server: \$schema=\./(.*)", first_line)
    text = project.read(f"my agent/{schema}")
    assert Draft7Validator(json.loads(text)).is_valid(read_document("my agent/a.tools.yaml").value)
    assert project.run("init", "--print-schema").stdout == text


def test_nothing_is_overwritten(project):
    project.write("toolschema.schema.json", "mine")
    assert project.run("init").stderr.startswith("Wrote tools.yaml.\n\nNext:")
    project.write("tools.yaml", "mine")
    result = project.run("init")
    assert (result.exit_code, "exists already" in result.stderr) == (2, True)
    assert project.read("tools.yaml") == project.read("toolschema.schema.json") == "mine"


def test_the_starter_is_not_written_under_a_json_name(project, tmp_path):
    assert project.run("init", "tools.json").exit_code == 2
    assert list(tmp_path.iterdir()) == []
