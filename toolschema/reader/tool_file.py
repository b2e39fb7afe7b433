"""Reading a document's tools, whichever vendor's format they have."""

import os
from pathlib import Path

from toolschema.diagnostics import Diagnostic
from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.files.linked import LinkedFiles
from toolschema.files.read import read_document
from toolschema.reader import detect
from toolschema.reader.context import SchemaContext
from toolschema.reader.fields import malformed_tool, read_fields
from toolschema.reader.limits import SizeCheck
from toolschema.reader.search import (
    FoundEntry,
    ToolGroup,
    find_groups,
    is_misspelt_tools,
    is_openapi,
    why_tools_unread,
)
from toolschema.schema.references import Located
from toolschema.spec.fields import FIELD_OF
from toolschema.spec.model import BuiltIn, InputFormat, Tool, ToolFile, shared_definitions
from toolschema.targets.vendors.recognition import recognise, unknown_built_in
from toolschema.values import Json, KeyPath, compact
from toolschema.wording import short_json

VERSION = 1


class NoTools(InputError):
    """A file that was parsed, but holds no tools. A search through a folder skips it."""


class ToolsAsText(NoTools):
    """A file that holds its tools as JSON text in a string. A search says that it skips it."""


def load_spec(path: str | os.PathLike[str], root: Path | None = None) -> ToolFile:
    """Read a file's tools. Its `$ref`s may name files under `root`, the project's folder."""
    files = None if path == "-" else LinkedFiles(path, root)
    return read_spec(read_document(path), files)


def read_spec(document: Document, files: LinkedFiles | None = None) -> ToolFile:
    """Read a document's tools, or raise `NoTools`. A malformed one comes with its diagnostics."""
    groups = find_groups(document)
    reader = _Reader(document, files)
    for group in groups:
        reader.read(group)
    spec = reader.finish()
    if not spec.tools:
        row = _first_row(document)
        error = ToolsAsText if _has_tools_as_text(row) else NoTools
        raise error(f"no tools found: {_why_no_tools(spec, row)}", document.name)
    spec.is_single_tool = not document.many and groups[0].entries[0].path == ()
    return spec


class _Reader:
    """Builds a `ToolFile` from groups of entries."""

    def __init__(self, document: Document, files: LinkedFiles | None) -> None:
        self._spec = ToolFile(document, linked_files=files)
        self._size = SizeCheck(document)
        self._containers: dict[KeyPath, Located] = {}
        self._tools_outside_requests: list[Tool] = []
        self._requests: dict[tuple[Tool, ...], None] = {}  # an ordered set
        # By the JSON text of a request's entry: the path of its first occurrence, and its tools.
        self._first_copies: dict[object, tuple[KeyPath, list[Tool]]] = {}
        # These belong to the group that is being read.
        self._context = SchemaContext(None, files, document.is_yaml)
        self._strict: bool | None = None
        self._has_parameter_maps = False
        self._has_declarations = False

    def read(self, group: ToolGroup) -> None:
        shared = self._start_group(group)
        if not group.is_request:
            self._tools_outside_requests += self._new_tools(group.entries)
            return
        # With shared `$defs`, two entries with the same text may mean different schemas.
        tools = self._new_tools(group.entries) if shared else self._request_tools(group.entries)
        if tools and tuple(tools) not in self._requests:
            self._requests[tuple(tools)] = None
            self._size.add_request(len(tools))

    def finish(self) -> ToolFile:
        requests = [self._tools_outside_requests, *map(list, self._requests)]
        self._spec.requests = [tools for tools in requests if tools]
        self._spec.containers = list(self._containers.values())
        return self._spec

    def _start_group(self, group: ToolGroup) -> Located | None:
        """Read the settings that stand beside a group's tools, and give its shared `$defs`."""
        document, container = self._spec.document, group.container
        shared = self._strict = None
        if container:
            self._containers[container.path] = container
            shared = shared_definitions(container)
            if not group.is_nested:
                _check_header(container, document)
                self._strict = container.value.get("strict")
        if shared:
            self._size.add_schemas([shared.value])
        self._context = SchemaContext(shared, self._spec.linked_files, document.is_yaml)
        self._has_parameter_maps = _has_parameter_maps(group)
        self._has_declarations = any(detect.has_declarations(e.value) for e in group.entries)
        return shared

    def _request_tools(self, entries: list[FoundEntry]) -> list[Tool]:
        """Read a request's entries. One that an earlier request has too is not read again."""
        tools: list[Tool] = []
        seen: set[object] = set()
        for entry in entries:
            key = compact(entry.value), entry.input_format, self._strict
            if key in self._first_copies and key not in seen:
                first_path, found = self._first_copies[key]
                self._spec.copies.setdefault(first_path, []).append(entry.path)
            else:
                found = self._new_tools([entry])
                self._first_copies.setdefault(key, (entry.path, found))
            seen.add(key)
            tools += found
        return tools

    def _new_tools(self, entries: list[FoundEntry]) -> list[Tool]:
        self._size.add_schemas([entry.value for entry in entries])
        start = len(self._spec.tools)
        for entry in entries:
            self._read_entry(*entry)
        return self._spec.tools[start:]

    def _read_entry(
        self, value: Json, path: KeyPath, inherited: InputFormat | None, namespace: str = ""
    ) -> None:
        """Read one entry of a list: a tool, a wrapper around tools, or a built-in tool."""
        if not isinstance(value, dict) or detect.has_only_plain_keys(value):
            self._add_tool(value, path, None if self._has_parameter_maps else inherited, namespace)
            return
        entry = recognise(value, inherited)
        if entry.is_tool and self._has_declarations and inherited is None:
            entry = unknown_built_in(value) or entry
        self._spec.built_ins += [BuiltIn(name, path) for name in entry.built_ins]
        if entry.is_tool:
            keeps_format = "type" in value or not self._has_parameter_maps
            self._add_tool(value, path, entry.input_format if keeps_format else None, namespace)
        elif entry.wrapper:
            inner_path = (*path, entry.wrapper)
            tool = self._add_tool(value[entry.wrapper], inner_path, entry.input_format, namespace)
            if entry.wrapper == "function":
                tool.diagnostics += _check_function_wrapper(value, path)
        elif entry.previous_fields and self._spec.tools:
            self._spec.tools[-1].extras |= entry.previous_fields
            self._spec.tools[-1].paths |= dict.fromkeys(entry.previous_fields, path)
        for key in entry.groups:
            for member, member_path in self._members(value[key], (*path, key)):
                self._read_entry(member, member_path, entry.input_format, entry.namespace)

    def _members(self, value: Json, path: KeyPath) -> list[Located]:
        if isinstance(value, list):
            return [Located(item, (*path, index)) for index, item in enumerate(value)]
        if not detect.is_tool(value):
            raise self._spec.document.error(f"`{path[-1]}` must be a list of tools", path)
        return [Located(value, path)]

    def _add_tool(
        self, value: Json, path: KeyPath, input_format: InputFormat | None, namespace: str
    ) -> Tool:
        self._size.add_tool()
        tool = Tool(self._spec, path, value if isinstance(value, dict) else {}, input_format)
        tool.default_strict, tool.namespace = self._strict, namespace
        read_fields(tool, self._context, self._has_parameter_maps and input_format is None)
        if not isinstance(value, dict):
            message = f"a tool must be a mapping with a `name`, not {short_json(value)}"
            tool.diagnostics = [malformed_tool(path, message)]
        self._spec.tools.append(tool)
        return tool


