"""Vendors whose API is like Chat Completions, through their own SDKs or OpenAI's."""

import groq
import ollama
import openai
import pytest
from mistralai.client import Mistral

from tests.recorded import GOOD, answers, changed, converted, recorded
from tests.sdk.hard import hard_conversion
from tests.streams import chat, streamed

pytestmark = pytest.mark.sdk

QUESTION = {"role": "user", "content": "Any late deliveries?"}
FIRST_CALL = ("choices", 0, "message", "tool_calls", 0, "function")
USAGE = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
ARGUMENTS = '{"query": "late delivery", "limit": 3}'
RESPONSE = changed(recorded("openai"), (*FIRST_CALL, "arguments"), ARGUMENTS) | {"usage": USAGE}


@pytest.fixture
def ask_groq(vendor):
    with groq.Groq(api_key="dummy", base_url=vendor.url, max_retries=0) as client:
        yield lambda **fields: client.chat.completions.create(model="m", **fields)


@pytest.fixture
def ask_mistral(vendor):
    with Mistral(api_key="dummy", server_url=vendor.url) as client:

        def ask(stream=False, **fields):
            return (client.chat.stream if stream else client.chat.complete)(model="m", **fields)

        yield ask


@pytest.fixture
def ask_openai(vendor):
    with openai.OpenAI(max_retries=0) as client:
        yield lambda **fields: client.chat.completions.create(model="m", **fields)


@pytest.fixture(params=["deepseek", "groq", "kimi", "llama-cpp", "mistral", "xai"])
def target(request):
    return request.param


@pytest.fixture
def ask(request, target):
    sdk = target if target in ("groq", "mistral") else "openai"
    return request.getfixturevalue(f"ask_{sdk}")


@pytest.mark.parametrize("choice", ["auto", "required", "none", "get_ticket"])
def test_a_request_is_sent_unchanged(vendor, ask, target, choice):
    vendor.replies.append(RESPONSE)
    request = converted(target).request(choice, parallel=False)
    ask(messages=[QUESTION], **request)
    assert {key: vendor.received[0][key] for key in request} == request


@pytest.mark.parametrize("strict", [False, True])
def test_hard_schemas_are_sent_unchanged(vendor, ask, target, strict):
    vendor.replies.append(RESPONSE)
    conversion = hard_conversion(target, reshape=True, strict=strict)
    ask(messages=[QUESTION], **conversion.request())
    assert vendor.received[0]["tools"] == conversion.tools


def test_a_turn_goes_there_and_back(vendor, ask, target):
    vendor.replies += [RESPONSE] * 2
    response = ask(messages=[QUESTION])
    results = answers(converted(target), response)
    ask(messages=[QUESTION, response.choices[0].message, *results])
    assert vendor.received[1]["messages"][2:] == results


def test_a_stream_goes_there_and_back(vendor, ask, target):
    events = list(chat(RESPONSE))
    for event in events:  # Mistral's SDK needs a name in every piece
        for entry in event["choices"][0]["delta"].get("tool_calls", ()):
            entry["function"].setdefault("name", "")
    vendor.replies += [events, RESPONSE]
    response = converted(target).assemble(ask(messages=[QUESTION], stream=True))
    message = response["choices"][0]["message"]
    assert message == RESPONSE["choices"][0]["message"]
    results = answers(converted(target), response)
    ask(messages=[QUESTION, message, *results])
    assert vendor.received[1]["messages"][2:] == results


@pytest.mark.parametrize("reason", ["model_length", "error"])
def test_mistrals_own_reasons(vendor, ask_mistral, reason):
    vendor.replies.append(changed(RESPONSE, ("choices", 0, "finish_reason"), reason))
    first, _ = converted("mistral").calls(ask_mistral(messages=[QUESTION]))
    assert f"(`{reason}`), so this call was not run" in str(first)


def test_groq_refuses_a_malformed_call_itself(vendor, ask_groq):
    error = {"code": "tool_use_failed", "message": "No `query`.", "failed_generation": "{}"}
    vendor.replies.append({"error": error})
    with pytest.raises(groq.BadRequestError) as raised:
        ask_groq(messages=[QUESTION])
    [call] = converted("groq").calls(raised.value.body)
    assert "No `query`." in str(call)
    assert converted("groq").results([call]) == [{"role": "user", "content": f"Error: {call}"}]


def test_an_ollama_stream_goes_there_and_back(vendor):
    vendor.replies += [streamed("ollama"), recorded("ollama")]
    conversion = converted("ollama")
    with ollama.Client(vendor.url) as client:
        response = conversion.assemble(client.chat("m", [QUESTION], stream=True))
        results = answers(conversion, response)
        answers(conversion, client.chat("m", [QUESTION, response["message"], *results]))
    _, turn, *sent = vendor.received[1]["messages"]
    assert (turn["tool_calls"][0]["function"]["arguments"], sent) == (GOOD, results)
