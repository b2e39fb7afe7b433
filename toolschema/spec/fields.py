"""The fields of a tool, and the keys that the formats write them under."""

SPELLINGS = {  # a spec's own comes first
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
FIELD_OF = {key: name for name, keys in SPELLINGS.items() for key in keys}
SOURCE_KEY = "x-toolschema-source"
HINTS = ("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")
