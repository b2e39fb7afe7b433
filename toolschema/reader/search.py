"""Finding the tools in a document.

At the top of a file, and inside the usual wrappers of a request or a response, anything that looks
like a tool is taken, so that lint can report what is wrong with it. Anywhere else ("nested"), as in
an assistant's config or a row of training data, a list is taken only if one of its items is
certainly a tool.
"""

from collections.abc import Container, Iterator
from typing import NamedTuple

from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.reader import detect
from toolschema.schema.references import Located
from toolschema.spec.fields import SPELLINGS
from toolschema.spec.model import InputFormat
from toolschema.targets.vendors.recognition import container_format
from toolschema.values import Json, KeyPath, hash_key
from toolschema.wording import closest

_LIST_KEYS = ("tools", "functions")
_WRAPPER_KEYS = ("result", "toolConfig", "config", "body", "request", "session")
# A mapping with one of these is a request. A list under one is a conversation, and is not searched.
_REQUEST_KEYS = frozenset({
    "model", "messages", "input", "output", "contents", "conversation", "conversations",
    "question", "query", "prompt", "instruction", "text",
})  # fmt: skip
_SCHEMA_KEYS = ("$defs", "definitions", "examples", "default")
_IGNORED_PREFIXES = ("x-", "_", ".")  # keys like these hold YAML anchors, or unused tools


class FoundEntry(NamedTuple):
    """A tool, or a vendor's wrapper around tools, as it is written."""

    value: Json
    path: KeyPath
    input_format: InputFormat | None  # if the enclosing mapping reveals it


class ToolGroup(NamedTuple):
    """The entries of one list of tools."""

    entries: list[FoundEntry]
    container: Located | None  # the mapping that holds their list
    is_request: bool  # sent by themselves, and not together with the file's other tools
    is_nested: bool  # found inside another program's data


class _Scope(NamedTuple):
    """The search's current path, and what it has learned from the enclosing values."""

    path: KeyPath
    input_format: InputFormat | None = None
    is_request: bool = False
    is_nested: bool = False

    def nested(self, step: str | int) -> "_Scope":
        return _Scope((*self.path, step), self.input_format, is_request=True, is_nested=True)

    def group(self, entries: list[FoundEntry], container: Json = None) -> ToolGroup:
        located = None if container is None else Located(container, self.path)
        return ToolGroup(entries, located, self.is_request, self.is_nested)


def find_groups(document: Document) -> list[ToolGroup]:
    """Find all tools in `document`. Raises `InputError` rather than silently skip some."""
    search = _Search(document)
    if not document.many:
        return list(search.groups(document.value, _Scope(())))
    found = [list(search.groups(value, _Scope((n,)))) for n, value in enumerate(document.value)]
    if any(found):
        has_single_tools = any(map(detect.is_tool, document.value))
        for index, value in enumerate(document.value):
            if not found[index]:
                found[index] = search.in_document_without_tools(
                    value, _Scope((index,)), has_single_tools
                )
    return [group for groups in found for group in groups]


def is_openapi(value: dict[str, Json]) -> bool:
    return "openapi" in value or "swagger" in value


def is_misspelt_tools(key: str) -> bool:
    return (
        key != "tools"
        and not key.startswith(_IGNORED_PREFIXES)
        and bool(closest(key, ["tools"], 0.8))
    )


def why_tools_unread(value: dict[str, Json]) -> str | None:
    """Explain why no tools were found under a mapping's `tools` key. None if it has no such key."""
    if "tools" not in value:
        return None
    if isinstance(value["tools"], str):
        return "`tools` is text; it must be the list itself"
    if isinstance(value["tools"], dict):
        return "`tools` must be a list: start each tool with `- name: ...`"
    return "`tools` holds none; each needs a `name`, a `description` and `parameters`"


