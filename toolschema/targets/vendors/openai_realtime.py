"""The OpenAI Realtime API. Its calls and events are those of the Responses API."""

from toolschema.targets.vendors import openai_responses
from toolschema.targets.vendors.shapes import ConvertedTool, Result
from toolschema.values import Json

LAST_EVENT = "response.done"  # the connection stays open after it

request = openai_responses.request
calls = openai_responses.calls
assemble = openai_responses.assemble


def tools(converted: list[ConvertedTool]) -> Json:
    return [
        {"type": "function", **tool.name_and_description(), **tool.parameters_under("parameters")}
        for tool in converted
    ]


def results(results: list[Result]) -> list[dict[str, Json]]:
    """Give one item for each `conversation.item.create` event. An item holds only text."""
    return [
        {"type": "function_call_output", "call_id": result.id, "output": result.marked_text}
        for result in results
    ]
