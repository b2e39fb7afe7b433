"""A `$ref` to another file of the project."""

import json
from pathlib import Path

import pytest

import toolschema
from tests.support import obj, tool

MONEY = """\
$defs:
  Money:
    type: object
    properties:
      cents: {type: integer, default: many}
      currency: {$ref: "#/$defs/Currency"}
  Currency: {$ref: "codes/currency list.json"}
"""


def write_spec(ref, name="app/tools.json", **fields):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(json.dumps([tool(parameters=obj(price={"$ref": ref}), **fields)]))
    return name


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    root = tmp_path / "project"
    (root / ".git").mkdir(parents=True)
    (root / "common/codes").mkdir(parents=True)
    monkeypatch.chdir(root)
    Path("common/money.yaml").write_text(MONEY)
    Path("common/codes/currency list.json").write_text('{"type": "string", "enum": ["HUF"]}')
    (tmp_path / "secret.json").write_text('{"const": "hunter2"}')


def errors(source):
    return [f.message for f in toolschema.load(source).lint() if f.severity == "error"]


def test_each_reference_is_relative_to_its_own_file():
    conversion = toolschema.load(write_spec("../common/money.yaml#/$defs/Money")).convert(
        "anthropic"
    )
    definitions = conversion.tools[0]["input_schema"]["$defs"]
    assert list(definitions) == ["Money", "Currency", "currency_list"]
    assert definitions["currency_list"]["enum"] == ["HUF"]


def test_a_finding_points_into_the_other_file():
    toolset = toolschema.load(write_spec("../common/money.yaml#/$defs/Money"))
    [finding] = toolset.lint(select=["invalid-value"])
    assert (Path(finding.file), finding.line) == (Path("common/money.yaml"), 5)
    assert finding.pointer == "/$defs/Money/properties/cents/default"


def test_a_finding_in_a_file_that_two_specs_use_is_given_once_and_not_fixed(project):
    project.write("common.yaml", "type: str\n")
    for name in "ab":
        write_spec("common.yaml", f"{name}.tools.json")
    result = project.run(
        "lint", "--fix", "--select", "invalid-schema", "a.tools.json", "b.tools.json"
    )
    assert result.stdout.count("common.yaml:1:1: error[invalid-schema]") == 1
    assert "Fix" not in result.stdout
    assert Path("common.yaml").read_text() == "type: str\n"


@pytest.mark.parametrize(
    ("ref", "cause"),
    [
        ("../../secret.json", "it is outside the project"),
        ("link.json", "it is outside the project"),
        ("/etc/hostname", "not a relative path"),
        ("../.git", "not a JSON or YAML file"),
        ("gone.json", "cannot read it"),
        ("../common/money.yaml#/$defs/Coin", "points at nothing"),
        ("https://example.com/money.json", "is outside this file"),
        ("file:///etc/hostname", "is outside this file"),
    ],
)
def test_what_is_not_followed(ref, cause):
    name = write_spec(ref)
    Path("app/link.json").symlink_to("../../secret.json")
    [message] = errors(name)
    assert cause in message


def test_without_git_the_project_is_the_files_own_folder():
    Path(".git").rmdir()
    assert "outside the project" in errors(write_spec("../common/money.yaml#/$defs/Money"))[0]


@pytest.mark.parametrize(
    "entry",
    [
        lambda schema: {"name": "a", "inputSchema": schema},
        lambda schema: {"name": "a", "input_schema": schema},
        lambda schema: tool(parameters=schema) | {"x-toolschema-source": {"name": "shop"}},
    ],
)
def test_a_tool_that_may_come_from_a_server_cannot_refer_to_a_file(entry):
    Path("tools.json").write_text(json.dumps([entry(obj(v={"$ref": "common/money.yaml"}))]))
    assert "is outside this file" in errors("tools.json")[0]


def test_parsed_data_names_no_file():
    source = [tool(parameters=obj(v={"$ref": "common/money.yaml"}))]
    assert "is outside this file" in errors(source)[0]
