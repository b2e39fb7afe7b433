import pytest
from anthropic import Anthropic

import toolschema
from tests.recorded import COMPLAINT, OUTPUT_TEXT, answers, converted, recorded
from tests.sdk.hard import hard_conversion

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
