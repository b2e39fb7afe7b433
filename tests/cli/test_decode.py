import json

import pytest

from tests.recorded import COMPLAINT, FIXTURES, GOOD, SPEC, recorded
from tests.support import obj, tool


def turn(name, arguments):
    return {"content": [{"type": "tool_use", "id": "1", "name": name, "input": arguments}]}


VALID, INVALID = turn("search_tickets", GOOD), turn("search_tickets", {})


def lines(*responses):
    return "".join(json.dumps(response) + "\n" for response in responses)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def decode(project):
    def decode(text, *flags, spec=str(SPEC)):
        return project.run("decode", "--from", "anthropic", *flags, spec, "-", stdin=text)

    return decode


@pytest.mark.parametrize("file", sorted((FIXTURES / "responses").iterdir()), ids=lambda f: f.name)
def test_each_recording(project, file):
    result = project.run("decode", "--from", file.stem, "--strict", str(SPEC), str(file))
    good, bad = records(result)
    assert (good["name"], good["arguments"], "error" in good) == ("search_tickets", GOOD, False)
    assert bad["error"] == COMPLAINT
    assert (result.exit_code, result.stderr) == (1, "1 of 2 calls valid (50%).\n")


@pytest.mark.parametrize("text", [lines(VALID, VALID), json.dumps([VALID, VALID], indent=2)])
def test_lines_or_a_list(decode, text):
    result = decode(text)
    assert records(result) == [{"id": "1", "name": "search_tickets", "arguments": GOOD}] * 2
    assert (result.exit_code, result.stderr) == (0, "2 of 2 calls valid (100%).\n")


def test_one_bad_call_has_its_line_and_is_not_rounded_away(decode):
    result = decode(lines(*[VALID] * 299, INVALID))
    assert records(result)[-1]["line"] == 300
    assert result.stderr == "299 of 300 calls valid (99%).\n"


def test_no_calls(decode):
    result = decode(lines({"content": []}))
    assert (result.exit_code, result.stdout, result.stderr) == (0, "", "No calls.\n")


def test_a_record_that_is_no_response_does_not_stop_the_rest(decode):
    result = decode(lines(recorded("gemini"), VALID))
    assert (result.exit_code, len(records(result))) == (2, 1)
    assert result.stderr.startswith("error: <stdin>:1:1: this is not a whole response from Anth")


@pytest.mark.parametrize("text", ["", '{"content": [', lines(recorded("openai"))])
def test_nothing_to_read_is_not_a_pass(decode, text):
    result = decode(text)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)


def test_only_one_standard_input(decode):
    result = decode("", spec="-")
    assert (result.exit_code, "only one of" in result.stderr) == (2, True)


def test_options_are_those_of_convert(project, decode):
    project.write("tools.json", [tool("wells.probe", parameters=obj()), tool()])
    text = lines(turn("wells_probe", {}))
    assert records(decode(text, "--reshape", spec="tools.json"))[0]["name"] == "wells.probe"
    forgotten = decode(text, spec="tools.json")
    assert "There is no tool named" in records(forgotten)[0]["error"]
    assert "convert with --reshape" in forgotten.stderr
    refused = decode(text, "--only", "wells.probe", spec="tools.json")
    assert (refused.exit_code, refused.stdout) == (1, "")
