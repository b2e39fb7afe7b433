"""Safe access to what a vendor sent, which may have any shape."""

from collections.abc import Mapping

from toolschema.errors import InputError
from toolschema.values import Json

RESPONSE = "<response>"  # stands for the file's name in an error


def plain(response: object, **options: object) -> Json:
    """Give an SDK's object as data, under the field names of the wire."""
    dump = getattr(response, "model_dump", None)
    return dump(by_alias=True, warnings=False, **options) if dump else response


def member(holder: Json, *names: str) -> Json:
    """Give the value under the first of `names` that has one. `holder` may be anything."""
    if isinstance(holder, Mapping):
        for name in names:
            if (value := holder.get(name)) is not None:
                return value
    return None


def mapping(value: Json) -> dict[str, Json]:
    """Copy what should be a mapping. Anything else gives an empty one."""
    return dict(value) if isinstance(value, Mapping) else {}


def entries(value: Json) -> list[Json]:
    """Give the items of what should be a list. Anything else has none."""
    return [plain(item) for item in value] if isinstance(value, list | tuple) else []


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
        if content.get("thought") or content.get("type") in ("reasoning", "thought", "tool_result"):
            return ""
        return text_of(content.get("text") or content.get("content") or content.get("parts"))
    return content if isinstance(content, str) else ""


def not_a_response(vendor: str, key: str) -> InputError:
    """Make the error for what cannot be read, which must not pass for a turn without calls."""
    return InputError(f"this is not a whole response from {vendor}: it has no `{key}`", RESPONSE)
