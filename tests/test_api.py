import copy
import json
import subprocess
import sys

import pytest
from pydantic import BaseModel

import toolschema
from tests.recorded import FIXTURES, SPEC
from tests.support import obj, tool
from tests.workspace import CLEAN, PROSE_ENUM

FLAWED = FIXTURES / "flawed.tools.yaml"


class Refund(BaseModel):
    """Pay money back."""

    amount: float


def get_ticket(ticket_id: str):
    """Read one ticket."""


def rules(findings):
    return {finding.rule for finding in findings}


def test_the_public_names():
    assert [getattr(toolschema, name).__name__ for name in toolschema.__all__] == [
        *("Call", "Conversion", "ConversionError", "Error", "Finding"),
        *("InputError", "InvalidCall", "Project", "ToolError", "ToolSet", "UsageError"),
        *("load", "load_project"),
    ]
    assert not hasattr(toolschema, "locate")


@pytest.mark.parametrize("name", ["ConversionError", "InputError", "InvalidCall", "UsageError"])
def test_every_error_has_one_base(name):
    assert issubclass(getattr(toolschema, name), toolschema.Error)


def test_a_good_call_needs_no_slow_package():
    program = """if True:
        import sys, toolschema
        toolschema.load({"name": "a", "parameters": {}}).convert("gemini").decode("a", {})
        print({"click", "jsonschema", "pydantic", "ruamel.yaml"} & {*sys.modules})
    """
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@pytest.mark.parametrize("path", [SPEC, str(SPEC)])
def test_load_a_path(path):
    tools = toolschema.load(path)
    assert tools.names[:2] == ["search_tickets", "get_ticket"]
    assert repr(tools) == f"<ToolSet of 12 from {SPEC}>"


def test_load_python_objects():
    assert toolschema.load(get_ticket).names == ["get_ticket"]
    assert toolschema.load([Refund, get_ticket, tool()]).names == ["Refund", "get_ticket", "probe"]


@pytest.mark.parametrize("source", ["gone.yaml", "os:getcwd", {}, [], None, {"tools": {1}}])
def test_what_cannot_be_loaded(source):
    with pytest.raises(toolschema.InputError):
        toolschema.load(source)


def test_a_bad_schema_is_a_finding():
    [finding] = toolschema.load(tool(parameters={"type": "dict"})).lint(select="invalid-schema")
    assert (finding.severity, finding.pointer, finding.line) == ("error", "/parameters/type", None)


def test_data_is_neither_changed_nor_kept():
    data = [tool(parameters=obj(unit={"const": "m", "nullable": True}))]
    before, tools = copy.deepcopy(data), toolschema.load(data)
    tools.lint()
    first = tools.convert("openai-strict").tools
    assert data == before
    data[0]["parameters"]["properties"].clear()
    assert tools.convert("openai-strict").tools == first


def test_lint_agrees_with_the_command(project):
    project.write("tools.yaml", FLAWED.read_bytes())
    findings = toolschema.load("tools.yaml").lint(["gemini"])
    report = project.report("--isolated", "--target", "gemini", "tools.yaml")
    assert json.loads(json.dumps([f.to_dict() for f in findings])) == report["findings"]


def test_lint_options():
    tools = toolschema.load(FLAWED)
    assert rules(tools.lint(select=["missing-enum"])) == {"missing-enum"}
    assert rules(tools.lint()) - rules(tools.lint(ignore="missing-enum")) == {"missing-enum"}
    severities = [
        {f.severity for f in tools.lint("gemini", select="unsupported-keyword", as_is=as_is)}
        for as_is in (False, True)
    ]
    assert ["error" in each for each in severities] == [False, True]


def test_convert_options():
    tools = toolschema.load(SPEC)
    [sent] = tools.convert("anthropic", strict=True, only="get_ticket").tools
    assert (sent["name"], sent["strict"]) == ("get_ticket", True)


def test_an_empty_choice_of_tools_does_not_mean_all():
    with pytest.raises(toolschema.UsageError, match="names no tool"):
        toolschema.load(SPEC).convert("anthropic", only=[])


def test_mistyped_names():
    tools = toolschema.load(SPEC)
    with pytest.raises(toolschema.UsageError, match="did you mean `gemini`"):
        tools.convert("gemeni")
    with pytest.raises(toolschema.UsageError, match="did you mean `missing-enum`"):
        tools.lint(select=["missing-enums"])


def test_an_empty_list_of_targets_means_the_default():
    tools = toolschema.load(tool(name="a name"))
    assert "invalid-name" in rules(tools.lint([]))
    assert [f.to_dict() for f in tools.lint([])] == [f.to_dict() for f in tools.lint()]


def test_several_paths_a_folder_and_a_sum_are_one_set(project):
    project.write("specs/a.json", [tool(name="first"), tool(name="twice")])
    project.write("specs/b.json", [tool(name="twice")])
    a, b = "specs/a.json", "specs/b.json"
    load = toolschema.load
    for tools in (load([a, b, a]), load("specs"), load(a) + load(b)):
        assert tools.names == ["first", "twice", "twice"]
        assert "duplicate-name" in rules(tools.lint())


def test_one_unreadable_path_fails_the_load(project):
    project.write("a.json", [tool()])
    with pytest.raises(toolschema.InputError, match=r"gone\.json"):
        toolschema.load(["a.json", "gone.json"])


@pytest.fixture
def app(project):
    project.write("app/tools.yaml", PROSE_ENUM + CLEAN.removeprefix("tools:\n"))
    project.write(
        "app/toolschema.toml",
        """
        rules.missing-enum.severity = "error"
        build = [{to = "openai", output = "out/a.json", strict = true, only = ["open_ticket"]}]
        """,
    )
    return toolschema.load_project("app")


def test_a_project_lints_with_its_config_and_baseline(project, app):
    assert [f.rule for f in app.lint() if f.severity == "error"] == ["missing-enum"]
    config = "app/toolschema.toml"
    project.write(config, "baseline = 'old.json'\n" + project.read(config))
    project.run("lint", "--config", config, "--write-baseline")
    assert "missing-enum" not in rules(toolschema.load_project(config).lint())


def test_a_project_converts_as_its_build_entry_does(project, app, monkeypatch):
    monkeypatch.chdir("app")
    project.run("build")
    assert app.conversion("out/a.json").tools == json.loads(project.read("out/a.json"))
    with pytest.raises(toolschema.UsageError, match=r"the config builds `out/a\.json`"):
        app.conversion("b.json")


def test_a_project_does_not_pass_over_a_broken_spec(project, app):
    project.write("app/more.tools.yaml", "tools: [")
    for use in (app.lint, lambda: app.conversion("out/a.json")):
        with pytest.raises(toolschema.InputError, match=r"more\.tools\.yaml"):
            use()


def test_a_project_that_does_not_exist(project):
    with pytest.raises(toolschema.InputError, match="gone"):
        toolschema.load_project("gone")
