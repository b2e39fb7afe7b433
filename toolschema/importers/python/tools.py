"""Turns what the worker found in Python objects into a spec's tools."""

from collections.abc import Callable
from typing import Any, NamedTuple

from toolschema.errors import InputError
from toolschema.files.read import document_from_data
from toolschema.importers.plain_schema import put_in_reading_order
from toolschema.importers.python.docstrings import read_docstring
from toolschema.importers.python.worker.listing import ReadError
from toolschema.importers.python.worker.objects import list_tools
from toolschema.importers.python.worker.records import Record, to_record
from toolschema.importers.secrets import remove_environment_secrets, remove_secret_defaults
from toolschema.schema.normalise import normalise
from toolschema.values import Json

_LABEL = "<data>"


class PythonTools(NamedTuple):
    tools: list[Json]
    notes: list[str]  # a line for each thing that was passed over or left out
    functions: dict[str, Callable[..., Any]]  # the functions and models that were given, by tool


def read_python(source: object) -> PythonTools:
    """Read objects of this process: one, or a list. Raises `InputError`."""
    try:
        listing = list_tools(source)
    except ReadError as error:
        raise InputError(error.args[0], _LABEL) from error
    tools, notes = finish_tools([to_record(tool) for tool in listing.tools], _LABEL)
    functions = {tool.entry["name"]: tool.given for tool in listing.tools if tool.given}
    return PythonTools(tools, [*listing.notes, *notes], functions)


def finish_tools(records: list[Record], label: str) -> tuple[list[Json], list[str]]:
    """The tools, with their docstrings read and their secrets removed, and notes on the latter."""
    tools, notes = [], []
    for record in records:
        tool = document_from_data(record["entry"], label).value
        tools.append(tool)
        if record["docstring"] is not None:
            _apply_docstrings(tool, record["docstring"], record["aliases"])
        for key in ("parameters", "returns"):
            schema = normalise(tool.get(key, {}))
            for name, reason in remove_secret_defaults(schema, record):
                notes.append(
                    f"in `{tool.get('name')}`, the default of `{name}` is left out: {reason}"
                )
            for node in schema.nodes:
                put_in_reading_order(node.written)
    notes += remove_environment_secrets(tools)
    return tools, list(dict.fromkeys(notes))


def _apply_docstrings(tool: Json, docstring: str, aliases: dict[str, str]) -> None:
    """Split the docstring of the tool, and of each class in it, into summary and fields."""
    if summary := _describe_fields(tool["parameters"], docstring, aliases):
        tool.setdefault("description", summary)
    returns = tool.get("returns", {})
    classes = [*tool["parameters"].get("$defs", {}).values(), *returns.get("$defs", {}).values()]
    for schema in (*classes, returns):
        is_documented = "properties" in schema and "description" in schema
        if is_documented and (
            summary := _describe_fields(schema, schema.pop("description"), aliases)
        ):
            schema["description"] = summary


def _describe_fields(schema: Json, docstring: str, aliases: dict[str, str]) -> str:
    """Give the fields that lack a description the docstring's, and return the rest of it."""
    summary, described = read_docstring(docstring)
    properties = schema.get("properties", {})
    for name, text in described.items():
        key = name if name in properties else aliases.get(name)
        if key in properties:
            properties[key].setdefault("description", text)
    return summary
