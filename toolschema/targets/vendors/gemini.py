"""Gemini generateContent, on the Developer API and on Vertex AI."""

from toolschema.targets.vendors.shapes import (
    MALFORMED,
    ConvertedTool,
    RawCall,
    Result,
    entries,
    member,
    not_a_response,
)
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

_MODES = {"auto": "AUTO", "required": "ANY", "none": "NONE"}
# The call is withheld, so without these the turn would look like a final answer.
_FAILED_CALLS = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL")


def tools(sent: list[ConvertedTool]) -> Json:
    return [{"functionDeclarations": [_declaration(tool) for tool in sent]}]


def _declaration(tool: ConvertedTool) -> Json:
    key = "parameters" if tool.form.dialect == "openapi" else "parametersJsonSchema"
    schema = {} if tool.parameters is None else {key: tool.parameters}
    return {**tool.head(), **schema, **tool.fields}


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    choice.require_parallel("Gemini")
    if choice.mode is None:
        return {"tools": tools}
    config: dict[str, Json] = {"mode": _MODES[choice.mode]}
    if choice.name:
        config["allowedFunctionNames"] = [choice.name]
    return {"tools": tools, "toolConfig": {"functionCallingConfig": config}}


def calls(response: Json) -> list[RawCall]:
    # A blocked prompt gets feedback and no candidate.
    known = ("candidates", "promptFeedback", "prompt_feedback", "usageMetadata", "usage_metadata")
    if member(response, *known, "parts") is None:
        raise not_a_response("Gemini", "candidates[]")
    candidate = next(iter(entries(member(response, "candidates"))), None)
    found = [
        RawCall.of(call, "args", member(call, "id"))
        for part in entries(member(member(candidate, "content") or response, "parts"))
        if (call := member(part, "functionCall", "function_call")) is not None
    ]
    if member(candidate, "finishReason", "finish_reason") in _FAILED_CALLS:
        found.append(
            RawCall("", member(candidate, "finishMessage", "finish_message"), None, MALFORMED)
        )
    return found


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [{"role": "user", "parts": [_part(result) for result in results]}]


def _part(result: Result) -> Json:
    if not result.name:
        return {"text": result.text}
    identified = {} if result.id is None else {"id": result.id}
    response = {"error" if result.is_error else "output": result.output}
    return {"functionResponse": {**identified, "name": result.name, "response": response}}
