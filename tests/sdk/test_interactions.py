"""The Gemini Interactions API."""

import pytest
from google.genai import Client

import toolschema
from tests.recorded import COMPLAINT, OUTPUT_TEXT, answers, converted, recorded
from tests.sdk.hard import hard_conversion
from tests.sdk.pictures import PICTURE, PNG
from tests.streams import streamed
from tests.support import tool

pytestmark = pytest.mark.sdk

TARGET = "gemini-interactions"


@pytest.fixture
def ask(vendor):
    with Client() as client:

        def ask(reply, input="Any late deliveries?", **fields):
            vendor.replies.append(reply)
            return client.interactions.create(model="m", input=input, **fields)

        yield ask


@pytest.mark.parametrize("choice", [None, "auto", "required", "none", "get_ticket"])
def test_a_request_is_sent_unchanged(vendor, ask, choice):
    request = converted(TARGET).request(choice)
    ask(recorded(TARGET), **request)
    assert {key: vendor.received[0][key] for key in request} == request


def test_hard_schemas_and_deferred_tools_are_sent_unchanged(vendor, ask):
    deferred = toolschema.load(tool(defer_loading=True)).convert(TARGET).request()
    assert deferred["tools"][-1] == {"type": "tool_search"}
    for request in (hard_conversion(TARGET, reshape=True).request(), deferred):
        ask(recorded(TARGET), **request)
        assert vendor.received[-1]["tools"] == request["tools"]


def test_a_turn_goes_there_and_back(vendor, ask):
    ask(recorded(TARGET), answers(converted(TARGET), ask(recorded(TARGET))))
    good = {"call_id": "fn_1", "name": "search_tickets", "result": OUTPUT_TEXT}
    bad = {"call_id": "fn_2", "name": "tag_ticket", "result": COMPLAINT, "is_error": True}
    assert vendor.received[1]["input"] == [{"type": "function_result", **r} for r in (good, bad)]


def test_a_stream_is_assembled(ask):
    assert converted(TARGET).assemble(ask(streamed(TARGET), stream=True)) == recorded(TARGET)


def test_an_image_arrives_as_it_was(vendor, ask):
    call, _ = converted(TARGET).calls(recorded(TARGET))
    ask(recorded(TARGET), converted(TARGET).results([(call, PICTURE)]))
    image = {"type": "image", "mime_type": "image/png", "data": PNG}
    assert vendor.received[0]["input"][0]["result"] == [{"type": "text", "text": "A map."}, image]