class _Search:
    """Walks a document's values, and yields the groups of tools in them."""

    def __init__(self, document: Document) -> None:
        self._error = document.error

    def groups(self, value: Json, scope: _Scope) -> Iterator[ToolGroup]:
        if isinstance(value, dict):
            yield from self._in_mapping(value, scope)
        elif isinstance(value, list):
            if any(map(detect.is_certainly_tool if scope.is_nested else detect.is_tool, value)):
                yield scope.group(_entries(value, scope.path, scope.input_format))
                return
            for index, item in enumerate(value):
                if isinstance(item, dict | list):
                    yield from self.groups(item, scope.nested(index))

    def in_document_without_tools(
        self, value: Json, scope: _Scope, has_single_tools: bool
    ) -> list[ToolGroup]:
        """Look again at a document where no tools were found, though others in its file have some.

        It may hold a badly written tool, which must be read or refused, and not silently skipped.
        """
        if isinstance(value, list):
            has_tools = detect.is_tool_list(value)
            return [scope.group(_entries(value, scope.path, None))] if has_tools else []
        if not isinstance(value, dict):
            return []
        if value.get("tools") and (cause := why_tools_unread(value)):
            raise self._error(cause, (*scope.path, "tools"))
        for key, member in value.items():
            if (
                isinstance(member, list)
                and _is_searched(key, member)
                and any(map(detect.is_tool, member))
            ):
                raise self._unread_tools_error((*scope.path, key))
        # Skip a metadata header (a `name` with a `version`), a request, and anything unnamed.
        if "version" in value or not _REQUEST_KEYS.isdisjoint(value) or "name" not in value:
            return []
        if not has_single_tools:
            cause = "this document has a `name`, but is not read as a tool; list it under `tools`"
            raise self._error(cause, scope.path)
        return [scope.group([FoundEntry(value, scope.path, None)])]

    def _in_mapping(self, value: dict[str, Json], scope: _Scope) -> Iterator[ToolGroup]:
        scope = scope._replace(
            input_format=container_format(value) or scope.input_format,
            is_request=scope.is_request or not _REQUEST_KEYS.isdisjoint(value),
        )
        keys = [key for key in _LIST_KEYS if _holds_tools(value.get(key), scope.is_nested)]
        if keys and value.get("type") != "namespace":
            entries = [entry for key in keys for entry in _entries_under(value, key, scope)]
            yield scope.group(entries, value)
            yield from self._in_sibling_keys(entries, value, scope)
        elif detect.is_certainly_tool(value) if scope.is_nested else detect.is_tool(value):
            yield scope.group([FoundEntry(value, scope.path, scope.input_format)])
        elif detect.is_tool_map(value):
            named = {
                k: v for k, v in value.items() if _is_searched(k, v) and _is_tool_map_member(v)
            }
            if named:
                yield scope.group(_entries(named, scope.path, scope.input_format))
            yield from self._in_members(value, scope, skipped=named.keys())
        elif not is_openapi(value):
            yield from self._in_members(value, scope, skipped=())

    def _in_members(
        self, value: dict[str, Json], scope: _Scope, skipped: Container[str]
    ) -> Iterator[ToolGroup]:
        for key, member in value.items():
            if key in skipped or not _is_searched(key, member):
                continue
            path = (*scope.path, key)
            if not scope.is_nested and detect.is_tool_list(member) and is_misspelt_tools(key):
                raise self._error(f"`{key}` is not read; did you mean `tools`?", path)
            is_wrapper = key in _WRAPPER_KEYS and isinstance(member, dict)
            inner = scope._replace(path=path) if is_wrapper else scope.nested(key)
            for group in self.groups(member, inner):
                is_own_list = isinstance(member, list) and group.entries[0].path[:-1] == path
                if is_own_list and group.container is None:
                    group = group._replace(container=Located(value, scope.path))
                yield group

    def _in_sibling_keys(
        self, entries: list[FoundEntry], value: dict[str, Json], scope: _Scope
    ) -> Iterator[ToolGroup]:
        """Search the keys beside `tools`. More tools are an error in a spec, not in a config."""
        if not scope.is_request and detect.is_object_schema(value.get("parameters")):
            cause = "a tool's fields stand beside the list of tools; indent it as an item of that"
            raise self._error(cause, (*scope.path, "parameters"))
        is_spec = not scope.is_request and "name" not in value
        skipped = [key for key in _LIST_KEYS if key in value]
        for group in self._in_members(value, scope, skipped):
            if group.container is None:
                continue  # a tool by itself is a template for YAML aliases
            if not is_spec:
                yield group
            elif not _are_all_among(group.entries, entries):
                raise self._unread_tools_error(group.entries[0].path[: len(scope.path) + 1])

    def _unread_tools_error(self, path: KeyPath) -> InputError:
        key = path[-1]
        remedy = f"move them under `tools`, or set them aside as `x-{key}`"
        return self._error(f"the tools under `{key}` are not read; {remedy}", path)


def _is_searched(key: str, value: Json) -> bool:
    """Whether tools are looked for under this key."""
    if (
        not isinstance(value, dict | list)
        or key in _SCHEMA_KEYS
        or key.startswith(_IGNORED_PREFIXES)
    ):
        return False
    return not (key in _REQUEST_KEYS and isinstance(value, list))


def _holds_tools(value: Json, is_nested: bool) -> bool:
    """Whether the value of `tools` is a list of tools, one tool, or tools under their names."""
    if isinstance(value, list):
        if not is_nested:
            return detect.is_tool_list(value)
        return any(detect.is_certainly_tool(v) or detect.may_have_parameter_map(v) for v in value)
    if not isinstance(value, dict):
        return False
    members = [member for member in value.values() if isinstance(member, dict)]
    if is_nested:
        return detect.is_certainly_tool(value) or any(map(detect.has_object_schema, members))
    has_schemas = any(key in member for member in members for key in SPELLINGS["parameters"])
    return has_schemas or detect.is_tool(value)


def _is_tool_map_member(value: Json) -> bool:
    return isinstance(value, dict) and (
        detect.has_tool_field(value) or detect.is_certainly_tool(value)
    )


def _entries_under(container: dict[str, Json], key: str, scope: _Scope) -> list[FoundEntry]:
    value, path = container[key], (*scope.path, key)
    input_format = "openai" if key == "functions" else scope.input_format
    if detect.is_tool(value):
        return [FoundEntry(value, path, input_format)]
    return _entries(value, path, input_format)


def _entries(value: Json, path: KeyPath, input_format: InputFormat | None) -> list[FoundEntry]:
    """List the items of a list, or the members of a mapping from tool names to tools."""
    if isinstance(value, list):
        return [FoundEntry(item, (*path, n), input_format) for n, item in enumerate(value)]
    return [
        FoundEntry(_with_name(member, name), (*path, name), input_format)
        for name, member in value.items()
    ]


def _with_name(value: Json, name: str) -> Json:
    """Give a member of a tool map its key as `name`, unless it is a whole tool already."""
    is_bare = isinstance(value, dict) and not detect.is_certainly_tool(value)
    return {"name": name, **value} if is_bare else value


def _are_all_among(entries: list[FoundEntry], others: list[FoundEntry]) -> bool:
    """Whether each entry equals one of `others`, as a YAML anchor equals its aliases."""
    known = {hash_key(other.value) for other in others}
    return all(hash_key(entry.value) in known for entry in entries)
