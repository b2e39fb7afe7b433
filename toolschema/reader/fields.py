"""Reading the fields of one tool, under whichever names its format gives them."""

import json

from toolschema.diagnostics import Diagnostic
from toolschema.fix import Fix, Put, Rename
from toolschema.reader.context import SchemaContext
from toolschema.reader.detect import all_members_have_type, is_object_schema, is_tool_list
from toolschema.reader.parameter_map import as_schema, restore_written_paths
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import COMBINATORS, IGNORE_KEY, SHAPES, TYPES
from toolschema.schema.kinds import kinds
from toolschema.schema.model import Schema
from toolschema.spec.fields import FIELD_OF, HINTS, SOURCE_KEY, SPELLINGS
from toolschema.spec.model import Tool, ToolSource
from toolschema.values import Json, KeyPath
from toolschema.wording import closest, short_json

_FIELD_TYPES: dict[str, tuple[type, str]] = {
    "name": (str, "a string"),
    "description": (str, "a string"),
    "parameters": (dict, "a JSON Schema object"),
    "returns": (dict, "a JSON Schema object"),
    "examples": (list, "a list of calls"),
    "annotations": (dict, "a mapping"),
    "strict": (bool, "true or false"),
}
_FUNCTION_TYPES = ("function", "custom")
_EDITOR_DESCRIPTION = "modelDescription"  # as in a VS Code extension's manifest
_ARGUMENT_KEYWORDS = ("properties", "$ref", *COMBINATORS)
_PARAMETERS_SYNONYMS = ("params", "arguments", "args", "schema", "input", "inputs", "properties")


def read_fields(tool: Tool, context: SchemaContext, may_have_parameter_map: bool) -> None:
    """Fill in `tool` from its entry."""
    if may_have_parameter_map and all_members_have_type(tool.entry.get("parameters")):
        tool.entry = {**tool.entry, "parameters": as_schema(tool.entry["parameters"])}
        tool.has_parameter_map = True
    found = _known_fields(tool)
    tool.name = found.get("name", "")
    tool.description = found.get("description")
    tool.examples = found.get("examples", [])
    tool.annotations = found.get("annotations", {})
    tool.strict = found.get("strict")
    if not tool.name and not any(
        diagnostic.path == (*tool.path, "name") for diagnostic in tool.diagnostics
    ):
        _report_malformed(tool, tool.path_of("name"), "this tool has no name", "add `name`")
    for hint in HINTS:
        if not isinstance(tool.annotations.get(hint), bool | None):
            message = f"`{hint}` must be true or false, not {short_json(tool.annotations[hint])}"
            _report_malformed(tool, (*tool.path_of("annotations"), hint), message)
    written = found.get("parameters", {"type": "object", "properties": {}})
    tool.parameters = _read_schema(tool, "parameters", written, context)
    if "returns" in found:
        tool.returns = _read_schema(tool, "returns", found["returns"], context)
    _check_arguments(tool)
    if "tools" in tool.extras and is_tool_list(tool.extras["tools"]):
        message = "these tools stand inside another tool, where they are not read"
        _report_malformed(tool, tool.paths["tools"], message, "move them into the file's list")
    if tool.has_parameter_map:
        restore_written_paths(tool)


def _known_fields(tool: Tool) -> dict[str, Json]:
    """Give the fields of the right type, keyed as in a spec. Put unknown ones in `tool.extras`."""
    found: dict[str, Json] = {}
    for key, value in tool.entry.items():
        name, path = FIELD_OF.get(key), (*tool.path, key)
        if value is None or key == IGNORE_KEY or (key == "type" and value in _FUNCTION_TYPES):
            continue
        if key == SOURCE_KEY:
            _read_source(tool, value, path)
            continue
        # Bedrock wraps the schema as `{"json": SCHEMA}`.
        if key == "inputSchema" and isinstance(value, dict) and value.keys() == {"json"}:
            value, path = value["json"], (*path, "json")
        if name is None or (key == _EDITOR_DESCRIPTION and "description" in tool.entry):
            tool.extras[key], tool.paths[key] = value, path
        elif name in tool.paths:
            _report_malformed(
                tool, path, f"`{key}` and `{tool.paths[name][-1]}` both give the {name}"
            )
        elif isinstance(value, _FIELD_TYPES[name][0]):
            found[name], tool.paths[name] = value, path
        else:
            tool.diagnostics.append(_wrong_type(name, key, value, path))
    if _EDITOR_DESCRIPTION in tool.entry and "description" not in tool.entry:
        tool.extras.pop("icon", None)  # a VS Code field, not a typo for MCP's `icons`
    return found


