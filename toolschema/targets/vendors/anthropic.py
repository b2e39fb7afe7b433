"""The Anthropic Messages API."""

from toolschema.errors import UsageError
from toolschema.targets.vendors.access import entries, mapping, member, not_a_response
from toolschema.targets.vendors.shapes import ConvertedTool, Image, RawCall, Result
from toolschema.targets.vendors.stop_reasons import ENDED_EARLY, with_stop_reason
from toolschema.targets.vendors.streams import (
    index_of,
    latest_fields,
    merge_deltas,
    parse_arguments,
    require_stream,
    unwrapped_call,
)
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

VENDOR = "Anthropic"
_TOOL_SEARCH = {"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"}
_IMAGE_TYPES = ("image/jpeg", "image/png", "image/gif", "image/webp")


def tools(converted: list[ConvertedTool]) -> Json:
    return [
        {
            **tool.name_and_description(),
            **tool.parameters_under("input_schema"),
            **tool.strict_field(),
            **tool.renamed_fields(examples="input_examples"),
        }
        for tool in converted
    ]


def tool_search(built_ins: list[Json]) -> Json:
    own = (entry for entry in built_ins if str(entry.get("type")).startswith("tool_search_tool"))
    return next(own, _TOOL_SEARCH)


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    if choice.mode is None and choice.parallel:
        return {"tools": tools}
    for tool in tools:
        callers = tool.get("allowed_callers", ["direct"])
        if tool["name"] == choice.name and "direct" not in callers:
            raise UsageError(f"Anthropic cannot force `{choice.name}`, which only code may call")
        if not choice.parallel and set(callers) - {"direct"}:
            raise UsageError(f"Anthropic needs parallel calls, as code may call `{tool['name']}`")
    tool_choice: dict[str, Json] = {"type": choice.mode or "auto"}
    if choice.name:
        tool_choice = {"type": "tool", "name": choice.name}
    elif choice.mode == "required":
        tool_choice = {"type": "any"}
    if not choice.parallel and choice.mode != "none":
        tool_choice["disable_parallel_tool_use"] = True
    return {"tools": tools, "tool_choice": tool_choice}


def calls(response: Json) -> list[RawCall]:
    content = member(response, "content")
    if not isinstance(content, list | str):
        raise not_a_response(VENDOR, "content[]")
    found: list[RawCall] = []
    for block in entries(content):
        if member(block, "type") == "tool_use":
            found.append(_call(block))
        elif member(block, "type") == "fallback":
            # Another model took over here, after a refusal that may have cut a call short.
            found = with_stop_reason(found, "refusal")
    if "stop_reason" not in response:
        return found
    detail = member(response, "stop_details", "error")
    return with_stop_reason(found, response["stop_reason"], detail)


def _call(block: Json) -> RawCall:
    call = unwrapped_call(block, "input", "id")
    if toolset := member(block, "toolset_name"):
        return call._replace(namespace=str(toolset), echo={"toolset_name": toolset})
    return call


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [{"role": "user", "content": [_tool_result(result) for result in results]}]


def _tool_result(result: Result) -> Json:
    blocks = [_result_block(block) for block in result.blocks_with_images(_IMAGE_TYPES)]
    written = {"type": "tool_result", "tool_use_id": result.id, "content": blocks or result.text}
    if result.is_error:
        written["is_error"] = True
    return written | result.echo


def _result_block(block: str | Image) -> Json:
    if isinstance(block, str):
        return {"type": "text", "text": block}
    source = {"type": "base64", "media_type": block.media_type, "data": block.data}
    return {"type": "image", "source": source}


def assemble(events: list[Json]) -> dict[str, Json]:
    message: dict[str, Json] = {}
    blocks: dict[int | None, tuple[Json, list[Json]]] = {}  # each one's start, and its deltas
    for event in events:
        kind, index = member(event, "type"), index_of(event)
        if kind == "message_start":
            message = mapping(member(event, "message"))
        elif kind == "content_block_start":
            blocks[index] = member(event, "content_block"), []
        elif kind == "content_block_delta" and index in blocks:
            blocks[index][1].append(member(event, "delta"))
        elif kind == "message_delta":
            usage = latest_fields([message.get("usage"), member(event, "usage")])
            message |= mapping(member(event, "delta")) | {"usage": usage}
        elif kind == "error" and message:
            message |= {"error": member(event, "error"), "stop_reason": "error"}
    require_stream(events, bool(message or blocks), VENDOR)
    # A call that code made is whole in the first event.
    content = entries(message.get("content")) + [_whole_block(*block) for block in blocks.values()]
    # A stream may leave a text block empty, which Anthropic does not take back.
    content = [block for block in content if member(block, "text") != ""]
    stop_reason = message.get("stop_reason") or ENDED_EARLY
    return {"role": "assistant", **message, "content": content, "stop_reason": stop_reason}


def _whole_block(start: Json, deltas: list[Json]) -> Json:
    pieces = [start]
    for delta in deltas:
        citation = member(delta, "citation")
        pieces.append({"citations": [citation]} if citation else delta)
    block = mapping(start) | merge_deltas(pieces, set_once=("type", "input"))
    if text := block.pop("partial_json", ""):
        block["input"] = parse_arguments(text)
    return block
