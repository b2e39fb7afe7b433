"""What the body of an HTTP error says, in any vendor's form."""

import re
from contextlib import suppress

from toolschema.targets.vendors.access import entries, field_at
from toolschema.values import Json

# As in `tools.12.input_schema`, `tools[12]` and `tools[0].function_declarations[12]`.
_INDEX = r"(?:tools|function_?[dD]eclarations)[.\[](\d{1,6})\b(?!\]?\.function_?[dD]eclarations)"


def error_message(body: Json) -> str | None:
    """Give the vendor's own words."""
    places = ("error.message", "0.error.message", "error", "message", "detail")
    found = (field_at(body, place) for place in places)
    return next((words for words in found if isinstance(words, str)), None)


def is_bad_key(status: int, body: Json) -> bool:
    """Whether the key was refused. Gemini says so with a 400."""
    return status in (401, 403) or "API_KEY_INVALID" in _details(body, "reason")


def is_out_of_credit(status: int, body: Json) -> bool:
    """Whether the account is empty. OpenAI says so with a 429, as if waiting would help."""
    return status == 402 or field_at(body, "error.code") == "insufficient_quota"


def retry_delay(body: Json) -> float | None:
    """Give the seconds to wait, which Gemini states in the body and not in a header."""
    for delay in _details(body, "retryDelay"):
        with suppress(ValueError):
            return float(str(delay).removesuffix("s"))
    return None


def tool_indexes(message: str) -> list[int]:
    """Give the places in the list of tools that an error's words point at."""
    return [int(index) for index in re.findall(_INDEX, message)]


def _details(body: Json, key: str) -> list[Json]:
    return [field_at(detail, key) for detail in entries(field_at(body, "error.details"))]
