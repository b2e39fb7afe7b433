"""Ollama's own chat API."""

from toolschema.errors import UsageError
from toolschema.targets.vendors import openai_chat
from toolschema.targets.vendors.shapes import RawCall, Result, member, not_a_response
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

tools = openai_chat.tools


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    choice.require_parallel("Ollama")
    if choice.mode not in (None, "auto"):
        raise UsageError("Ollama has no tool choice other than `auto`")
    return {"tools": tools}


def calls(response: Json) -> list[RawCall]:
    message = member(response, "message") or response
    if not openai_chat.is_message(message):
        raise not_a_response("Ollama", "message")
    return openai_chat.calls(message)


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [
        {"role": "tool", "tool_name": result.name, "content": result.marked_text}
        for result in results
    ]
