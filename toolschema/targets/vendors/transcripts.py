"""Reading logged conversations, whichever vendor's form they have."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from toolschema.errors import InputError
from toolschema.targets.vendors import anthropic, bedrock, gemini, openai_chat, openai_responses
from toolschema.targets.vendors.access import entries, field_at, member, text_of
from toolschema.targets.vendors.http_apis import HTTP_APIS
from toolschema.targets.vendors.shapes import RawCall
from toolschema.values import Json

_SYSTEM_KEYS = ("system", "instructions", "systemInstruction", "system_instruction")
_ROLES = {"system": "system", "developer": "system", "user": "user", "user_input": "user"}
# A result is told by its `type` or `role`, or by the one key that wraps it.
_RESULT_KINDS = ("tool", "function", "tool_result", "function_call_output", "function_result")
_RESULT_WRAPPERS = ("toolResult", "functionResponse", "function_response")


class LoggedResult(NamedTuple):
    """What a tool returned. Vendors give the call's id, the tool's name or both."""

    id: Json
    name: Json
    output: Json


class LoggedMessage(NamedTuple):
    role: str  # "system", "user" or "assistant"
    text: str
    calls: list[RawCall]
    results: list[LoggedResult]


def conversations_in(log: Json) -> Iterator[list[LoggedMessage]]:
    """Find lists of messages, requests, and objects with a `request` and its `response`."""
    if isinstance(log, list):
        if any(_role(item) == "user" for item in log):
            yield list(map(_message, log))
        else:
            for item in log:
                yield from conversations_in(item)
        return
    request = member(log, "request") or log
    messages = member(request, *(api.conversation_key for api in HTTP_APIS.values()))
    if isinstance(messages, str):
        messages = [{"role": "user", "content": messages}]
    if isinstance(messages, list):
        system = LoggedMessage("system", text_of(member(request, *_SYSTEM_KEYS)), [], [])
        yield [system, *map(_message, messages), *_reply(member(log, "response"))]


def _reply(response: Json) -> list[LoggedMessage]:
    for api in HTTP_APIS.values():
        turn = list(map(_message, api.turn(response)))
        if any(message.text or message.calls for message in turn):
            return turn
    return []


def _message(message: Json) -> LoggedMessage:
    return LoggedMessage(_role(message), text_of(message), _calls(message), _results(message))


def _role(message: Json) -> str:
    role = member(message, "role", "type")
    if role is None and member(message, "parts"):  # Gemini lets a prompt leave its role out
        return "user"
    return _ROLES.get(str(role), "assistant")


def _calls(message: Json) -> list[RawCall]:
    for vendor in (openai_chat, anthropic, gemini, bedrock):
        with suppress(InputError):
            if calls := vendor.calls(message):
                return list(calls)
    return openai_responses.calls({"output": [message]})  # where a call is an item of its own


def _results(message: Json) -> list[LoggedResult]:
    results = []
    for block in [message, *entries(member(message, "content", "parts"))]:
        if member(block, "role", "type") in _RESULT_KINDS:
            results.append(_result(block))
        elif wrapped := member(block, *_RESULT_WRAPPERS):
            results.append(_result(wrapped))
    return results


def _result(block: Json) -> LoggedResult:
    id = member(block, "call_id", "tool_call_id", "tool_use_id", "toolUseId", "id")
    output = member(block, "content", "output", "result")
    if response := member(block, "response"):  # Gemini's, which may wrap it once more
        output = member(response, "output", "result") or response
    if isinstance(output, list):  # content blocks
        output = field_at(output, "0.json") or text_of(output) or output
    return LoggedResult(id, member(block, "name", "tool_name"), output)
