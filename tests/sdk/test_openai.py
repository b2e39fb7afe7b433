import pytest
from openai import OpenAI
from openai.types.chat import ChatCompletion
from openai.types.responses import NamespaceTool, ToolSearchTool

import toolschema
from tests.recorded import COMPLAINT, OUTPUT_TEXT, answers, converted, recorded
from tests.sdk.hard import hard_conversion
from tests.streams import streamed
from tests.support import tool

pytestmark = pytest.mark.sdk

QUESTION = {"role": "user", "content": "Any late deliveries?"}


@pytest.fixture
def client(vendor):
    with OpenAI(max_retries=0) as client:
        yield client


@pytest.mark.parametrize("choice", [None, "auto", "required", "none", "get_ticket"])
@pytest.mark.parametrize("form", ["", "-strict"])
def test_both_apis_send_a_request_unchanged(vendor, client, form, choice):
    vendor.replies += [recorded("openai"), recorded("openai-responses")]
    chat = converted(f"openai{form}").request(choice, parallel=False)
    responses = converted(f"openai-responses{form}").request(choice, parallel=False)
    client.chat.completions.create(model="m", messages=[QUESTION], **chat)
    client.responses.create(model="m", input=[QUESTION], **responses)
    assert vendor.received == [
        {"model": "m", "messages": [QUESTION], **chat},
        {"model": "m", "input": [QUESTION], **responses},
    ]


@pytest.mark.parametrize("reshape", [False, True])
def test_hard_schemas_are_sent_unchanged(vendor, client, reshape):
    vendor.replies.append(recorded("openai"))
    conversion = hard_conversion("openai-strict", reshape)
    client.chat.completions.create(model="m", messages=[QUESTION], **conversion.request())
    assert vendor.received[0]["tools"] == conversion.tools


def test_a_chat_turn_goes_there_and_back(vendor, client):
    vendor.replies += [recorded("openai")] * 2
    conversion = converted("openai-strict")
    response = client.chat.completions.create(model="m", messages=[QUESTION])
    message = response.choices[0].message
    assert answers(conversion, message) == answers(conversion, response)
    history = [QUESTION, message, *answers(conversion, response)]
    client.chat.completions.create(model="m", messages=history)
    assert vendor.received[1]["messages"][2:] == [
        {"role": "tool", "tool_call_id": "call_1", "content": OUTPUT_TEXT},
        {"role": "tool", "tool_call_id": "call_2", "content": f"Error: {COMPLAINT}"},
    ]


def test_a_responses_turn_is_answered_by_call_id(vendor, client):
    vendor.replies += [recorded("openai-responses")] * 2
    response = client.responses.create(model="m", input=[QUESTION])
    results = answers(converted("openai-responses-strict"), response)
    client.responses.create(model="m", input=[QUESTION, *response.output, *results])
    assert vendor.received[1]["input"][-2:] == [
        {"type": "function_call_output", "call_id": "call_1", "output": OUTPUT_TEXT},
        {"type": "function_call_output", "call_id": "call_2", "output": f"Error: {COMPLAINT}"},
    ]


def test_an_answer_in_words_has_no_calls():
    data = recorded("openai")
    data["choices"][0]["message"] = {"role": "assistant", "content": "None."}
    assert converted("openai").calls(ChatCompletion.model_validate(data)) == []


@pytest.mark.filterwarnings("error")
def test_a_compatible_server_may_send_what_the_types_do_not_allow(vendor, client):
    data = recorded("openai")
    function = {"name": "get_ticket", "arguments": {"ticket_id": "T-1"}}
    data["choices"][0]["message"]["tool_calls"] = [{"id": 7, "function": function}]
    vendor.replies.append(data)
    response = client.chat.completions.create(model="m", messages=[QUESTION])
    [call] = converted("openai").calls(response)
    assert (call.id, call.arguments) == (7, {"ticket_id": "T-1"})


def test_the_events_of_the_chat_stream_helper(vendor, client):
    vendor.replies.append(streamed("openai"))
    with client.chat.completions.stream(model="m", messages=[QUESTION]) as stream:
        response = converted("openai").assemble(list(stream))
    assert response == recorded("openai")
    ChatCompletion.model_validate(response)


def test_the_events_of_the_responses_stream_helper(vendor, client):
    vendor.replies.append(streamed("openai-responses"))
    with client.responses.stream(model="m", input=[QUESTION]) as stream:
        response = converted("openai-responses").assemble(stream)
    assert response["output"] == recorded("openai-responses")["output"]


def test_namespaces_and_tool_search_fit_the_sdks_types():
    member = {"type": "function", **tool(defer_loading=True)}
    namespace = {"type": "namespace", "name": "wells", "description": "Wells.", "tools": [member]}
    tools = toolschema.load([namespace]).convert("openai-responses").request()["tools"]
    parsed = [NamespaceTool.model_validate(tools[0]), ToolSearchTool.model_validate(tools[1])]
    assert [each.to_dict() for each in parsed] == tools
    assert parsed[0].tools[0].model_extra == {}