def _read_source(tool: Tool, value: Json, path: KeyPath) -> None:
    """Set `tool.source` from the `x-toolschema-source` record that sync wrote."""
    record = value if isinstance(value, dict) else {}
    name, own_name = record.get("name"), record.get("tool", tool.entry.get("name"))
    file, function = record.get("file"), record.get("function")
    are_strings = isinstance(file, str | None) and isinstance(function, str | None)
    if isinstance(name, str) and isinstance(own_name, str) and are_strings:
        tool.source = ToolSource(name, own_name, file, function, record.get("third-party") is True)
    else:
        _report_malformed(
            tool, path, f"`{SOURCE_KEY}` is not as sync writes it", "run `toolschema sync`"
        )


def _wrong_type(name: str, key: str, value: Json, path: KeyPath) -> Diagnostic:
    kind, wanted = _FIELD_TYPES[name]
    message = f"`{key}` must be {wanted}, not {short_json(value)}"
    if name == "parameters" and isinstance(value, str) and (parsed := _parse_json_object(value)):
        fix = Fix((Put(path, parsed),))
        return malformed_tool(path, message, "write the schema itself, not its text", fix)
    help = ""
    if name == "parameters":
        help = "write `{type: object, properties: {NAME: SCHEMA}}`"
    elif kind is str and not isinstance(value, dict | list):
        help = "put it in quotes"
    return malformed_tool(path, message, help)


def _parse_json_object(text: str) -> Json:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _read_schema(tool: Tool, name: str, written: Json, context: SchemaContext) -> Schema:
    schema = context.normalise(tool, name, written)
    tool.diagnostics += schema.diagnostics
    return schema


def _check_arguments(tool: Tool) -> None:
    """Report a mistake that would silently leave the tool without arguments."""
    root = tool.parameters.root
    if "parameters" not in tool.paths:
        for key, value in tool.extras.items():
            if _means_parameters(key, value):
                message = f"`{key}` is not a field of a tool, so this one would take no arguments"
                fix = Fix((Rename(tool.paths[key], "parameters"),), safe=False)
                help = "put the arguments' JSON Schema under `parameters`"
                _report_malformed(
                    tool, tool.paths[key], message, help, fix if key != "properties" else None
                )
    elif root.keys().isdisjoint(_ARGUMENT_KEYWORDS) and any(
        map(_looks_like_property, root.items())
    ):
        message = "the parameters are not under `properties`, so this tool would take no arguments"
        _report_malformed(
            tool, root.path, message, "write `{type: object, properties: {NAME: SCHEMA}}`"
        )
    elif "object" not in kinds(root, tool.parameters.definitions):
        message = "a call's arguments are always an object, and this schema allows none"
        help = "write `type: object`, and make this value one of its `properties`"
        _report_malformed(tool, root.path_of("type"), message, help)


def _means_parameters(key: str, value: Json) -> bool:
    """Whether an unknown field of a tool was meant to give its arguments."""
    if key in _PARAMETERS_SYNONYMS or closest(key, SPELLINGS["parameters"], 0.8):
        return True
    is_about_input = key.lower().startswith(("param", "arg", "input"))
    return (
        is_about_input and bool(value) and (is_object_schema(value) or all_members_have_type(value))
    )


def _looks_like_property(item: tuple[str, Json]) -> bool:
    """Whether a key of the root schema, with its value, looks like a misplaced parameter."""
    key, value = item
    if key in SHAPES or key.startswith("x-"):
        return False
    if isinstance(value, dict):
        has_schema_keys = not value.keys().isdisjoint(("type", "description"))
        return has_schema_keys or bool(value and closest(key, ["properties"]))
    return value in TYPES


def malformed_tool(
    path: KeyPath, message: str, help: str = "", fix: Fix | None = None
) -> Diagnostic:
    """Make an error of the `malformed-tool` rule."""
    return Diagnostic(path, message, help, fix, RuleName.MALFORMED_TOOL, "error")


def _report_malformed(
    tool: Tool, path: KeyPath, message: str, help: str = "", fix: Fix | None = None
) -> None:
    tool.diagnostics.append(malformed_tool(path, message, help, fix))
