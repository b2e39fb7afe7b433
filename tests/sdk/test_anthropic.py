import pytest
from anthropic import Anthropic
from anthropic.types import ToolSearchToolBm25_20251119Param
from pydantic import TypeAdapter

import toolschema
from tests.recorded import COMPLAINT, OUTPUT_TEXT, answers, converted, recorded
from tests.sdk.hard import hard_conversion
from tests.streams import streamed
from tests.support import obj, tool

pytestmark = pytest.mark.sdk

QUESTION = {"role": "user", "content": "Any late deliveries?"}
BASE = {"model": "m", "max_tokens": 100, "messages": [QUESTION]}


@pytest.fixture
def client(vendor):
    vendor.replies += [recorded("anthropic")] * 2
    with Anthropic(max_retries=0) as client:
        yield client


@pytest.mark.parametrize("choice", [None, "auto", "required", "none", "get_ticket"])
@pytest.mark.parametrize("target", ["anthropic", "anthropic-strict"])
def test_a_request_is_sent_unchanged(vendor, client, target, choice):
    request = converted(target).request(choice, parallel=False)
    client.messages.create(**BASE, **request)
    assert vendor.received == [BASE | request]


@pytest.mark.parametrize("reshape", [False, True])
def test_hard_schemas_are_sent_unchanged(vendor, client, reshape):
    conversion = hard_conversion("anthropic-strict", reshape)
    client.messages.create(**BASE, **conversion.request())
    assert vendor.received[0]["tools"] == conversion.tools


def test_a_turn_goes_there_and_back(vendor, client):
    response = client.messages.create(**BASE)
    turn = {"role": "assistant", "content": response.content}
    results = answers(converted("anthropic"), response)
    assert answers(converted("anthropic"), turn) == results
    client.messages.create(**BASE | {"messages": [QUESTION, turn, *results]})
    blocks = [
        {"type": "tool_result", "tool_use_id": "toolu_1", "content": OUTPUT_TEXT},
        {"type": "tool_result", "tool_use_id": "toolu_2", "content": COMPLAINT, "is_error": True},
    ]
    assert vendor.received[1]["messages"][2:] == [{"role": "user", "content": blocks}]


def test_its_response_is_not_taken_for_an_openai_turn_without_calls(client):
    with pytest.raises(toolschema.InputError, match="has calls from Anthropic"):
        converted("openai").calls(client.messages.create(**BASE))


def test_the_events_of_the_sdks_stream_helper(vendor, client):
    vendor.replies.insert(0, [*streamed("anthropic"), {"type": "message_stop"}])
    with client.messages.stream(**BASE) as stream:
        events = list(stream)
    assert converted("anthropic").assemble(events) == recorded("anthropic")


def test_a_dropped_stream_does_not_run_with_its_filter_gone(vendor, client):
    text = {"type": "string"}
    parameters = obj(["project"], project=text, only_status=text)
    conversion = toolschema.load(tool("delete", parameters=parameters)).convert("anthropic")
    block = {"type": "tool_use", "id": "1", "name": "delete", "input": {}}
    delta = {"type": "input_json_delta", "partial_json": '{"project":"web","only_status":"clo'}
    events = [
        streamed("anthropic")[0],
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
    ]
    vendor.replies.insert(0, events)
    with client.messages.stream(**BASE) as stream:
        message = stream.get_final_message()
    assert message.content[0].input == {"project": "web"}  # what the SDK makes of it
    [call] = conversion.calls(message)
    assert isinstance(call, toolschema.InvalidCall)


def test_the_tool_search_is_one_that_the_sdk_knows():
    request = toolschema.load(tool(defer_loading=True)).convert("anthropic").request()
    search = request["tools"][-1]
    assert TypeAdapter(ToolSearchToolBm25_20251119Param).validate_python(search) == search
