"""Telling which vendor's format an entry of a list of tools is in.

It stands apart from the vendors' modules so that lint need not import them.
"""

from typing import NamedTuple

from toolschema.spec.fields import FIELD_OF, SPELLINGS
from toolschema.spec.model import InputFormat
from toolschema.values import Json

WRAPPER_KEYS = ("function", "toolSpec")  # of Chat Completions and of Bedrock
DECLARATION_KEYS = ("functionDeclarations", "function_declarations")
_JSON_SCHEMA_KEYS = ("parametersJsonSchema", "parameters_json_schema")
_GEMINI_BUILT_INS = frozenset({
    "googlesearch", "googlesearchretrieval", "codeexecution", "urlcontext", "retrieval",
    "googlemaps", "computeruse", "filesearch", "enterprisewebsearch", "mcpservers", "exaaisearch",
    "parallelaisearch",
})  # fmt: skip
_REALTIME_TYPES = ("realtime", "session.update", "session.created", "session.updated")
_INTERACTIONS_KEYS = ("generation_config", "system_instruction", "previous_interaction_id")


class ToolKeys(NamedTuple):
    """The keys of a tool in one input format, besides `name` and `description`."""

    keys: tuple[str, ...]  # for the fields that a spec has too; the parameters come first
    type_tag: str | None = None  # the value that `type` may have
    written_elsewhere: tuple[str, ...] = ()  # fields that convert takes, but writes beside the tool


_TOOL_KEYS: dict[str | None, ToolKeys] = {
    "openai": ToolKeys(("parameters", "strict")),
    "openai-responses": ToolKeys(("parameters", "strict"), "function"),
    "openai-realtime": ToolKeys(("parameters",), "function"),
    "anthropic": ToolKeys(("input_schema", "strict", "input_examples"), "custom"),
    "bedrock": ToolKeys(("inputSchema", "strict"), written_elsewhere=("cache_control",)),
    "gemini": ToolKeys(("parameters",)),
    "gemini-json-schema": ToolKeys(_JSON_SCHEMA_KEYS),
    "gemini-interactions": ToolKeys(("parameters",), "function"),
}


class Entry(NamedTuple):
    """What one entry of a list of tools holds."""

    input_format: InputFormat | None
    wrapper: str | None = None  # the key that the tool is under
    groups: tuple[str, ...] = ()  # the keys that hold further entries
    namespace: str = ""  # of those entries
    built_ins: tuple[str, ...] = ()  # the names of tools that the vendor runs itself
    previous_fields: dict[str, Json] | None = None  # fields that it sets on the tool before it

    @property
    def is_tool(self) -> bool:
        """Whether the entry itself is the tool."""
        return not (self.wrapper or self.groups or self.built_ins or self.previous_fields)


def tool_keys(input_format: InputFormat | None) -> ToolKeys:
    """Give the keys that a tool has in a vendor's format."""
    return _TOOL_KEYS[input_format]


def recognise(entry: dict[str, Json], inherited: InputFormat | None = None) -> Entry:
    """Say what an entry of a list of tools holds. `inherited` is the format of what holds it."""
    # The first that knows an entry wins, so the most general comes last.
    found = _chat(entry) or _bedrock(entry) or _gemini(entry) or _anthropic(entry) or _typed(entry)
    tool = entry[found.wrapper] if found.wrapper else entry
    if isinstance(tool, dict) and any(tool.get(key) is not None for key in _JSON_SCHEMA_KEYS):
        return found._replace(input_format="gemini-json-schema")
    if inherited and found.is_tool:
        return found._replace(input_format=inherited)
    return found


def unknown_built_in(entry: dict[str, Json]) -> Entry | None:
    """Recognise a Gemini tool that is newer than our list, in a list that has declarations.

    It is a key with a mapping of options. Anything with a tool's field is a malformed tool.
    """
    given = {key: value for key, value in entry.items() if value is not None}
    if given and all(
        isinstance(value, dict) and FIELD_OF.keys().isdisjoint([key, *value])
        for key, value in given.items()
    ):
        return Entry("gemini", built_ins=tuple(given))
    return None


def container_format(holder: dict[str, Json]) -> InputFormat | None:
    """Give the format of a session or request whose tools look like those of the Responses API."""
    if holder.get("type") in _REALTIME_TYPES or holder.get("object") == "realtime.session":
        return "openai-realtime"
    is_gemini = str(holder.get("model")).removeprefix("models/").startswith("gemini")
    if "input" in holder and (is_gemini or not holder.keys().isdisjoint(_INTERACTIONS_KEYS)):
        return "gemini-interactions"
    return None


def folded_key(key: str) -> str:
    """Give one spelling for a key of Google's, which may be in camelCase or snake_case."""
    return str(key).replace("_", "").lower()


def _chat(entry: dict[str, Json]) -> Entry | None:
    if "function" in entry and (isinstance(entry["function"], dict) or "name" not in entry):
        return Entry("openai", wrapper="function")
    return None


def _bedrock(entry: dict[str, Json]) -> Entry | None:
    if "toolSpec" in entry:
        return Entry("bedrock", wrapper="toolSpec")
    if "name" in entry:
        return None
    if entry.get("systemTool") is not None:
        return Entry("bedrock", built_ins=("systemTool",))
    if (point := entry.get("cachePoint")) is not None:
        cache_control = {"type": "ephemeral"}
        if isinstance(point, dict) and point.get("ttl"):
            cache_control["ttl"] = point["ttl"]
        return Entry("bedrock", previous_fields={"cache_control": cache_control})
    return None


def _gemini(entry: dict[str, Json]) -> Entry | None:
    groups = tuple(key for key in DECLARATION_KEYS if entry.get(key) is not None)
    if "name" in entry and not groups:
        return None
    built_ins = tuple(
        key
        for key, value in entry.items()
        # Beside declarations, any other key is a built-in tool, even one newer than our list.
        if value is not None
        and key not in groups
        and (folded_key(key) in _GEMINI_BUILT_INS or (groups and isinstance(value, dict)))
    )
    return Entry("gemini", groups=groups, built_ins=built_ins) if groups or built_ins else None


def _anthropic(entry: dict[str, Json]) -> Entry | None:
    # A built-in tool has a `type` of its own, and an SDK's dump gives it a null schema.
    if entry.get("input_schema") or ("input_schema" in entry and not entry.get("type")):
        return Entry("anthropic")
    return None


def _typed(entry: dict[str, Json]) -> Entry:
    """Recognise an entry by its `type`: one of the Responses API, or any vendor's built-in tool."""
    kind = entry.get("type")
    if kind == "function":
        return Entry("openai-responses")
    if kind == "namespace" and isinstance(entry.get("tools"), list):
        return Entry(None, groups=("tools",), namespace=str(entry.get("name")))
    has_schema = not entry.keys().isdisjoint(SPELLINGS["parameters"])
    if isinstance(kind, str) and (kind == "tool_search" or not ("name" in entry and has_schema)):
        return Entry(None, built_ins=(str(entry.get("name") or kind),))
    return Entry(None)
