"""Drafting cases from logged conversations, in any vendor's form."""

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from toolschema.errors import InputError
from toolschema.evaluate.protocols import PROTOCOLS, field_at, text_of
from toolschema.files.document import Document
from toolschema.files.read import parse_document
from toolschema.values import Json, compact

_HEADER = """\
# Drafted from a log, so these are the calls that were made, right or wrong. Correct them, delete
# the arguments that do not matter, and remove anything private.
# The project's tools are used, unless a line `tools: PATH` names others.
"""
_CONVERSATION_KEYS = ("messages", "input", "contents")
_SYSTEM_KEYS = ("system", "instructions", "systemInstruction", "system_instruction")
# Blocks are told apart by their `type`, or by the one key that wraps them.
_CALL_TYPES = ("tool_use", "function_call")
_CALL_WRAPPERS = ("function", "toolUse", "functionCall", "function_call")
_RESULT_TYPES = ("tool_result", "function_call_output")
_RESULT_WRAPPERS = ("toolResult", "functionResponse", "function_response")
_ID_KEYS = ("call_id", "tool_call_id", "tool_use_id", "toolUseId", "id")


class _LoggedCall(NamedTuple):
    id: Json
    name: str
    arguments: Json


@dataclass
class _Exchange:
    """A user's message, and all that followed before the next one."""

    system: str
    history: list[dict[str, str]]
    prompt: str
    calls: list[_LoggedCall] = field(default_factory=list)
    results: dict[str, Json] = field(default_factory=dict)
    is_answered: bool = False
    loops: bool = False  # whether a call came after a result

    def as_case(self) -> dict[str, Json]:
        case: dict[str, Json] = {"prompt": self.prompt}
        if self.system:
            case["system"] = self.system
        if self.history:
            case["history"] = self.history
        if self.loops:
            case["results"] = self.results
        return case | {"expect": list(map(_expectation, self.calls))}


def draft_cases(log: Document) -> dict[str, Json]:
    """Make a case of each user's message that got an answer. Raises `InputError` if none did."""
    exchanges: dict[str, _Exchange] = {}
    for system, messages in _conversations(log.value):
        for exchange in _exchanges(system, messages):
            # A log of requests repeats a conversation as it grows, and the last is the fullest.
            if exchange.is_answered:
                exchanges[compact([exchange.system, exchange.history, exchange.prompt])] = exchange
    if not exchanges:
        cause = "found no user's message with an answer; a log holds lists of messages, or requests"
        raise InputError(cause, log.name)
    cases = [exchange.as_case() for exchange in exchanges.values()]
    systems = {exchange.system for exchange in exchanges.values()}
    if len(systems) > 1 or not (system := systems.pop()):
        return {"cases": cases}
    for case in cases:
        del case["system"]
    return {"system": system, "cases": cases}


def draft_text(draft: dict[str, Json]) -> str:
    """Write a draft as YAML."""
    from ruamel.yaml import YAML

    yaml, stream = YAML(), io.StringIO()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = 2**31  # folding can alter text
    yaml.dump(json.loads(compact(draft)), stream)  # a copy, since shared values become aliases
    return _HEADER + stream.getvalue()


def _conversations(value: Json) -> Iterator[tuple[str, list[Json]]]:
    """Give the system prompt and messages of each conversation in a log."""
    if isinstance(value, list):
        if any(field_at(item, "role") == "user" for item in value):
            yield "", value
        else:
            for item in value:
                yield from _conversations(item)
    elif isinstance(value, dict):
        request = _first(value, ("request",)) or value
        messages = _first(request, _CONVERSATION_KEYS)
        if isinstance(messages, str):
            messages = [{"role": "user", "content": messages}]
        if isinstance(messages, list):
            yield text_of(_first(request, _SYSTEM_KEYS)), messages + _reply(value.get("response"))


def _reply(response: Json) -> list[Json]:
    """Give the model's turn from a logged response, whichever vendor's it is."""
    turns = (protocol.turn(response) for protocol in PROTOCOLS.values())
    found = (t for t in turns if isinstance(t, list) and (text_of(t) or any(map(_calls_in, t))))
    return next(found, [])


def _exchanges(system: str, messages: list[Json]) -> list[_Exchange]:
    exchanges: list[_Exchange] = []
    history: list[dict[str, str]] = []
    for message in messages:
        role, text = field_at(message, "role"), text_of(message)
        calls, results = _calls_in(message), _results_in(message)
        if role in ("system", "developer"):
            system = f"{system}\n\n{text}".strip()
        elif results:
            if exchanges:
                _add_results(exchanges[-1], results)
        elif role == "user":
            # A message with only an image still ends the exchange before it.
            exchanges.append(_Exchange(system, list(history), text))
            history += [{"user": text}] if text else []
        elif exchanges and (calls or text):
            exchange = exchanges[-1]
            exchange.is_answered = bool(exchange.prompt.strip())
            exchange.loops |= bool(calls and exchange.results)
            exchange.calls += calls
            history += [{"assistant": text}] if text else []
    return exchanges


def _calls_in(message: Json) -> list[_LoggedCall]:
    calls = []
    for block in _blocks(message):
        call = block if block.get("type") in _CALL_TYPES else _first(block, _CALL_WRAPPERS)
        if isinstance(name := field_at(call, "name"), str):
            id = _first(call, _ID_KEYS) or _first(block, _ID_KEYS)
            calls.append(_LoggedCall(id, name, _first(call, ("arguments", "input", "args"))))
    return calls


def _results_in(message: Json) -> list[Json]:
    if field_at(message, "role") in ("tool", "function"):
        return [message]
    found = [
        block if block.get("type") in _RESULT_TYPES else _first(block, _RESULT_WRAPPERS)
        for block in _blocks(message)
    ]
    return list(filter(None, found))


def _add_results(exchange: _Exchange, results: list[Json]) -> None:
    for result in results:
        id = _first(result, _ID_KEYS)
        names = [call.name for call in exchange.calls if id is not None and call.id == id]
        name = names[-1] if names else _first(result, ("name", "tool_name"))
        output = _first(result, ("content", "output", "response"))
        if isinstance(output, list):  # content blocks
            output = field_at(output, "0.json") or text_of(output) or output
        if isinstance(name, str):
            exchange.results.setdefault(name, _parsed(output))


def _expectation(call: _LoggedCall) -> Json:
    arguments = _without_nulls(_parsed(call.arguments))
    return {call.name: arguments} if arguments and isinstance(arguments, dict) else call.name


def _without_nulls(value: Json) -> Json:
    """Drop null members, which in strict mode stand for those that were left out."""
    if isinstance(value, dict):
        return {key: _without_nulls(member) for key, member in value.items() if member is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value


def _parsed(value: Json) -> Json:
    """Give the object or list that `value` is the JSON text of, or else `value`."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(InputError):
            return parse_document(value.encode(), "logged.json").value
    return value


def _blocks(message: Json) -> list[dict[str, Json]]:
    """Give a message itself, and each of its content blocks, parts and tool calls."""
    blocks = [message]
    for key in ("content", "parts", "tool_calls"):
        if isinstance(listed := field_at(message, key), list):
            blocks += listed
    return [block for block in blocks if isinstance(block, dict)]


def _first(holder: Json, keys: tuple[str, ...]) -> Json:
    found = (field_at(holder, key) for key in keys)
    return next((value for value in found if value is not None), None)
