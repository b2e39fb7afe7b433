"""The OpenAI Realtime API, over a loopback WebSocket."""

import json
from threading import Thread

import pytest
from openai import OpenAI
from openai.types.realtime import (
    RealtimeConversationItemFunctionCallOutput,
    RealtimeFunctionTool,
    ResponseDoneEvent,
    SessionUpdateEvent,
)
from websockets.sync.server import serve

from tests.recorded import answers, converted, recorded
from tests.sdk.conftest import use_only
from tests.sdk.hard import hard_conversion
from tests.streams import streamed

pytestmark = pytest.mark.sdk


def test_tools_have_only_the_fields_of_the_sdks_type():
    for tool in hard_conversion("openai-realtime", reshape=True).tools:
        assert RealtimeFunctionTool.model_validate(tool).model_extra == {}


@pytest.mark.parametrize("choice", ["auto", "required", "none", "get_ticket"])
def test_a_request_is_a_valid_session(choice):
    session = {"type": "realtime", **converted("openai-realtime").request(choice, parallel=False)}
    event = SessionUpdateEvent.model_validate({"type": "session.update", "session": session})
    assert (event.session.to_dict(), event.session.model_extra) == (session, {})


def test_a_response_that_the_user_interrupted_runs_nothing():
    ending = {"status": "cancelled", "status_details": {"reason": "turn_detected"}}
    response = recorded("openai-realtime") | ending
    event = ResponseDoneEvent(type="response.done", event_id="1", response=response)
    first, _ = converted("openai-realtime").calls(event)
    assert "(`cancelled`: turn_detected)" in str(first)


def test_a_turn_goes_there_and_back(monkeypatch, tmp_path):
    received, conversion = [], converted("openai-realtime")

    def talk(socket):
        for event in [{"type": "session.created"}, *streamed("openai-realtime")]:
            socket.send(json.dumps(event))
        received.extend(json.loads(socket.recv(timeout=30)) for _ in range(2))

    with serve(talk, "127.0.0.1", 0) as server:
        address = server.socket.getsockname()
        use_only(address, monkeypatch, tmp_path)
        Thread(target=server.serve_forever, daemon=True).start()
        client = OpenAI(websocket_base_url="ws://{}:{}".format(*address))
        with client, client.realtime.connect(model="m") as connection:
            results = answers(conversion, conversion.assemble(connection))
            for item in results:
                RealtimeConversationItemFunctionCallOutput.model_validate(item)
                connection.conversation.item.create(item=item)
            assert list(connection) == []  # wait for the server to hang up
    assert received == [{"type": "conversation.item.create", "item": item} for item in results]
