"""Telling tools from the other things that JSON and YAML files hold."""

from toolschema.schema.keywords import COMBINATORS, IGNORE_KEY
from toolschema.spec.fields import FIELD_OF, SOURCE_KEY, SPELLINGS
from toolschema.targets.vendors.recognition import DECLARATION_KEYS, WRAPPER_KEYS, recognise
from toolschema.values import Json

_BARE_FUNCTION = {"type", "name", "strict"}
_ONLY_IN_SCHEMAS = ("properties", "$ref", "$schema", *COMBINATORS)
# The keys of a tool in a spec or an MCP list.
_PLAIN_KEYS = frozenset({
    "name", "title", "description", "parameters", "inputSchema", "returns", "outputSchema",
    "examples", "annotations", "strict", "icons", "execution", "_meta", IGNORE_KEY, SOURCE_KEY,
})  # fmt: skip


def has_only_plain_keys(value: dict[str, Json]) -> bool:
    """Whether an entry has no vendor-specific key, so that format detection can be skipped."""
    return _PLAIN_KEYS.issuperset(value)


def is_tool(value: Json) -> bool:
    """Whether a value at the top of a file is a tool, or a vendor's wrapper around some."""
    if not isinstance(value, dict):
        return False
    if _is_vendor_wrapper(value):
        return True
    if "name" not in value and "description" not in value:
        return False
    # `parameters` itself is too common a key to prove anything. Its other spellings are not.
    if any(key in value for key in SPELLINGS["parameters"][1:]) or has_object_schema(value):
        return True
    if value.get("type") == "namespace":
        return "tools" in value
    if value.get("type") == "function":
        return "description" in value or "parameters" in value or value.keys() <= _BARE_FUNCTION
    # package.json and CI files have a name, a description or parameters too, among other keys.
    has_enough = "parameters" in value or {"name", "description"} <= value.keys()
    return has_enough and all(map(_could_be_field, value))


def is_certainly_tool(value: Json) -> bool:
    """Whether a value is unmistakably a tool, even among other data such as logged calls."""
    if not isinstance(value, dict):
        return False
    for key in WRAPPER_KEYS:
        if isinstance(inner := value.get(key), dict) and isinstance(inner.get("name"), str):
            is_typed = key != "function" or value.get("type") == "function"
            return has_object_schema(inner) or (is_typed and "description" in inner)
    if isinstance(value.get("name"), str):
        has_parameter_map = "description" in value and is_parameter_map(value.get("parameters"))
        return has_object_schema(value) or has_parameter_map or "modelDescription" in value
    return has_declarations(value)


def is_tool_list(value: Json) -> bool:
    """Whether a list under a key such as `tools` is one of tools, however badly written.

    The key is a common one: an agent's config lists names there, and a CI file lists programs.
    """
    if not isinstance(value, list):
        return False
    entries = [entry for entry in value if isinstance(entry, dict)]
    if any(is_tool(entry) or has_tool_field(entry) or _is_built_in(entry) for entry in entries):
        return True
    return bool(entries) and all(_could_be_field(key) for entry in entries for key in entry)


def is_tool_map(value: dict[str, Json]) -> bool:
    """Whether a mapping goes from tool names to tools."""
    return any(
        _is_tool_named(key, member) for key, member in value.items() if isinstance(member, dict)
    )


def _is_tool_named(key: str, value: dict[str, Json]) -> bool:
    """Whether `value` is a tool whose `name` is `key`, or a tool with no `name`."""
    if "name" not in value and has_object_schema(value):
        return isinstance(value.get("description"), str)
    parts = (value, *value.values())  # a vendor's wrapper has the name one level down
    has_name = any(isinstance(part, dict) and part.get("name") == key for part in parts)
    return has_name and is_certainly_tool(value)


def may_have_parameter_map(value: Json) -> bool:
    """Whether a value is a tool with a parameter map, though perhaps with no `required` flag."""
    if not isinstance(value, dict) or not {"name", "description"} <= value.keys():
        return False
    return bool(value.get("parameters")) and all_members_have_type(value["parameters"])


def is_parameter_map(value: Json) -> bool:
    """Whether `value` maps each parameter's name to its `type`, with `required` flags.

    Bedrock Agents have this instead of a schema.
    """
    return all_members_have_type(value) and any(
        isinstance(member.get("required"), bool) for member in value.values()
    )


def all_members_have_type(value: Json) -> bool:
    """Whether `value` is a mapping like `{city: {type: string}}`, and so is not a schema."""
    return isinstance(value, dict) and all(
        isinstance(member, dict) and isinstance(member.get("type"), str)
        for member in value.values()
    )


def has_tool_field(entry: dict[str, Json]) -> bool:
    """Whether `entry` has a key that looks like a tool's field, even a misspelt one."""
    return any(key.lower().startswith(("desc", "param", "annot", "input")) for key in entry)


def has_object_schema(entry: dict[str, Json]) -> bool:
    return any(is_object_schema(entry.get(key)) for key in SPELLINGS["parameters"])


def is_object_schema(value: Json) -> bool:
    return isinstance(value, dict) and (
        value.get("type") in ("object", "OBJECT") or not value.keys().isdisjoint(_ONLY_IN_SCHEMAS)
    )


def has_declarations(value: Json) -> bool:
    """Whether `value` holds Gemini's function declarations."""
    return isinstance(value, dict) and any(
        isinstance(value[key], dict | list) for key in DECLARATION_KEYS if key in value
    )


def _is_vendor_wrapper(value: dict[str, Json]) -> bool:
    return has_declarations(value) or any(_wraps_a_tool(value, key) for key in WRAPPER_KEYS)


def _wraps_a_tool(value: dict[str, Json], key: str) -> bool:
    inner = value.get(key)
    return isinstance(inner, dict) and (
        value.keys() <= {key, "type"} or is_tool(inner) or value.get("type") == "function"
    )


def _is_built_in(entry: dict[str, Json]) -> bool:
    return bool(recognise(entry).built_ins)


def _could_be_field(key: str) -> bool:
    return key in FIELD_OF or key.startswith(("x-toolschema", "param", "title"))