def _has_parameter_maps(group: ToolGroup) -> bool:
    """Whether a group's tools list their parameters as Bedrock Agents do, and not in a schema."""
    entries = [entry.value for entry in group.entries if isinstance(entry.value, dict)]
    if group.is_nested:
        return any(map(detect.may_have_parameter_map, entries))
    # In a request to a model, a parameter map is a mistake. In a spec it counts only with a
    # `required` flag: without one, the author has more likely forgotten `properties`.
    return not group.is_request and any(
        detect.is_parameter_map(entry.get("parameters")) for entry in entries
    )


def _check_header(container: Located, document: Document) -> None:
    """Refuse a spec whose `version` is too new, or whose `strict` is not a boolean."""
    header, path = container
    version, strict = header.get("version"), header.get("strict")
    major = str(version).removesuffix(".0")
    # Beside a `name`, `version` is that of a package, and not of the spec format.
    if "name" not in header and major.isdecimal() and int(major[:9]) > VERSION:
        cause = f"this spec is version {version}; upgrade toolschema, which reads version {VERSION}"
        raise document.error(cause, (*path, "version"))
    if not isinstance(strict, bool | None):
        cause = f"`strict` must be true or false, not {short_json(strict)}"
        raise document.error(cause, (*path, "strict"))


def _check_function_wrapper(wrapper: dict[str, Json], path: KeyPath) -> list[Diagnostic]:
    """Check the mapping around a Chat Completions tool's `function`."""
    diagnostics = [
        malformed_tool(
            (*path, key),
            f"`{key}` stands beside `function`, where it has no effect",
            "move it into `function`",
        )
        for key, value in wrapper.items()
        if key in FIELD_OF and value is not None
    ]
    if wrapper.get("type") != "function":
        diagnostics.append(malformed_tool(path, 'this entry needs `"type": "function"`'))
    return diagnostics


def _first_row(document: Document) -> Json:
    """Give the document's value or, if it has many rows, the first."""
    value = document.value
    has_rows = isinstance(value, list) and value and (document.many or isinstance(value[0], dict))
    return value[0] if has_rows else value


def _has_tools_as_text(row: Json) -> bool:
    text = row.get("tools") if isinstance(row, dict) else None
    return isinstance(text, str) and '"name"' in text


def _why_no_tools(spec: ToolFile, value: Json) -> str:
    """Say why no tools were found, judging by `value`, the file's first row."""
    if spec.built_ins:
        return "it has only built-in ones, which have no schema"
    if value is None:
        return "the file is empty"
    if isinstance(value, dict):
        if is_openapi(value):
            return "this is an OpenAPI document; `toolschema import` turns it into a spec"
        if cause := why_tools_unread(value):
            return cause
        if key := next(filter(is_misspelt_tools, value), None):
            return f"`{key}` is not read; did you mean `tools`?"
    return "expected `tools:` with a list, a list of tools, or one tool"
