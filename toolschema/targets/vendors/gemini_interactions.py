"""The Gemini Interactions API."""

from toolschema.targets.vendors import gemini, openai_responses
from toolschema.targets.vendors.access import entries, mapping, member, not_a_response
from toolschema.targets.vendors.shapes import ConvertedTool, Image, RawCall, Result
from toolschema.targets.vendors.stop_reasons import ENDED_EARLY, with_stop_reason
from toolschema.targets.vendors.streams import (
    index_of,
    merge_deltas,
    parse_arguments,
    require_stream,
    unwrapped_call,
)
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

VENDOR = "the Interactions API"

tool_search = openai_responses.tool_search


def tools(converted: list[ConvertedTool]) -> Json:
    return [_function(tool) for tool in converted]


def _function(tool: ConvertedTool) -> Json:
    schema = tool.parameters_under("parameters")
    return {"type": "function", **tool.name_and_description(), **schema, **tool.fields}


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    choice.require_parallel("Gemini")
    if choice.mode is None:
        return {"tools": tools}
    tool_choice: Json = gemini.MODES[choice.mode].lower()
    if choice.name:
        tool_choice = {"allowed_tools": {"mode": tool_choice, "tools": [choice.name]}}
    return {"tools": tools, "generation_config": {"tool_choice": tool_choice}}


def calls(response: Json) -> list[RawCall]:
    if not isinstance(member(response, "steps"), list):
        raise not_a_response(VENDOR, "steps[]")
    found: list[RawCall] = []
    for step in entries(response["steps"]):
        if member(step, "type") == "function_call":
            found.append(unwrapped_call(step, "arguments", "id"))
        elif member(step, "type") == "function_result":  # a stored interaction has earlier turns
            found = [call for call in found if call.id != member(step, "call_id")]
    if "status" not in response:
        return found
    error = next(iter(entries(member(response, "errors"))), None)
    return with_stop_reason(found, response["status"], error)


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [_function_result(result) for result in results]


def _function_result(result: Result) -> dict[str, Json]:
    blocks = [_content(block) for block in result.blocks_with_images(gemini.IMAGE_TYPES)]
    step: dict[str, Json] = {"type": "function_result", "call_id": result.id, "name": result.name}
    step["result"] = blocks or result.text
    if result.is_error:
        step["is_error"] = True
    return step


def _content(block: str | Image) -> Json:
    if isinstance(block, str):
        return {"type": "text", "text": block}
    return {"type": "image", "mime_type": block.media_type, "data": block.data}


def assemble(events: list[Json]) -> dict[str, Json]:
    interaction: dict[str, Json] = {}
    steps: dict[int | None, tuple[Json, list[Json]]] = {}  # each one's start, and its deltas
    for event in events:
        kind, index = member(event, "event_type"), index_of(event)
        if kind in ("interaction.created", "interaction.completed"):
            interaction |= mapping(member(event, "interaction"))
        elif kind == "interaction.status_update":
            interaction["status"] = member(event, "status")
        elif kind == "step.start":
            steps[index] = member(event, "step"), []
        elif kind == "step.delta" and index in steps:
            steps[index][1].append(member(event, "delta"))
        elif kind == "error" and interaction:
            interaction |= {"status": "failed", "errors": [member(event, "error")]}
    require_stream(events, bool(interaction or steps), VENDOR)
    if interaction.get("status") in (None, "in_progress", "queued"):
        interaction["status"] = ENDED_EARLY
    if not interaction.get("steps"):
        interaction["steps"] = [_whole_step(*step) for step in steps.values()]
    return interaction


def _whole_step(start: Json, deltas: list[Json]) -> dict[str, Json]:
    step = mapping(start)
    if step.get("type") == "function_call":
        if text := merge_deltas(deltas).get("arguments"):
            step["arguments"] = parse_arguments(text)
        return step
    if step.get("type") == "model_output":
        content = [*entries(step.get("content")), *deltas]
        texts = [part for part in content if member(part, "type") == "text"]
        media = [part for part in content if member(part, "data", "uri")]
        text_parts = [merge_deltas(texts, set_once=("type",))] if texts else []
        return step | {"content": text_parts + media}
    pieces = [step]
    for delta in deltas:
        is_summary = member(delta, "type") == "thought_summary"
        pieces.append({"summary": [member(delta, "content")]} if is_summary else delta)
    return merge_deltas(pieces, set_once=("type", "id", "call_id", "name"))
