"""OpenAI Chat Completions, and the many APIs that copy it."""

from toolschema.targets.vendors.access import entries, mapping, member, not_a_response
from toolschema.targets.vendors.openai_chat_stream import assemble as assemble
from toolschema.targets.vendors.shapes import ConvertedTool, RawCall, Result
from toolschema.targets.vendors.stop_reasons import with_stop_reason, withheld_call
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

VENDOR = "Chat Completions"


def tools(converted: list[ConvertedTool]) -> Json:
    return [
        {
            "type": "function",
            "function": {
                **tool.name_and_description(),
                **tool.parameters_under("parameters"),
                **tool.strict_field(),
                **tool.fields,
            },
        }
        for tool in converted
    ]


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    return request_with(tools, choice, {"type": "function", "function": {"name": choice.name}})


def request_with(tools: Json, choice: ToolChoice, named_choice: Json) -> dict[str, Json]:
    """Write a request for one of OpenAI's APIs, which differ in how they name the tool to call."""
    fragment = {"tools": tools}
    if choice.mode:
        fragment["tool_choice"] = named_choice if choice.name else choice.mode
    if not choice.parallel:
        fragment["parallel_tool_calls"] = False
    return fragment


def calls(response: Json) -> list[RawCall]:
    error = member(response, "error") or response
    if member(error, "code") == "tool_use_failed":  # Groq checks a call itself, and answers 400
        return [withheld_call(error["code"], error, member(error, "failed_generation"))]
    choices = member(response, "choices")
    if choices == []:
        return []
    choice = mapping(next(iter(entries(choices)), None))
    if isinstance(response, dict) and "finish_reason" in response:
        choice = response
    message = member(choice, "message") or response
    if not is_message(message):
        raise not_a_response(VENDOR, "choices[].message")
    found = message_calls(message)
    if refusal := member(message, "refusal"):
        return with_stop_reason(found, "refusal", refusal)
    if failure := member(choice, "error") or member(response, "error"):
        return with_stop_reason(found, "error", failure)
    if message is response or "finish_reason" not in choice:
        return found
    return with_stop_reason(found, choice["finish_reason"])


def is_message(value: Json) -> bool:
    return member(value, "role", "tool_calls") is not None


def message_calls(message: Json) -> list[RawCall]:
    """Give the function calls of an assistant message, in the current or the deprecated form."""
    found = []
    for entry in entries(member(message, "tool_calls")):
        if member(entry, "type") != "custom":
            id = member(entry, "id")
            call = RawCall.of(member(entry, "function"), "arguments", id, needs_id=True)
            # Even without an id, it must not be answered in the deprecated form.
            found.append(call._replace(echo={"tool_call_id": ""}) if call.id is None else call)
    deprecated = member(message, "function_call")
    if deprecated and not found:
        return [RawCall.of(deprecated, "arguments", None, needs_id=False)]
    return found


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [_addressing(result) | {"content": result.marked_text} for result in results]


def _addressing(result: Result) -> dict[str, Json]:
    """Give the fields that tie a result's message to its call."""
    id = result.echo.get("tool_call_id", result.id)
    if id is not None:
        return {"role": "tool", "tool_call_id": id}
    if result.name:
        return {"role": "function", "name": result.name}
    return {"role": "user"}  # the vendor withheld the call, so the history has none to answer
