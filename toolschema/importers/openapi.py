"""A spec from an OpenAPI 3.0 or 3.1 document, with one tool for each operation."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.importers.imported import Imported
from toolschema.importers.openapi_arguments import (
    Arguments,
    arguments_of,
    is_credential,
    portable_name,
)
from toolschema.importers.openapi_operations import (
    Input,
    Operation,
    Unusable,
    find_operations,
    follow,
    members,
    read_inputs,
    select,
    text_of,
)
from toolschema.importers.openapi_schemas import Schemas
from toolschema.reader.tool_file import VERSION
from toolschema.values import Json
from toolschema.wording import join_code

# What HTTP promises of each method. A POST may be anything, a search included.
_ANNOTATIONS = {
    **dict.fromkeys(("get", "head", "options", "trace"), ("readOnlyHint",)),
    "put": ("idempotentHint",),
    "delete": ("destructiveHint", "idempotentHint"),
}


def is_openapi(document: Document) -> bool:
    value = document.value
    return isinstance(value, dict) and ("openapi" in value or "swagger" in value)


def import_openapi(
    document: Document, tags: Collection[str] = (), ids: Collection[str] = ()
) -> Imported:
    """The operations with any of `tags` or `ids`; all of them if neither is given."""
    _check_version(document)
    api = document.value
    operations, passed_over = find_operations(api)
    if tags or ids:
        operations, passed_over = select(operations, tags, ids), []
    credentials = _credentials(api)
    inputs: dict[Operation, list[Input]] = {}
    for operation in operations:
        try:
            inputs[operation] = read_inputs(operation, api)
        except Unusable as reason:
            passed_over.append((operation.id or operation.request, str(reason)))
    kept = {op: [e for e in given if _is_argument(e, credentials)] for op, given in inputs.items()}
    schemas = Schemas([each.schema for given in kept.values() for each in given], api)
    nodes = iter(schemas.nodes)
    arguments: dict[Operation, Arguments] = {}
    for operation, given in kept.items():
        try:
            arguments[operation] = arguments_of([(each, next(nodes)) for each in given], schemas)
        except Unusable as reason:
            passed_over.append((operation.id or operation.request, str(reason)))
    notes = [f"passed over `{name}`: {reason}" for name, reason in passed_over]
    if not arguments:
        cause = f"no operation can be a tool; {notes[0]}" if notes else "it has no operations"
        raise InputError(cause, document.name)
    tools = [_tool(op, name, arguments[op]) for op, name in _names(list(arguments)).items()]
    others = [e.name for op in arguments for e in inputs[op] if not _is_argument(e, credentials)]
    others += [name for each in arguments.values() for name in each.credentials]
    notes += [*_notes(tools, others), *dict.fromkeys(schemas.notes())]
    definitions = schemas.reached_from([tool["parameters"] for tool in tools])
    spec = {"version": VERSION, **({"$defs": definitions} if definitions else {}), "tools": tools}
    return Imported(spec, notes)


def _notes(tools: list[Json], left_out: list[str]) -> Iterator[str]:
    for tool in tools:
        for name, origin in tool["x-openapi"].get("renamed", {}).items():
            yield f"in `{tool['name']}`, the {origin['in']}'s `{origin['name']}` is named `{name}`"
    if left_out:
        names = join_code(dict.fromkeys(left_out), most=10)
        yield f"headers, cookies and credentials are left to your code: {names}"


def _check_version(document: Document) -> None:
    key = "openapi" if "openapi" in document.value else "swagger"
    version = text_of(document.value, key)
    if key == "swagger" or not re.match(r"3\.[01](\.|$)", version):
        kind = "Swagger" if key == "swagger" else "OpenAPI"
        cause = f"this is {kind} {version}; convert it to OpenAPI 3.0 or 3.1 first"
        raise InputError(cause, document.name, *(document.position((key,)) or ()))


def _credentials(api: dict[str, Json]) -> set[str]:
    """The query parameters that the security schemes name."""
    found = set()
    for written in members(members(api, "components"), "securitySchemes").values():
        with suppress(Unusable):
            scheme = follow(written, api, "a security scheme")
            if scheme.get("in") == "query":
                found.add(text_of(scheme, "name"))
    return found


def _is_argument(given: Input, credentials: set[str]) -> bool:
    if given.place != "query":
        return given.place in ("path", "body")
    return given.name not in credentials and not is_credential(given.name)


def _names(operations: list[Operation]) -> dict[Operation, str]:
    """An id that every vendor takes stays, even if another id would be mended into it."""
    taken = {operation.id for operation in operations}
    names: dict[Operation, str] = {}
    given: set[str] = set()
    for operation in operations:
        wanted = operation.id
        if not re.search("[A-Za-z]", wanted):
            wanted = "_".join(re.findall(r"\w+", f"{operation.method} {operation.path}"))
        name = portable_name(wanted, "tool", ())
        if name != operation.id or name in given:
            name = portable_name(name, "tool", taken)
        names[operation] = name
        taken.add(name)
        given.add(name)
    return names


def _tool(operation: Operation, name: str, arguments: Arguments) -> dict[str, Json]:
    tool: dict[str, Json] = {"name": name}
    if description := _description(operation):
        tool["description"] = description
    if hints := _ANNOTATIONS.get(operation.method):
        tool["annotations"] = dict.fromkeys(hints, True)
    origin: dict[str, Json] = {"request": operation.request}
    if arguments.renamed:
        origin["renamed"] = arguments.renamed
    return tool | {"parameters": arguments.schema, "x-openapi": origin}


def _description(operation: Operation) -> str:
    holder = operation.written
    if not text_of(holder, "summary") and not text_of(holder, "description"):
        holder = operation.path_item
    summary, details = text_of(holder, "summary"), text_of(holder, "description")
    if summary.rstrip(".").lower() in details.lower():
        summary = ""
    elif details and summary[-1].isalnum():
        summary += "."
    warning = "Deprecated." if operation.written.get("deprecated") is True else ""
    return " ".join(filter(None, (warning, summary, details)))
