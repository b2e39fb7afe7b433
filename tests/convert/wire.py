"""Reading converted tools back, as a vendor would."""

import json

import toolschema

_SCHEMA_KEYS = ("parameters", "parametersJsonSchema", "input_schema", "inputSchema")


def sent_tools(payload):
    """The mappings that hold a name and a schema, in any envelope."""
    entries = payload["tools"] if isinstance(payload, dict) else payload
    entries = entries[0].get("functionDeclarations", entries)
    return [entry.get("function") or entry.get("toolSpec") or entry for entry in entries]


def sent_schema(payload):
    first = sent_tools(payload)[0]
    schema = next((first[key] for key in _SCHEMA_KEYS if key in first), None)
    return schema["json"] if schema and schema.keys() == {"json"} else schema


def callable_with(schema):
    """The calls that a model can make, as JSON Schema."""
    if schema is None:
        return {"maxProperties": 0}
    return _from_openapi(schema) if schema["type"] == "OBJECT" else schema


def _from_openapi(schema):
    plain = dict(schema)
    if "anyOf" in plain:
        plain["anyOf"] = [_from_openapi(branch) for branch in plain["anyOf"]]
    else:
        plain["type"] = plain["type"].lower()
    if "items" in plain:
        plain["items"] = _from_openapi(plain["items"])
    if "properties" in plain:
        plain["properties"] = {n: _from_openapi(m) for n, m in plain["properties"].items()}
        plain["additionalProperties"] = False
    if plain.get("format") == "enum":
        plain["enum"] = [json.loads(value) for value in plain["enum"]]
    return {"anyOf": [plain, {"type": "null"}]} if plain.get("nullable") else plain


def refusals(conversion, target):
    """What lint would call an error if the output were sent as it is."""
    is_any_strict = any(plan.effective_target.strict for plan in conversion.result.plans)
    judge = target if is_any_strict else target.removesuffix("-strict")
    findings = toolschema.load(conversion.tools).lint([judge], as_is=True)
    return [f.message for f in findings if f.severity == "error" and f.rule != "unsatisfiable"]
