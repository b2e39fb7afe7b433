"""The messages that answer calls. tests/sdk/ has OpenAI's, Anthropic's, Gemini's and MCP's too."""

from dataclasses import dataclass
from datetime import date
from types import MappingProxyType
from typing import Any

import pytest
from pydantic import BaseModel

from tests.recorded import COMPLAINT, OUTPUT, OUTPUT_TEXT, answers, changed, converted, recorded
from toolschema import Call, InvalidCall, ToolError, UsageError

CALL = Call("get_ticket", {"ticket_id": "T-1"}, "1")


@dataclass
class Refund:
    paid: date


class Connection:
    def __repr__(self):
        return "<Connection password=hunter2>"


class Holder(BaseModel):
    held: Any


class Mean(BaseModel):
    value: float


def test_bedrock_gets_one_message_and_a_status_only_for_errors():
    blocks = [
        {"toolUseId": "tooluse_1", "content": [{"json": OUTPUT}]},
        {"toolUseId": "tooluse_2", "content": [{"text": COMPLAINT}], "status": "error"},
    ]
    assert answers(converted("bedrock"), recorded("bedrock")) == [
        {"role": "user", "content": [{"toolResult": block} for block in blocks]}
    ]


def test_ollama_gets_names():
    assert answers(converted("ollama"), recorded("ollama")) == [
        {"role": "tool", "tool_name": "search_tickets", "content": OUTPUT_TEXT},
        {"role": "tool", "tool_name": "tag_ticket", "content": f"Error: {COMPLAINT}"},
    ]


def test_calls_without_an_id():
    answer = Call("get_ticket", {}), "ok"
    assert converted("openai").results([answer]) == [
        {"role": "function", "name": "get_ticket", "content": "ok"}
    ]
    assert converted("gemini").results([answer])[0]["parts"] == [
        {"functionResponse": {"name": "get_ticket", "response": {"output": "ok"}}}
    ]
    assert converted("bedrock").results([InvalidCall("Again.")])[0]["content"] == [
        {"text": "Again."}
    ]


def test_mcp_structures_only_objects():
    [reply] = converted("mcp").results([(CALL, [1])])
    assert reply["result"] == {"content": [{"type": "text", "text": "[1]"}]}


@pytest.mark.parametrize("target", ["openai", "anthropic", "gemini", "bedrock", "mcp"])
def test_no_calls_need_no_message(target):
    assert converted(target).results([]) == []


@pytest.mark.parametrize(
    ("output", "text"),
    [
        ("Árvíz", "Árvíz"),
        ("", ""),
        (None, "null"),
        ({"város": [1, 2.5]}, '{"város":[1,2.5]}'),
        (Refund(date(2026, 1, 2)), '{"paid":"2026-01-02"}'),
        ([float("nan"), float("-inf")], '["NaN","-Infinity"]'),
        (Mean(value=float("nan")), '{"value":null}'),
        (KeyError("T-1"), "Error: The tool failed with KeyError."),
        (ExceptionGroup("a", [ToolError("b")]), "Error: The tool failed with ExceptionGroup."),
        (ToolError("No such order."), "Error: No such order."),
        (ToolError(), "Error: The tool failed."),
        (MappingProxyType({"a": range(2), "b": {"c": 1}.keys()}), '{"a":[0,1],"b":["c"]}'),
    ],
)
def test_outputs_as_text(output, text):
    assert converted("openai").results([(CALL, output)])[0]["content"] == text


def test_an_output_that_json_cannot_hold():
    for output in (b"\xff", "\ud800"):
        with pytest.raises(UsageError, match="the output of `get_ticket` cannot be written"):
            converted("gemini").results([(CALL, output)])


@pytest.mark.parametrize(
    "output",
    [
        Connection(),
        {"rows": [Connection()]},
        {Connection(): 1},
        Refund(Connection()),
        Holder(held=Connection()),
        {"error": OSError("password=hunter2")},
    ],
)
def test_an_unknown_object_is_refused_and_its_repr_is_not_shown(output):
    with pytest.raises(UsageError, match="an object of type") as raised:
        converted("openai").results([(CALL, output)])
    assert "hunter2" not in str(raised.value)


def test_work_that_has_not_run_is_no_success():
    async def delete():
        pass

    coroutine = delete()
    for output, advice in [(coroutine, "await it"), ([{"a": iter("a")}], "make it a list")]:
        with pytest.raises(UsageError, match=f"that has not run; {advice}"):
            converted("openai").results([(CALL, output)])
    coroutine.close()


def test_an_output_that_holds_itself():
    output = []
    output.append(output)
    with pytest.raises(UsageError, match="Circular reference"):
        converted("openai").results([(CALL, output)])


def test_a_call_without_its_output():
    with pytest.raises(UsageError, match="pair the call to `get_ticket` with its output"):
        converted("openai").results([CALL])


def test_gemini_gets_an_output_with_a_ref_key_as_text():
    [message] = converted("gemini").results([(CALL, [{"$ref": "#/a"}]), (CALL, {"key": "$ref"})])
    outputs = [part["functionResponse"]["response"]["output"] for part in message["parts"]]
    assert outputs == ['[{"$ref":"#/a"}]', {"key": "$ref"}]


def test_ollama_gets_the_id_that_it_gave():
    response = changed(recorded("ollama"), ("message", "tool_calls", 0, "id"), "call_7")
    assert answers(converted("ollama"), response)[0]["tool_call_id"] == "call_7"


def test_a_result_repeats_the_program_that_made_its_call():
    caller = {"type": "program", "caller_id": "p"}
    response = changed(recorded("openai-responses"), ("output", 1, "caller"), caller)
    assert answers(converted("openai-responses-strict"), response)[0]["caller"] == caller
