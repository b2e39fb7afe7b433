"""Builders that many tests share."""

import textwrap

from toolschema.diff.tools import compare
from toolschema.files.read import document_from_data, parse_document
from toolschema.lint.engine import lint_set
from toolschema.lint.settings import Settings
from toolschema.reader.tool_file import read_spec


def obj(required=(), **properties):
    """An object schema."""
    schema = {"type": "object", "properties": properties}
    return {**schema, "required": list(required)} if required else schema


def tool(name="probe", description="Measure the depth of one well.", parameters=None, **fields):
    return {"name": name, "description": description, "parameters": parameters or obj(), **fields}


def spec_of(source, name="tools.yaml"):
    """A spec from the text of a file, or from parsed data."""
    if isinstance(source, str):
        return read_spec(parse_document(textwrap.dedent(source).encode(), name))
    return read_spec(document_from_data(source))


def findings_of(rule, source, options=None, **settings):
    """What one rule finds in a spec's text, a tool or a list of tools."""
    chosen = Settings(select=(rule,), options={rule: options or {}}, **settings)
    return lint_set([spec_of(source)], chosen)


def lost_calls(before, after):
    """What `diff` holds against a fix. A malformed tool had no calls to lose."""
    valid = {tool.name for tool in before.tools if tool.is_valid}
    changes = compare([before], [after])
    return [c.message for c in changes if c.kind in ("breaking", "unknown") and c.tool in valid]
