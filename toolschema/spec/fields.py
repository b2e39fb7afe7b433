"""The fields of a tool, and each format's key for them."""

SPELLINGS = {  # the first key of each field is the one that a spec uses
    "name": ("name",),
    "description": ("description", "modelDescription"),
    "parameters": (
        "parameters",
        "inputSchema",
        "input_schema",
        "parametersJsonSchema",
        "parameters_json_schema",
    ),
    "returns": ("returns", "outputSchema"),
    "examples": ("examples", "input_examples"),
    "annotations": ("annotations",),
    "strict": ("strict",),
}
# The reverse: `input_schema` gives `parameters`.
FIELD_OF = {key: name for name, keys in SPELLINGS.items() for key in keys}
SOURCE_KEY = "x-toolschema-source"
HINTS = ("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")  # MCP's
