"""Writing JSON with non-ASCII text as it is, and characters that control a terminal escaped."""

import io
import json
import re

from toolschema.values import Json

# The encoder escapes the other control characters by itself.
_TERMINAL_CONTROLS = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069]"


def json_text(data: Json, indent: int | None = 2) -> str:
    """Write `data` as JSON with a final line break, the same on every platform."""
    buffer = io.StringIO()  # `dumps` would hold each of its many small pieces until the end
    json.dump(data, buffer, indent=indent, ensure_ascii=False)
    text = buffer.getvalue()
    return re.sub(_TERMINAL_CONTROLS, lambda match: f"\\u{ord(match.group()):04x}", text) + "\n"
