"""Schemas written as one line of YAML, so that a table of them stays readable."""

import re

from toolschema.schema.node import bundle
from toolschema.schema.normalise import normalise
from toolschema.source.read import parse_document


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
    assert schema.faults == []
    return bundle(schema.root, schema.definitions)
