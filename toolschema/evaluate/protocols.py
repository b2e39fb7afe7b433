"""What differs between vendors' HTTP APIs, apart from the tools, calls and results themselves."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar
from urllib.parse import quote

from toolschema.errors import UsageError
from toolschema.evaluate.cases import Message
from toolschema.targets.target import Target
from toolschema.values import Json

# Stop reasons with which a turn that has no call yet might still have made one.
_UNFINISHED = (
    *("length", "model_length", "max_tokens", "MAX_TOKENS", "model_context_window_exceeded"),
    *("incomplete", "pause_turn", "failed", "cancelled", "error"),
)


class Protocol(ABC):
    """One vendor's way to ask a model. Fields of a response are named by dotted paths."""

    conversation_key = "messages"  # where a request lists its messages
    stop_reason: str
    input_tokens: tuple[str, ...]  # to be added up
    output_tokens: tuple[str, ...]
    # Fields that ask for the least output. Models differ, so each is tried until one is accepted.
    least_output: ClassVar[list[dict[str, Json]]]

    @abstractmethod
    def url(self, base_url: str, model: str) -> str: ...

    @abstractmethod
    def body(self, model: str, system: str, messages: Sequence[Message]) -> dict[str, Json]:
        """Write a request without its tools."""

    @abstractmethod
    def turn(self, response: Json) -> list[Json]:
        """Give the model's turn as messages, whole, since vendors check the signatures in it."""

    def headers(self, base_url: str, key: str) -> dict[str, str]:
        """Give the headers that carry `key`, which may be empty, and any that the API needs."""
        return {"Authorization": f"Bearer {key}"} if key else {}

    def usage(self, response: Json) -> tuple[int, int]:
        """Give the input and output tokens of a response."""
        return _total(response, self.input_tokens), _total(response, self.output_tokens)

    def why_unfinished(self, response: Json) -> str | None:
        """Give the stop reason, if it says that the model did not get to finish its turn."""
        reason = field_at(response, self.stop_reason)
        return str(reason) if reason in _UNFINISHED else None


class _ChatCompletions(Protocol):
    stop_reason = "choices.0.finish_reason"
    input_tokens = ("usage.prompt_tokens",)
    output_tokens = ("usage.completion_tokens",)
    # OpenAI's reasoning models refuse the first field, and some other vendors the second.
    least_output: ClassVar = [{"max_tokens": 1}, {"max_completion_tokens": 16}]

    def url(self, base_url: str, model: str) -> str:
        return f"{base_url}/chat/completions"

    def body(self, model: str, system: str, messages: Sequence[Message]) -> dict[str, Json]:
        return {"model": model, "messages": _plain(messages, system)}

    def turn(self, response: Json) -> list[Json]:
        return [field_at(response, "choices.0.message")]


class _Responses(Protocol):
    conversation_key = "input"
    stop_reason = "status"
    input_tokens = ("usage.input_tokens",)
    output_tokens = ("usage.output_tokens",)
    least_output: ClassVar = [{"max_output_tokens": 16}]

    def url(self, base_url: str, model: str) -> str:
        return f"{base_url}/responses"

    def body(self, model: str, system: str, messages: Sequence[Message]) -> dict[str, Json]:
        return {"model": model, "input": _plain(messages, system)}

    def turn(self, response: Json) -> list[Json]:
        return field_at(response, "output") or []


class _Anthropic(Protocol):
    stop_reason = "stop_reason"
    input_tokens = (
        "usage.input_tokens",
        "usage.cache_creation_input_tokens",
        "usage.cache_read_input_tokens",
    )
    output_tokens = ("usage.output_tokens",)
    least_output: ClassVar = [{"max_tokens": 1}]

    def url(self, base_url: str, model: str) -> str:
        return f"{base_url}/v1/messages"

    def headers(self, base_url: str, key: str) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})

    def body(self, model: str, system: str, messages: Sequence[Message]) -> dict[str, Json]:
        # This API has no default for the output limit.
        body = {"model": model, "max_tokens": 4096, "messages": _plain(messages)}
        return body | ({"system": system} if system else {})

    def turn(self, response: Json) -> list[Json]:
        return [{"role": "assistant", "content": field_at(response, "content")}]


