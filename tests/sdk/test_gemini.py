import pytest
from google.ai.generativelanguage_v1beta import types as protos
from google.genai import Client
from google.protobuf.json_format import ParseDict

import toolschema
from tests.recorded import COMPLAINT, OUTPUT, answers, converted, recorded
from tests.sdk.hard import hard_conversion

QUESTION = {"role": "user", "parts": [{"text": "Any late deliveries?"}]}
TARGETS = ["gemini", "vertex", "gemini-json-schema"]


@pytest.fixture
def ask(vendor):
    with Client() as client:

        def ask(reply, contents=(QUESTION,), config=None):
            vendor.replies.append(reply)
            return client.models.generate_content(model="m", contents=[*contents], config=config)

        yield ask


def parsed(request):
    """Google's parser refuses unknown fields. The SDK respells some keys, and it reads both."""
    tool_fields = {key: request[key] for key in ("tools", "toolConfig") if key in request}
    return ParseDict(tool_fields, protos.GenerateContentRequest.pb()())


@pytest.mark.parametrize("choice", [None, "auto", "required", "none", "get_ticket"])
@pytest.mark.parametrize("target", TARGETS)
def test_a_request_arrives_as_the_same_proto(vendor, ask, target, choice):
    request = converted(target).request(choice)
    ask(recorded("gemini"), config=request)
    assert parsed(vendor.received[0]) == parsed(request)
    assert len(parsed(request).tools[0].function_declarations) == 12


@pytest.mark.parametrize("reshape", [False, True])
@pytest.mark.parametrize("target", TARGETS)
def test_hard_schemas_arrive_as_the_same_proto(vendor, ask, target, reshape):
    request = hard_conversion(target, reshape).request()
    ask(recorded("gemini"), config=request)
    assert parsed(vendor.received[0]) == parsed(request)


def test_a_turn_goes_there_and_back(vendor, ask):
    response = ask(recorded("gemini"))
    turn, results = response.candidates[0].content, answers(converted("gemini"), response)
    assert answers(converted("gemini"), turn) == results
    assert answers(converted("gemini"), response.model_dump()) == results
    ask(recorded("gemini"), [QUESTION, turn, *results])
    sent = vendor.received[1]["contents"][2]
    assert [part["functionResponse"] for part in sent["parts"]] == [
        {"id": "fn_1", "name": "search_tickets", "response": {"output": OUTPUT}},
        {"id": "fn_2", "name": "tag_ticket", "response": {"error": COMPLAINT}},
    ]
    assert ParseDict(results[0], protos.Content.pb()()) == ParseDict(sent, protos.Content.pb()())


def test_a_malformed_call_is_answered_in_words(vendor, ask):
    response = ask({"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]})
    [call] = converted("gemini").calls(response)
    assert isinstance(call, toolschema.InvalidCall)
    ask(recorded("gemini"), [QUESTION, *converted("gemini").results([call])])
    assert vendor.received[1]["contents"][1] == {"role": "user", "parts": [{"text": str(call)}]}


def test_a_blocked_prompt_has_no_calls(ask):
    assert converted("gemini").calls(ask({"promptFeedback": {"blockReason": "SAFETY"}})) == []
