"""Small OpenAPI documents for tests."""

import json

import toolschema
from toolschema.files.read import document_from_data
from toolschema.importers.openapi.tools import import_openapi
from toolschema.targets.catalogue import target_names

TEXT, NUMBER = {"type": "string"}, {"type": "number"}
FILE = {"type": "string", "format": "binary"}


def ref(name, kind="schemas"):
    return {"$ref": f"#/components/{kind}/{name}"}


def query(name, schema=TEXT, **fields):
    return {"name": name, "in": "query", "schema": schema, **fields}


def body(schema, media_type="application/json", **fields):
    return {"requestBody": {"content": {media_type: {"schema": schema}}, **fields}}


def imported(paths, version="3.1.0", **components):
    """The spec and the notes, once every target is shown to take the spec."""
    document = document_from_data({"openapi": version, "paths": paths, "components": components})
    before = json.dumps(document.value)
    result = import_openapi(document)
    assert json.dumps(document.value) == before
    for target in target_names():
        toolschema.load(result.spec).convert(target)
    return result.spec, result.notes


def arguments(operation, **schemas):
    return imported({"/a": {"post": operation}}, schemas=schemas)[0]["tools"][0]["parameters"]
