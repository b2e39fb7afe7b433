import pytest
from mcp import types
from mcp_types.methods import validate_server_result
from pydantic import ValidationError

import toolschema
from tests.recorded import COMPLAINT, GOOD, OUTPUT, OUTPUT_TEXT, converted
from tests.sdk.hard import hard_conversion
from tests.support import tool

pytestmark = pytest.mark.sdk


def wire(model):
    return model.model_dump(by_alias=True, exclude_unset=True, mode="json")


def reply_to(name, arguments, id):
    params = {"name": name, "arguments": arguments}
    request = types.JSONRPCRequest(jsonrpc="2.0", id=id, method="tools/call", params=params)
    [call] = converted("mcp").calls(request)
    [reply] = converted("mcp").results([call if isinstance(call, Exception) else (call, OUTPUT)])
    return reply


def test_the_list_loses_nothing_in_the_sdk():
    for conversion in (converted("mcp"), hard_conversion("mcp", reshape=False)):
        assert wire(types.ListToolsResult.model_validate(conversion.tools)) == conversion.tools


def test_a_typed_request_is_read():
    params = types.CallToolRequestParams(name="search_tickets", arguments=GOOD)
    [call] = converted("mcp").calls(types.CallToolRequest(params=params))
    assert (call.name, call.arguments, call.id) == ("search_tickets", GOOD, None)


@pytest.mark.parametrize("id", [0, 7, "7"])
def test_a_result_keeps_its_id(id):
    reply = types.JSONRPCResponse.model_validate(reply_to("search_tickets", GOOD, id))
    result = types.CallToolResult.model_validate(reply.result)
    assert reply.id == id
    assert (result.content[0].text, result.structured_content) == (OUTPUT_TEXT, OUTPUT)
    assert not result.is_error


def test_bad_arguments_are_a_result_that_the_model_reads():
    reply = reply_to("tag_ticket", {"ticket_id": "T-1", "tags": ["a", "a"]}, 1)
    result = types.CallToolResult.model_validate(reply["result"])
    assert (result.is_error, result.content[0].text) == (True, COMPLAINT)


def test_an_unknown_tool_is_a_protocol_error():
    reply = types.JSONRPCError.model_validate(reply_to("launch", None, 1))
    assert (reply.id, reply.error.code) == (1, types.INVALID_PARAMS)


@pytest.mark.parametrize(
    ("target", "revision"), [("mcp", "2025-11-25"), ("mcp-2026-07-28", "2026-07-28")]
)
def test_lists_and_results_fit_their_revision(target, revision):
    validate_server_result("tools/list", revision, hard_conversion(target, reshape=False).tools)
    call = toolschema.Call("search_tickets", GOOD, 1)
    for reply in converted(target).results([(call, OUTPUT), (call, "text"), (call, KeyError())]):
        validate_server_result("tools/call", revision, reply["result"])


def test_the_newer_revision_refuses_the_older_list():
    with pytest.raises(ValidationError, match="ttlMs"):
        validate_server_result("tools/list", "2026-07-28", converted("mcp").tools)


def test_the_newer_revision_structures_any_declared_output():
    conversion = toolschema.load(tool(returns={"type": "array"})).convert("mcp-2026-07-28")
    [reply] = conversion.results([(toolschema.Call("probe", {}, 1), [7])])
    validate_server_result("tools/call", "2026-07-28", reply["result"])
    assert reply["result"]["structuredContent"] == [7]
