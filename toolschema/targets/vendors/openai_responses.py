"""The OpenAI Responses API."""

from toolschema.errors import UsageError
from toolschema.targets.vendors.access import entries, mapping, member, not_a_response
from toolschema.targets.vendors.openai_chat import request_with
from toolschema.targets.vendors.shapes import ConvertedTool, Image, RawCall, Result
from toolschema.targets.vendors.stop_reasons import ENDED_EARLY, with_stop_reason
from toolschema.targets.vendors.streams import index_of, require_stream
from toolschema.targets.vendors.tool_choice import ToolChoice
from toolschema.values import Json

VENDOR = "the Responses API"
HAS_NAMESPACES = True
_IMAGE_TYPES = ("image/jpeg", "image/png", "image/gif", "image/webp")
# The last of these is the Realtime API's, whose other events are the same.
LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed", "response.done")


def tools(converted: list[ConvertedTool]) -> Json:
    written: list[Json] = []
    members: dict[str, list[Json]] = {}  # of each namespace
    for tool in converted:
        if tool.namespace is None:
            written.append(_function(tool))
            continue
        name, description = tool.namespace
        if name not in members:
            members[name] = []
            namespace = {"type": "namespace", "name": name, "description": description}
            written.append({**namespace, "tools": members[name]})
        members[name].append(_function(tool))
    return written


def _function(tool: ConvertedTool) -> Json:
    return {
        "type": "function",
        **tool.name_and_description(),
        **tool.parameters_under("parameters"),
        # Without it, the server makes what it can strict, and optional fields become required.
        "strict": tool.target.strict,
        **tool.renamed_fields(returns="output_schema"),
    }


def tool_search(built_ins: list[Json]) -> Json:
    own = (entry for entry in built_ins if entry.get("type") == "tool_search")
    return next(own, {"type": "tool_search"})


def request(tools: Json, choice: ToolChoice) -> dict[str, Json]:
    loaded = (
        tool for tool in tools if tool["type"] == "function" and not tool.get("defer_loading")
    )
    if choice.name and all(tool["name"] != choice.name for tool in loaded):
        raise UsageError(
            f"OpenAI cannot force `{choice.name}`, which is deferred or in a namespace"
        )
    return request_with(tools, choice, {"type": "function", "name": choice.name})


def calls(response: Json) -> list[RawCall]:
    if member(response, "type") in LAST_EVENTS:
        response = member(response, "response")
    output = member(response, "output")
    if not isinstance(output, list):
        raise not_a_response(VENDOR, "output[]")
    detail = member(response, "error", "incomplete_details", "status_details")
    parts = (part for item in entries(output) for part in entries(member(item, "content")))
    refusal = next(filter(None, (member(part, "refusal") for part in parts)), None)
    found = []
    for item in entries(output):
        if member(item, "type") == "function_call":
            call = [_call(item)]
            if "status" in response:
                call = with_stop_reason(call, response["status"], detail)
            found += with_stop_reason(call, member(item, "status") or "completed", detail)
    return with_stop_reason(found, "refusal", refusal) if refusal else found


def _call(item: Json) -> RawCall:
    call = RawCall.of(item, "arguments", member(item, "call_id"), needs_id=True)
    namespace, caller = member(item, "namespace"), member(item, "caller")
    return call._replace(
        namespace=str(namespace) if namespace else None,
        echo={"caller": caller} if caller else None,  # so that a program that made the call resumes
    )


def results(results: list[Result]) -> list[dict[str, Json]]:
    return [
        {
            "type": "function_call_output",
            "call_id": result.id,
            "output": _output(result),
            **result.echo,
        }
        for result in results
    ]


def _output(result: Result) -> Json:
    blocks = result.blocks_with_images(_IMAGE_TYPES)
    if not blocks:
        return result.marked_text
    if result.is_error:
        blocks.insert(0, "Error:")
    return [_output_part(block) for block in blocks]


def _output_part(block: str | Image) -> Json:
    if isinstance(block, str):
        return {"type": "input_text", "text": block}
    return {"type": "input_image", "image_url": f"data:{block.media_type};base64,{block.data}"}


def assemble(events: list[Json]) -> dict[str, Json]:
    response: dict[str, Json] = {}
    ending: dict[str, Json] = {"status": ENDED_EARLY}
    items: dict[int, list[Json]] = {}  # the events of each output item
    for event in events:
        kind, index = member(event, "type"), index_of(event, "output_index")
        if kind in LAST_EVENTS:
            # The event's name gives the status, where a compatible server leaves it out.
            status = kind.removeprefix("response.")
            ending = {"status": status} | mapping(member(event, "response"))
        elif kind in ("response.created", "response.in_progress"):
            response = mapping(member(event, "response"))
        elif kind == "error":
            response["error"] = member(event, "error") or event
        elif index is not None:
            items.setdefault(index, []).append(event)
    is_stream = any(str(member(event, "type")).startswith("response.") for event in events)
    require_stream(events, is_stream, VENDOR)
    response |= ending
    if not ending.get("output"):  # the stream was dropped, or a back end ended it without its items
        found = (_item(items[index], response["status"]) for index in sorted(items))
        response["output"] = [item for item in found if item]
    return response


def _item(events: list[Json], turn_status: Json) -> dict[str, Json]:
    """Give an output item as its `done` event has it, or else put it together from its deltas."""
    by_kind: dict[str, list[Json]] = {}
    for event in events:
        by_kind.setdefault(str(event.get("type")).removeprefix("response."), []).append(event)

    def text(kind: str, key: str) -> str:
        return "".join(str(member(event, key) or "") for event in by_kind.get(kind, ()))

    if done := by_kind.get("output_item.done"):
        return mapping(member(done[-1], "item"))
    item = mapping(member(by_kind.get("output_item.added", [None])[-1], "item"))
    if item.get("type") == "function_call":
        item["arguments"] = (
            text("function_call_arguments.done", "arguments")
            or text("function_call_arguments.delta", "delta")
            or item.get("arguments", "")
        )
    elif item.get("type") == "message":
        words = text("output_text.delta", "delta")
        item["content"] = [{"type": "output_text", "text": words, "annotations": []}]
    if "status" in item:
        item["status"] = "completed" if turn_status == "completed" else "incomplete"
    return item
