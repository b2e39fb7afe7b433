"""Whether a turn ended in a way that lets its calls run.

What is left of an interrupted call may well fit its schema, with a filter or a limit missing. One
table serves every vendor, since gateways pass one vendor's reasons on in another's format.
"""

import json
from collections.abc import Iterable

from toolschema.targets.vendors.access import member
from toolschema.targets.vendors.shapes import RawCall
from toolschema.values import Json

# `assemble` writes this where a stream stopped before it gave a reason.
ENDED_EARLY = "stream_ended_early"

_NORMAL = frozenset({
    "stop", "tool_calls", "function_call", "tool_use", "end_turn", "completed", "requires_action",
})  # fmt: skip
OUT_OF_TOKENS = frozenset({
    "length", "model_length", "max_tokens", "max_output_tokens", "model_context_window_exceeded",
})  # fmt: skip
# The server failed or did not finish, which says nothing about the model.
INTERRUPTED = frozenset({
    "error", "failed", "insufficient_system_resource", "server_timeout", "budget_exceeded",
    "cancelled", "abort", "incomplete", "in_progress", "queued", "pause_turn", ENDED_EARLY,
})  # fmt: skip
_REFUSED = frozenset({
    "refusal", "content_filter", "content_filtered", "guardrail_intervened", "safety", "recitation",
    "blocklist", "prohibited_content", "spii",
})  # fmt: skip
_MALFORMED = frozenset({
    "schema_enforcement_failed", "malformed_model_output", "malformed_tool_use",
    "malformed_function_call",
})  # fmt: skip
_ABNORMAL = OUT_OF_TOKENS | INTERRUPTED | _REFUSED | _MALFORMED
_MAX_DETAIL_LENGTH = 300


def with_stop_reason(calls: list[RawCall], reason: Json, detail: Json = None) -> list[RawCall]:
    """Mark as failed each call that must not run, given why its turn ended.

    Under a reason that is null or unknown, a call runs only if it came as complete JSON text.
    `detail` is the vendor's own explanation: text, or an object that has some.
    """
    word = str(reason).lower()
    if word in _NORMAL:
        return calls
    cause = _in_brackets(reason, detail)
    if word in OUT_OF_TOKENS or str(member(detail, "reason")) in OUT_OF_TOKENS:
        failure = (
            f"The turn was cut off at the output limit{cause}, so this call was not run. "
            "Try again, with fewer calls or shorter arguments."
        )
    elif word in _ABNORMAL:
        failure = f"The turn did not end normally{cause}, so this call was not run."
    else:
        failure = f"The turn may not have ended normally{cause}, so this call was not run."
        return [call if is_json_object(call.arguments) else _fail(call, failure) for call in calls]
    return [_fail(call, failure) for call in calls]


def final_reason(chunks: Iterable[tuple[Json, bool]]) -> Json:
    """Give a stream's stop reason, from each chunk's reason and whether it has a piece of a call.

    Some servers give a reason after every call, and some gateways follow `length` with a `stop` of
    their own. So an abnormal reason always counts, and any other only for the calls before it.
    """
    final = ENDED_EARLY
    for reason, has_call in chunks:
        if str(reason).lower() in _ABNORMAL:
            return reason
        if reason and reason != "null":
            final = reason
        elif has_call:
            final = ENDED_EARLY
    return final


def withheld_call(reason: Json, detail: Json = None, generated: Json = None) -> RawCall:
    """Stand in for a call that the vendor found malformed, or the turn would pass for an answer."""
    failure = (
        f"That was not a well-formed tool call{_in_brackets(reason, detail)}. "
        "Try again, with arguments that fit the schema."
    )
    return RawCall("", generated, None, failure)


def is_json_object(text: Json) -> bool:
    """Whether this is the complete JSON text of an object."""
    try:
        return isinstance(text, str) and isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False


def explanation(detail: Json) -> str:
    """Give the words in a vendor's error or stop details, cut to fit in a message."""
    detail = member(detail, "error") or detail
    text = member(detail, "message", "explanation", "reason", "code") or detail
    return text[:_MAX_DETAIL_LENGTH] if isinstance(text, str) else ""


def _in_brackets(reason: Json, detail: Json) -> str:
    cause = f"`{str(reason)[:_MAX_DETAIL_LENGTH]}`" if reason else "no stop reason"
    words = explanation(detail)
    return f" ({cause}: {words})" if words else f" ({cause})"


def _fail(call: RawCall, failure: str) -> RawCall:
    return call._replace(failure=call.failure or failure)