class _Gemini(Protocol):
    """The Developer API, and Vertex AI if the base URL ends with the models' publisher."""

    conversation_key = "contents"
    stop_reason = "candidates.0.finishReason"
    input_tokens = ("usageMetadata.promptTokenCount",)
    output_tokens = ("usageMetadata.candidatesTokenCount", "usageMetadata.thoughtsTokenCount")
    least_output: ClassVar = [{"generationConfig": {"maxOutputTokens": 1}}]

    def url(self, base_url: str, model: str) -> str:
        version = "" if base_url.endswith("/publishers/google") else "/v1beta"
        name = quote(model.removeprefix("models/"), safe="")
        return f"{base_url}{version}/models/{name}:generateContent"

    def headers(self, base_url: str, key: str) -> dict[str, str]:
        if key and "/projects/" not in base_url:
            return {"x-goog-api-key": key}
        return super().headers(base_url, key)  # a Vertex project takes an access token

    def body(self, model: str, system: str, messages: Sequence[Message]) -> dict[str, Json]:
        contents = [
            {"role": "user" if role == "user" else "model", "parts": [{"text": text}]}
            for role, text in messages
        ]
        instruction = {"systemInstruction": {"parts": [{"text": system}]}} if system else {}
        return {"contents": contents, **instruction}

    def turn(self, response: Json) -> list[Json]:
        content = field_at(response, "candidates.0.content")
        return [content] if field_at(content, "parts") else []  # a malformed call leaves none


class _Bedrock(Protocol):
    stop_reason = "stopReason"
    input_tokens = (
        "usage.inputTokens",
        "usage.cacheReadInputTokens",
        "usage.cacheWriteInputTokens",
    )
    output_tokens = ("usage.outputTokens",)
    least_output: ClassVar = [{"inferenceConfig": {"maxTokens": 1}}]

    def url(self, base_url: str, model: str) -> str:
        return f"{base_url}/model/{quote(model, safe='')}/converse"

    def body(self, model: str, system: str, messages: Sequence[Message]) -> dict[str, Json]:
        written = [{"role": role, "content": [{"text": text}]} for role, text in messages]
        return {"messages": written} | ({"system": [{"text": system}]} if system else {})

    def turn(self, response: Json) -> list[Json]:
        return [field_at(response, "output.message")]


class _Ollama(Protocol):
    stop_reason = "done_reason"
    input_tokens = ("prompt_eval_count",)
    output_tokens = ("eval_count",)
    least_output: ClassVar = [{"options": {"num_predict": 1}}]

    def url(self, base_url: str, model: str) -> str:
        return f"{base_url}/api/chat"

    def body(self, model: str, system: str, messages: Sequence[Message]) -> dict[str, Json]:
        return {"model": model, "stream": False, "messages": _plain(messages, system)}

    def turn(self, response: Json) -> list[Json]:
        return [field_at(response, "message")]


PROTOCOLS: dict[str, Protocol] = {
    "openai-chat": _ChatCompletions(),
    "openai-responses": _Responses(),
    "anthropic": _Anthropic(),
    "gemini": _Gemini(),
    "bedrock": _Bedrock(),
    "ollama": _Ollama(),
}


def protocol_for(target: Target) -> Protocol:
    """Give the protocol of a target's envelope. Raises `UsageError` if it has none."""
    if target.envelope not in PROTOCOLS:
        raise UsageError(f"`{target.name}` has no HTTP request that asks a model; choose another")
    return PROTOCOLS[target.envelope]


def field_at(value: Json, path: str) -> Json:
    """Follow a dotted path into JSON of any shape, and give None where it leads nowhere."""
    for step in path.split("."):
        if isinstance(value, list) and step.isdigit() and int(step) < len(value):
            value = value[int(step)]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def text_of(content: Json) -> str:
    """Give the visible text of any vendor's messages or content blocks, without reasoning."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        if content.get("thought") or content.get("type") in ("reasoning", "tool_result"):
            return ""
        return text_of(content.get("text") or content.get("content") or content.get("parts"))
    return content if isinstance(content, str) else ""


def _plain(messages: Sequence[Message], system: str = "") -> list[Json]:
    first = [{"role": "system", "content": system}] if system else []
    return first + [{"role": role, "content": text} for role, text in messages]


def _total(response: Json, paths: Sequence[str]) -> int:
    counts = [field_at(response, path) for path in paths]
    return sum(count for count in counts if isinstance(count, int))
