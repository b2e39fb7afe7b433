import json
from pathlib import Path

import pytest

from tests.recorded import SPEC, converted
from tests.support import obj, tool
from tests.workspace import CLEAN

MAP = tool("label", parameters=obj(labels={"type": "object", "additionalProperties": True}))
BROKEN = tool("broken", parameters=obj(a={"$ref": "#/$defs/Gone"}))


@pytest.fixture
def convert(project):
    def convert(*arguments, tools=None):
        project.write("tools.json" if tools else "tools.yaml", tools or SPEC.read_bytes())
        return project.run("convert", *arguments)

    return convert


def test_data_goes_to_stdout_and_losses_to_stderr(convert):
    result = convert("--to", "openai-strict")
    assert (result.exit_code, json.loads(result.stdout)) == (0, converted("openai-strict").tools)
    loss, summary, nulls = result.stderr.splitlines()
    assert loss.startswith("tools.yaml:127:11: loosened: tag_ticket: ")
    assert summary == "Converted 12 tools for openai-strict: 11 exact, 1 loosened."
    assert nulls.startswith("A field that is left out arrives as null.")


def test_the_report_is_short_unless_verbose(convert):
    short = convert("--to", "anthropic", "--strict").stderr.splitlines()
    assert short[3:-1] == ["and 2 more (`convert --verbose` lists all)"]
    full = convert("--to", "anthropic", "--strict", "--verbose").stderr.splitlines()
    assert len(full) == len(converted("anthropic-strict").findings) + 1
    assert any(": exact: " in line for line in full)


@pytest.mark.parametrize("output", ["-", "out/tools.json"])
def test_output(project, convert, output):
    result = convert("--to", "mcp", "-o", output)
    written = result.stdout if output == "-" else project.read(output)
    assert written == json.dumps(converted("mcp").tools, indent=2) + "\n"


def test_an_input_is_never_overwritten(project, convert):
    result = convert("--to", "mcp", "-o", "./tools.yaml")
    assert (result.exit_code, "is also an input" in result.stderr) == (2, True)
    assert Path("tools.yaml").read_bytes() == SPEC.read_bytes()


def test_a_refusal_leaves_the_old_file(project, convert):
    project.write("out.json", "\n")
    result = convert("--to", "gemini", "-o", "out.json", tools=[tool(), BROKEN])
    assert (result.exit_code, project.read("out.json")) == (1, "\n")
    assert ": refused: broken: " in result.stderr
    assert result.stderr.endswith("Nothing was written; --skip-invalid leaves such tools out.\n")


def test_skip_invalid(convert):
    result = convert("--to", "anthropic", "--skip-invalid", tools=[tool(), BROKEN])
    assert (result.exit_code, len(json.loads(result.stdout))) == (0, 1)
    assert result.stderr.endswith("Converted 1 tool for anthropic: 1 exact, 1 left out.\n")
    alone = convert("--to", "anthropic", "--skip-invalid", tools=[BROKEN])
    assert (alone.exit_code, alone.stderr.splitlines()[-1]) == (1, "Nothing was written.")


def test_fail_on_loss_lets_a_reshape_pass(convert):
    failed = convert("--to", "gemini", "--fail-on-loss", tools=[MAP])
    assert (failed.exit_code, failed.stdout) == (1, "")
    assert ": fallback: label: " in failed.stderr
    assert "  help: " in failed.stderr
    assert convert("--to", "gemini", "--fail-on-loss", "--reshape", tools=[MAP]).exit_code == 0


@pytest.mark.parametrize("other", [{"type": "web_search"}, {"type": "custom", "name": "run_sql"}])
def test_a_tool_without_a_schema_is_a_loss_unless_others_are_chosen(convert, other):
    tools, flags = [{"type": "function", **tool("look")}, other], ("--to", "mcp", "--fail-on-loss")
    failed = convert(*flags, tools=tools)
    assert (failed.exit_code, failed.stdout) == (1, "")
    assert "it is left out" in failed.stderr
    assert convert(*flags, "--only", "look", tools=tools).exit_code == 0


def test_the_flag_wins_over_the_configs_reshape(project, convert):
    project.write("toolschema.toml", "reshape = true\n")
    assert "1 reshaped" in convert("--to", "gemini", tools=[MAP]).stderr
    assert "1 fell back" in convert("--to", "gemini", "--no-reshape", tools=[MAP]).stderr


def test_request(convert):
    flags = "--request", "--tool-choice", "get_ticket", "--no-parallel", "--only", "get_ticket"
    request = json.loads(convert("--to", "openai", *flags).stdout)
    assert [each["function"]["name"] for each in request["tools"]] == ["get_ticket"]
    assert request["tool_choice"]["function"] == {"name": "get_ticket"}
    assert request["parallel_tool_calls"] is False


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--to gemeni", "did you mean `gemini`"),
        ("--to openai --no-parallel", "need --request"),
        ("--to openai --tool-choice auto", "need --request"),
        ("--to gemini --request --no-parallel", "no way to turn parallel calls off"),
        ("--to openai --only ,", "no tool is named"),
        ("--to openai --only get_tiket", "did you mean `get_ticket`"),
        ("--to openai gone.yaml", "gone.yaml"),
    ],
)
def test_usage_errors(convert, arguments, cause):
    result = convert(*arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_users_text_cannot_steer_a_terminal(convert):
    steering = "\x1b[2J\x9b\u202e"
    members = {f"a{steering}": {"type": "object"}}
    tools = [tool(description=f"Mély {steering}", parameters=obj(**members))]
    result = convert("--to", "openai-strict", tools=tools)
    assert json.loads(result.stdout)[0]["function"]["description"] == f"Mély {steering}"
    assert "Mély" in result.stdout
    assert not {"\x1b", "\x9b", "\u202e"} & set(result.stdout + result.stderr)


def test_the_config_is_not_overwritten_either(project):
    project.write("tools.yaml", CLEAN)
    project.write("toolschema.toml", 'files = ["tools.yaml"]')
    result = project.run("convert", "--to", "gemini", "-o", "toolschema.toml")
    assert (result.exit_code, project.read("toolschema.toml")) == (2, 'files = ["tools.yaml"]')


def test_one_cause_does_not_crowd_out_the_others(convert):
    many = [tool(f"probe_{number}") for number in range(40)]
    lines = convert("--to", "anthropic-strict", tools=[*many, MAP]).stderr.splitlines()
    assert [line.split()[0] == "help:" for line in lines[:4]] == [False, False, False, True]
    assert any("label: `labels` is a free-form object" in line for line in lines)
    assert lines[-2] == "and 17 more (`convert --verbose` lists all)"


@pytest.mark.parametrize(
    ("only", "names"), [("c, a", ["a", "c"]), ("a,b", ["a_b"]), ("b,a", ["a", "b"])]
)
def test_only_takes_a_list_unless_a_tool_has_that_name(convert, only, names):
    tools = [tool(name) for name in ("a", "b", "c", "a,b")]
    result = convert("--to", "anthropic", "--reshape", "--only", only, tools=tools)
    assert [entry["name"] for entry in json.loads(result.stdout)] == names
