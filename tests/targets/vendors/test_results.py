"""The messages that answer calls. tests/sdk/ has OpenAI's, Anthropic's, Gemini's and MCP's too."""

from dataclasses import dataclass
from datetime import date

import pytest
from pydantic import BaseModel

from tests.recorded import COMPLAINT, OUTPUT, OUTPUT_TEXT, answers, converted, recorded
from toolschema import Call, InvalidCall, UsageError

CALL = Call("get_ticket", {"ticket_id": "T-1"}, "1")


@dataclass
class Refund:
    paid: date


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
        (TimeoutError(), "Error: The tool failed with TimeoutError."),
    ],
)
def test_outputs_as_text(output, text):
    assert converted("openai").results([(CALL, output)])[0]["content"] == text


def test_an_output_that_json_cannot_hold():
    for output in (b"\xff", "\ud800"):
        with pytest.raises(UsageError, match="the output of `get_ticket` cannot be written"):
            converted("gemini").results([(CALL, output)])
