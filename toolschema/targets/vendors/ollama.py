"""Ollama's own chat API. Its tools and messages are those of Chat Completions."""

from toolschema.errors import UsageError
from toolschema.targets.vendors import openai_chat
from toolschema.targets.vendors.access import member, not_a_response
from toolschema.targets.vendors.shapes import RawCall, Result
from toolschema.targets.vendors.stop_reasons import ENDED_EARLY, with_stop_reason
from toolschema.targets.vendors.streams import latest_fields, merge_deltas, require_stream
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

VENDOR = "Ollama"
tools = openai_chat.tools


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    choice.require_parallel(VENDOR)
    if choice.mode not in (None, "auto"):
        raise UsageError("Ollama has no tool choice other than `auto`")
    return {"tools": tools}


def calls(response: Json) -> list[RawCall]:
    message = member(response, "message") or response
    if not openai_chat.is_message(message):
        raise not_a_response(VENDOR, "message")
    found = [call._replace(needs_id=False) for call in openai_chat.message_calls(message)]
    # Only the last chunk of a stream has a reason, and a call is whole in its own chunk.
    reason = member(response, "done_reason")
    return with_stop_reason(found, reason, member(response, "error")) if reason else found


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [_message(result) for result in results]


def _message(result: Result) -> dict[str, Json]:
    message: dict[str, Json] = {"role": "tool", "tool_name": result.name}
    if result.id:  # some models' templates pair results with calls by it
        message["tool_call_id"] = result.id
    return message | {"content": result.marked_text}


def assemble(events: list[Json]) -> dict[str, Json]:
    require_stream(events, any(member(event, "done") is not None for event in events), VENDOR)
    response = latest_fields(events)
    message = merge_deltas((member(event, "message") for event in events), set_once=("role",))
    response["message"] = {"role": "assistant", "content": "", **message}
    if not response.get("done"):
        response["done_reason"] = ENDED_EARLY
    return response
