"""Amazon Bedrock Converse."""

from base64 import b64decode

from toolschema.errors import UsageError
from toolschema.targets.vendors.access import mapping, member, not_a_response
from toolschema.targets.vendors.shapes import ConvertedTool, Image, RawCall, Result
from toolschema.targets.vendors.stop_reasons import ENDED_EARLY, with_stop_reason, withheld_call
from toolschema.targets.vendors.streams import (
    index_of,
    merge_deltas,
    parse_arguments,
    require_stream,
    unwrapped_call,
)
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

VENDOR = "Bedrock"
_IMAGE_TYPES = ("image/jpeg", "image/png", "image/gif", "image/webp")


def tools(converted: list[ConvertedTool]) -> Json:
    written: list[Json] = []
    for tool in converted:
        # The service model requires a schema.
        schema = {"inputSchema": {"json": tool.parameters or {"type": "object"}}}
        written.append({"toolSpec": tool.name_and_description() | schema | tool.strict_field()})
        if cache_control := tool.fields.get("cache_control"):
            ttl = {"ttl": cache_control["ttl"]} if member(cache_control, "ttl") else {}
            written.append({"cachePoint": {"type": "default", **ttl}})
    return written


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    choice.require_parallel(VENDOR)
    if choice.mode == "none":
        raise UsageError(
            "Bedrock has no tool choice `none`; "
            "leave `toolConfig` out, which it allows until the history holds a call"
        )
    config = {"tools": tools}
    if choice.name:
        config["toolChoice"] = {"tool": {"name": choice.name}}
    elif choice.mode:
        config["toolChoice"] = {"any" if choice.mode == "required" else "auto": {}}
    return {"toolConfig": config}


def calls(response: Json) -> list[RawCall]:
    message = member(member(response, "output"), "message") or response
    content = member(message, "content")
    if not isinstance(content, list):
        raise not_a_response(VENDOR, "output.message.content[]")
    uses = filter(None, (member(block, "toolUse") for block in content))
    found = [_call(use) for use in uses if member(use, "type") != "server_tool_use"]
    if "stopReason" not in response:
        return found
    if not found and response["stopReason"] == "malformed_tool_use":
        return [withheld_call(response["stopReason"])]
    return with_stop_reason(found, response["stopReason"], member(response, "error"))


def _call(use: Json) -> RawCall:
    return unwrapped_call(use, "input", "toolUseId")


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [{"role": "user", "content": [_tool_result(result) for result in results]}]


def _tool_result(result: Result) -> Json:
    if result.id is None:
        return _result_block(result.text)
    if blocks := result.blocks_with_images(_IMAGE_TYPES):
        content = [_result_block(block) for block in blocks]
    elif isinstance(result.output, dict):
        content = [{"json": result.output}]
    else:
        content = [_result_block(result.text)]
    # Some models refuse `status`, so it is sent only when it says something.
    status = {"status": "error"} if result.is_error else {}
    return {"toolResult": {"toolUseId": result.id, "content": content, **status}}


def _result_block(block: str | Image) -> Json:
    if isinstance(block, str):
        return {"text": block if block.strip() else "(no output)"}  # blank text is refused
    # boto3 takes the bytes themselves, and would encode base64 a second time.
    source = {"bytes": b64decode(block.data)}
    return {"image": {"format": block.media_type.removeprefix("image/"), "source": source}}


def assemble(events: list[Json]) -> dict[str, Json]:
    response: dict[str, Json] = {"stopReason": ENDED_EARLY}
    blocks: dict[int | None, list[Json]] = {}  # each one's start, if it has one, and its deltas
    for event in events:
        for kind, body in mapping(event).items():
            if kind in ("contentBlockStart", "contentBlockDelta"):
                index = index_of(body, "contentBlockIndex")
                blocks.setdefault(index, []).append(member(body, "start", "delta"))
            elif kind in ("messageStop", "metadata"):
                response |= mapping(body)
            elif kind.endswith("Exception"):
                response |= {"stopReason": "error", "error": body}
    has_start = any(member(event, "messageStart") is not None for event in events)
    require_stream(events, has_start or bool(blocks), VENDOR)
    content = [_whole_block(pieces) for pieces in blocks.values()]
    # Bedrock streams blank text, but does not take it back.
    content = [block for block in content if "text" not in block or str(block["text"]).strip()]
    return {"output": {"message": {"role": "assistant", "content": content}}, **response}


def _whole_block(pieces: list[Json]) -> dict[str, Json]:
    """Merge a block's pieces, in the shape that it has in a response that is not streamed."""
    block = merge_deltas(pieces, set_once=("toolUseId", "name", "type"))
    if use := mapping(block.get("toolUse")):
        return {"toolUse": use | {"input": parse_arguments(use.get("input") or "{}")}}
    if reasoning := mapping(block.get("reasoningContent")):
        if "redactedContent" in reasoning:
            return block
        return {"reasoningContent": {"reasoningText": {"text": "", **reasoning}}}
    if citations := [piece["citation"] for piece in pieces if member(piece, "citation")]:
        content = [{"text": block.get("text", "")}]
        return {"citationsContent": {"content": content, "citations": citations}}
    if result := member(pieces[0], "toolResult"):  # of a tool that the server ran
        parts = merge_deltas(pieces[1:]).get("toolResult", [])
        return {"toolResult": mapping(result) | {"content": parts}}
    return block
