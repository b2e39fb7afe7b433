"""How to ask a model over HTTP: each envelope's address, headers, messages and token counts.

The tools, calls and results themselves are in the vendor's own module.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple
from urllib.parse import quote

from toolschema.errors import UsageError
from toolschema.targets.target import Target
from toolschema.targets.vendors.access import entries, field_at
from toolschema.values import Json


class Message(NamedTuple):
    role: str  # "user" or "assistant"
    text: str


class HttpApi(ABC):
    """One vendor's way to ask a model. Fields of a response are named by dotted paths."""

    conversation_key = "messages"  # where a request lists its messages
    turn_path: str
    stop_reason_path: str
    input_tokens: tuple[str, ...]  # to be added up
    output_tokens: tuple[str, ...]
    # Fields that ask for the least output. Models differ, so each is tried until one is accepted.
    least_output: ClassVar[list[dict[str, Json]]]

    @abstractmethod
    def url(self, base_url: str, model: str) -> str: ...

    @abstractmethod
    def body(self, model: str, system: str, messages: Sequence[Message]) -> dict[str, Json]:
        """Write a request without its tools."""

    def headers(self, base_url: str, key: str) -> dict[str, str]:
        """Give the headers that carry `key`, which may be empty, and any that the API needs."""
        return {"Authorization": f"Bearer {key}"} if key else {}

    def usage(self, response: Json) -> tuple[int, int]:
        """Give the input and output tokens of a response."""
        return _total(response, self.input_tokens), _total(response, self.output_tokens)

    def turn(self, response: Json) -> list[Json]:
        """Give the model's turn as messages, whole, since vendors check the signatures in it."""
        turn = field_at(response, self.turn_path)
        return [turn] if isinstance(turn, dict) else entries(turn)

    def stop_reason(self, response: Json) -> str:
        """Give the reason why the turn ended, in lower case."""
        return str(field_at(response, self.stop_reason_path)).lower()


class _ChatCompletions(HttpApi):
    turn_path = "choices.0.message"
    stop_reason_path = "choices.0.finish_reason"
    input_tokens = ("usage.prompt_tokens",)
    output_tokens = ("usage.completion_tokens",)
    # OpenAI's reasoning models refuse the first field, and some other vendors the second.
    least_output: ClassVar = [{"max_tokens": 1}, {"max_completion_tokens": 16}]

    def url(self, base_url: str, model: str) -> str:
        return f"{base_url}/chat/completions"

    def body(self, model: str, system: str, messages: Sequence[Message]) -> dict[str, Json]:
        return {"model": model, "messages": _plain(messages, system)}


class _Responses(HttpApi):
    conversation_key = "input"
    turn_path = "output"
    stop_reason_path = "status"
    input_tokens = ("usage.input_tokens",)
    output_tokens = ("usage.output_tokens",)
    least_output: ClassVar = [{"max_output_tokens": 16}]

    def url(self, base_url: str, model: str) -> str:
        return f"{base_url}/responses"

    def body(self, model: str, system: str, messages: Sequence[Message]) -> dict[str, Json]:
        return {"model": model, "input": _plain(messages, system)}


class _Anthropic(HttpApi):
    turn_path = "content"
    stop_reason_path = "stop_reason"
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
        return {"anthropic-version": "2026-10-21", **super().headers(base_url, key)}

    def body(self, model: str, system: str, messages: Sequence[Message]) -> dict[str, Json]:
        # This API has no default for the output limit.
        body = {"model": model, "max_tokens": 4096, "messages": _plain(messages)}
        return body | ({"system": system} if system else {})

    def turn(self, response: Json) -> list[Json]:
        return [{"role": "assistant", "content": field_at(response, self.turn_path)}]


class _Gemini(HttpApi):
    """The Developer API, and Vertex AI if the base URL ends with the models' publisher."""

    conversation_key = "contents"
    turn_path = "candidates.0.content"
    stop_reason_path = "candidates.0.finishReason"
    input_tokens = ("usageMetadata.promptTokenCount",)
    output_tokens = ("usageMetadata.candidatesTokenCount", "usageMetadata.thoughtsTokenCount")
    least_output: ClassVar = [{"generationConfig": {"maxOutputTokens": 1}}]

    def url(self, base_url: str, model: str) -> str:
        name = quote(model.removeprefix("models/"), safe="")
        return f"{_with_google_version(base_url)}/models/{name}:generateContent"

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
        content = field_at(response, self.turn_path)
        return [content] if field_at(content, "parts") else []  # a malformed call leaves none


class _Interactions(HttpApi):
    conversation_key = "input"
    turn_path = "steps"
    stop_reason_path = "status"
    input_tokens = ("usage.total_input_tokens",)
    output_tokens = ("usage.total_output_tokens", "usage.total_thought_tokens")
    least_output: ClassVar = [{"generation_config": {"max_output_tokens": 1}}]

    def url(self, base_url: str, model: str) -> str:
        return f"{_with_google_version(base_url)}/interactions"

    def headers(self, base_url: str, key: str) -> dict[str, str]:
        return {"x-goog-api-key": key} if key else {}

    def body(self, model: str, system: str, messages: Sequence[Message]) -> dict[str, Json]:
        kinds = {"user": "user_input", "assistant": "model_output"}
        steps = [
            {"type": kinds[role], "content": [{"type": "text", "text": text}]}
            for role, text in messages
        ]
        return {"model": model, "input": steps} | ({"system_instruction": system} if system else {})


class _Bedrock(HttpApi):
    turn_path = "output.message"
    stop_reason_path = "stopReason"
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


class _Ollama(HttpApi):
    turn_path = "message"
    stop_reason_path = "done_reason"
    input_tokens = ("prompt_eval_count",)
    output_tokens = ("eval_count",)
    least_output: ClassVar = [{"options": {"num_predict": 1}}]

    def url(self, base_url: str, model: str) -> str:
        return f"{base_url}/api/chat"

    def body(self, model: str, system: str, messages: Sequence[Message]) -> dict[str, Json]:
        return {"model": model, "stream": False, "messages": _plain(messages, system)}


HTTP_APIS: dict[str, HttpApi] = {
    "openai-chat": _ChatCompletions(),
    "openai-responses": _Responses(),
    "anthropic": _Anthropic(),
    "gemini": _Gemini(),
    "gemini-interactions": _Interactions(),
    "bedrock": _Bedrock(),
    "ollama": _Ollama(),
}


def http_api_for(target: Target) -> HttpApi:
    """Give the API of a target's envelope. Raises `UsageError` if it has none."""
    if target.envelope not in HTTP_APIS:
        raise UsageError(f"`{target.name}` has no HTTP request that asks a model; choose another")
    return HTTP_APIS[target.envelope]


def _with_google_version(base_url: str) -> str:
    """Add the version that the profiles' facts are about, unless the URL names one."""
    has_version = base_url.endswith(("/v1", "/v1beta", "/publishers/google"))
    return base_url if has_version else f"{base_url}/v1beta"


def _plain(messages: Sequence[Message], system: str = "") -> list[Json]:
    first = [{"role": "system", "content": system}] if system else []
    return first + [{"role": role, "content": text} for role, text in messages]


def _total(response: Json, paths: Sequence[str]) -> int:
    counts = [field_at(response, path) for path in paths]
    return sum(count for count in counts if isinstance(count, int))
