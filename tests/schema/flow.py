"""Schemas written as one line of YAML, so that a table of them stays readable."""

import re

from toolschema.files.read import parse_document
from toolschema.schema.node import bundle
from toolschema.schema.normalise import normalise


def data(text):
    """`@A` is short for a reference to the definition `A`."""
    if not isinstance(text, str):
        return text
    text = re.sub(r"@(\w+)", r'$ref: "#/$defs/\1"', text)
    return parse_document(f"value: {text}".encode(), "case.yaml").value["value"]


def schema_of(text):
    return normalise(data(text))


def normalised(text):
    schema = schema_of(text)
    assert schema.diagnostics == []
    return bundle(schema.root, schema.definitions)
