"""Gemini generateContent and Live, on the Developer API and on Vertex AI.

The wire has camelCase keys. Google's parser and the dumps of its SDKs have snake_case too.
"""

from toolschema.targets.vendors.access import entries, mapping, member, not_a_response
from toolschema.targets.vendors.gemini_stream import assemble as assemble
from toolschema.targets.vendors.gemini_stream import finish_reason, is_partial
from toolschema.targets.vendors.recognition import folded_key
from toolschema.targets.vendors.shapes import ConvertedTool, Image, RawCall, Result
from toolschema.targets.vendors.stop_reasons import with_stop_reason, withheld_call
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

VENDOR = "Gemini"
MODES = {"auto": "AUTO", "required": "ANY", "none": "NONE"}
IMAGE_TYPES = ("image/jpeg", "image/png", "image/webp")
# A blocked prompt gets feedback and no candidate, and the others are what Live sends.
_RESPONSE_FIELDS = frozenset({
    "candidates", "promptfeedback", "usagemetadata", "servercontent", "setupcomplete", "goaway",
    "toolcallcancellation", "sessionresumptionupdate", "voiceactivity",
    "voiceactivitydetectionsignal",
})  # fmt: skip
_WITHHELD = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL")
_PARTIAL = "Only a part of this call arrived, so it was not run. Try again."


def tools(converted: list[ConvertedTool]) -> Json:
    return [{"functionDeclarations": [_declaration(tool) for tool in converted]}]


def _declaration(tool: ConvertedTool) -> Json:
    suffix = "" if tool.target.dialect == "openapi" else "JsonSchema"
    declaration = tool.name_and_description() | tool.parameters_under(f"parameters{suffix}")
    return declaration | tool.renamed_fields(returns=f"response{suffix}")


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    choice.require_parallel(VENDOR)
    if choice.mode is None:
        return {"tools": tools}
    config: dict[str, Json] = {"mode": MODES[choice.mode]}
    if choice.name:
        config["allowedFunctionNames"] = [choice.name]
    return {"tools": tools, "toolConfig": {"functionCallingConfig": config}}


def calls(response: Json) -> list[RawCall]:
    if (live := member(response, "toolCall", "tool_call")) is not None:
        return [_call(call) for call in entries(member(live, "functionCalls", "function_calls"))]
    candidate = _candidate(response)
    parts = entries(member(member(candidate, "content") or candidate, "parts"))
    functions = (member(part, "functionCall", "function_call") for part in parts)
    found = [_call(function) for function in functions if function is not None]
    reason = finish_reason(candidate)
    if reason is None:  # one chunk of a stream, in which a call is whole unless it says otherwise
        return found
    detail = member(candidate, "finishMessage", "finish_message")
    if reason in _WITHHELD and not found:
        return [withheld_call(reason, detail, generated=detail)]
    return with_stop_reason(found, reason, detail or member(response, "error"))


def _candidate(response: Json) -> Json:
    """Give the candidate of a response. A candidate, or its content, may stand for the response."""
    if member(response, "parts") is not None or member(member(response, "content"), "parts"):
        return response
    fields = (key for key, value in mapping(response).items() if value is not None)
    if not any(folded_key(key) in _RESPONSE_FIELDS for key in fields):
        raise not_a_response(VENDOR, "candidates[]")
    return next(iter(entries(member(response, "candidates"))), None)


def _call(function: Json) -> RawCall:
    call = RawCall.of(function, "args", member(function, "id") or None, needs_id=False)
    return call._replace(failure=_PARTIAL) if is_partial(function) else call


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [{"role": "user", "parts": [_part(result) for result in results]}]


def _part(result: Result) -> Json:
    if not result.name:  # the vendor withheld the call, so the history has none to answer
        return {"text": result.text}
    output = result.output
    if '"$ref":' in result.text:  # Gemini takes that key for a reference to a part, and refuses it
        output = result.text
    written: dict[str, Json] = {} if result.id is None else {"id": result.id}
    if blocks := result.blocks_with_images(IMAGE_TYPES):
        output = "\n".join(block for block in blocks if isinstance(block, str))
        written["parts"] = [
            {"inlineData": {"mimeType": block.media_type, "data": block.data}}
            for block in blocks
            if isinstance(block, Image)
        ]
    response = {"error" if result.is_error else "output": output}
    return {"functionResponse": written | {"name": result.name, "response": response}}
