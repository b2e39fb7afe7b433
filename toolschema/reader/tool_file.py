"""Finding the tools in a document, whichever vendor's envelope it has."""

import os
from pathlib import Path

from toolschema.diagnostics import Diagnostic
from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.files.linked import LinkedFiles
from toolschema.files.read import read_document
from toolschema.reader.context import SchemaContext
from toolschema.reader.fields import malformed_tool, read_fields
from toolschema.schema.keywords import COMBINATORS
from toolschema.schema.references import Located
from toolschema.spec.fields import FIELD_OF, SPELLINGS
from toolschema.spec.model import BuiltIn, InputFormat, Tool, ToolFile, shared_definitions
from toolschema.values import Json, KeyPath
from toolschema.wording import did_you_mean, short_json

VERSION = 1
_MUST_BE_A_LIST = "must be a list: start each tool with `- name: ...`"
_LISTS = ("tools", "functions")
_DECLARATIONS = ("functionDeclarations", "function_declarations")
_AROUND_A_LIST = ("result", "toolConfig", "config", "body", "request", "session")
_BUILT_IN_KEYS = frozenset({
    "googlesearch", "googlesearchretrieval", "codeexecution", "urlcontext", "retrieval",
    "googlemaps", "computeruse", "filesearch", "enterprisewebsearch", "mcpservers", "systemtool",
    "cachepoint",
})  # fmt: skip
_BARE_FUNCTION = {"type", "name", "strict"}
_ONLY_IN_SCHEMAS = ("properties", "$ref", "$schema", *COMBINATORS)


class NoTools(InputError):
    """A file that was read, but holds no tools. A sweep over a folder passes it by."""


def load_spec(path: str | os.PathLike[str], root: Path | None = None) -> ToolFile:
    """Read a file's tools. Its `$ref`s may name files under `root`, the project's folder."""
    files = None if path == "-" else LinkedFiles(path, root)
    return read_spec(read_document(path), files)


def read_spec(document: Document, files: LinkedFiles | None = None) -> ToolFile:
    """Raises `NoTools` if there are none. A malformed tool is still a tool, with faults."""
    reader = _Reader(document, files)
    if document.many:
        for index, value in enumerate(document.value):
            reader.read(value, (index,))
    else:
        reader.read(document.value, ())
    spec = reader.spec
    if not spec.tools:
        raise NoTools(f"no tools found: {_why_none(spec)}", document.name)
    spec.is_single_tool = not document.many and _is_tool(document.value) and not spec.containers
    return spec


class _Reader:
    def __init__(self, document: Document, files: LinkedFiles | None) -> None:
        self.spec = ToolFile(document, linked_files=files)
        self._context = self._new_context(None)
        self._strict: bool | None = None
        self._namespace = ""

    def read(self, value: Json, path: KeyPath) -> None:
        self._context, self._strict = self._new_context(None), None
        if isinstance(value, list):
            if any(map(_is_tool, value)):
                self._entries(value, path)
        elif isinstance(value, dict):
            key = next((key for key in _LISTS if _holds_tools(value.get(key))), None)
            if key and value.get("type") != "namespace":
                self._holder(value, key, path)
            elif _is_tool(value):
                self._entry(value, path)
            else:
                for key in _AROUND_A_LIST:
                    if isinstance(value.get(key), dict):
                        self.read(value[key], (*path, key))

    def _holder(self, holder: dict[str, Json], key: str, path: KeyPath) -> None:
        version, strict = holder.get("version"), holder.get("strict")
        # A manifest has a version of its own, such as "1.4.0", beside its name.
        major = str(version).removesuffix(".0")
        if "name" not in holder and major.isdecimal() and int(major[:9]) > VERSION:
            cause = (
                f"this spec is version {version}; upgrade toolschema, which reads version {VERSION}"
            )
            raise self._error(cause, (*path, "version"))
        if not isinstance(strict, bool | None):
            raise self._error(
                f"`strict` must be true or false, not {short_json(strict)}", (*path, "strict")
            )
        self.spec.containers.append(Located(holder, path))
        self._context = self._new_context(shared_definitions(self.spec.containers[-1]))
        self._strict = strict
        for key in _LISTS:
            if _holds_tools(holder.get(key)):
                self._list(holder[key], (*path, key), "openai" if key == "functions" else None)

    def _list(self, entries: Json, path: KeyPath, envelope: InputFormat | None) -> None:
        if isinstance(entries, list):
            self._entries(entries, path, envelope)
        elif _is_tool(entries):
            self._entry(entries, path, envelope)
        else:
            raise self._error(f"`{path[-1]}` {_MUST_BE_A_LIST}", path)

    def _entries(
        self, entries: list[Json], path: KeyPath, envelope: InputFormat | None = None
    ) -> None:
        for index, entry in enumerate(entries):
            self._entry(entry, (*path, index), envelope)

    def _entry(self, entry: Json, path: KeyPath, envelope: InputFormat | None = None) -> None:
        if not isinstance(entry, dict):
            self._tool(entry, path, envelope)
        elif "function" in entry and (isinstance(entry["function"], dict) or "name" not in entry):
            self._tool(entry["function"], (*path, "function"), "openai", Located(entry, path))
        elif "toolSpec" in entry:
            self._tool(entry["toolSpec"], (*path, "toolSpec"), "bedrock")
        elif entry.get("type") == "namespace" and isinstance(entry.get("tools"), list):
            self._namespace = str(entry.get("name"))
            self._entries(entry["tools"], (*path, "tools"))
            self._namespace = ""
        elif built_in := _built_in_names(entry):
            self.spec.built_ins += [BuiltIn(name, path) for name in built_in]
            self._declarations(entry, path)
        elif not self._declarations(entry, path):
            self._tool(entry, path, envelope or _envelope_of(entry))

    def _declarations(self, entry: dict[str, Json], path: KeyPath) -> bool:
        keys = [key for key in _DECLARATIONS if entry.get(key) is not None]
        for key in keys:
            self._list(entry[key], (*path, key), "gemini")
        return bool(keys)

    def _tool(
        self,
        entry: Json,
        path: KeyPath,
        envelope: InputFormat | None,
        wrapper: Located | None = None,
    ) -> None:
        fields = entry if isinstance(entry, dict) else {}
        if any(fields.get(key) is not None for key in SPELLINGS["parameters"][3:]):
            envelope = "gemini-json-schema"
        tool = Tool(self.spec, path, fields, envelope)
        tool.default_strict, tool.namespace = self._strict, self._namespace
        read_fields(tool, self._context)
        if fields is not entry:
            message = f"a tool must be a mapping with a `name`, not {short_json(entry)}"
            tool.diagnostics = [malformed_tool(path, message)]
        if wrapper:
            tool.diagnostics += _misplaced(wrapper)
        self.spec.tools.append(tool)

    def _new_context(self, shared: Located | None) -> SchemaContext:
        return SchemaContext(shared, self.spec.linked_files, self.spec.document.is_yaml)

    def _error(self, cause: str, path: KeyPath) -> InputError:
        document = self.spec.document
        return InputError(cause, document.name, *(document.position(path) or ()))


def _misplaced(wrapper: Located) -> list[Diagnostic]:
    entry, path = wrapper
    diagnostics = [
        malformed_tool(
            (*path, key),
            f"`{key}` stands beside `function`, where it has no effect",
            "move it into `function`",
        )
        for key, value in entry.items()
        if key in FIELD_OF and value is not None
    ]
    if entry.get("type") != "function":
        diagnostics.append(malformed_tool(path, 'this entry needs `"type": "function"`'))
    return diagnostics


def _has_schema(entry: dict[str, Json]) -> bool:
    return not entry.keys().isdisjoint(SPELLINGS["parameters"])


def _is_tool(value: Json) -> bool:
    """Whether a value that stands outside a list of tools is surely one, or a vendor's wrapper."""
    if not isinstance(value, dict):
        return False
    if any(isinstance(value.get(key), dict | list) for key in _DECLARATIONS):
        return True
    if any(_wraps_a_tool(value, key) for key in ("function", "toolSpec")):
        return True
    if "name" not in value and "description" not in value:
        return False
    if any(key in value for key in SPELLINGS["parameters"][1:]) or _is_schema(
        value.get("parameters")
    ):
        return True
    if value.get("type") == "namespace":
        return "tools" in value
    if value.get("type") == "function":
        return "description" in value or "parameters" in value or value.keys() <= _BARE_FUNCTION
    # package.json and CI files have a name, a description or parameters too, among other keys.
    is_telling = "parameters" in value or {"name", "description"} <= value.keys()
    return is_telling and all(map(_could_be_field, value))


def _wraps_a_tool(value: dict[str, Json], key: str) -> bool:
    inner = value.get(key)
    return isinstance(inner, dict) and (
        value.keys() <= {key, "type"} or _is_tool(inner) or value.get("type") == "function"
    )


def _is_schema(value: Json) -> bool:
    return isinstance(value, dict) and (
        value.get("type") in ("object", "OBJECT") or not value.keys().isdisjoint(_ONLY_IN_SCHEMAS)
    )


def _could_be_field(key: str) -> bool:
    return key in FIELD_OF or key.startswith(("x-toolschema", "param", "title"))


def _holds_tools(value: Json) -> bool:
    """`tools` is a common key: an agent's config lists names, a CI file lists programs."""
    if isinstance(value, list):
        entries = [entry for entry in value if isinstance(entry, dict)]
        return any(_is_tool(e) or _built_in_names(e) or _is_described(e) for e in entries) or (
            bool(entries) and all(all(map(_could_be_field, entry)) for entry in entries)
        )
    return isinstance(value, dict) and (
        _is_tool(value) or any(isinstance(v, dict) and _has_schema(v) for v in value.values())
    )


def _is_described(entry: dict[str, Json]) -> bool:
    """Also with a slip of the pen, which lint should get to report."""
    return any(key.lower().startswith(("desc", "param", "annot", "input")) for key in entry)


def _built_in_names(entry: dict[str, Json]) -> list[str]:
    kind = entry.get("type")
    if isinstance(kind, str) and kind != "function":
        is_function = entry.get("input_schema") or ("name" in entry and _has_schema(entry))
        return [] if is_function else [str(entry.get("name") or kind)]
    if "name" in entry:
        return []
    present = (key for key, value in entry.items() if value is not None)
    return [key for key in present if key.replace("_", "").lower() in _BUILT_IN_KEYS]


def _envelope_of(entry: dict[str, Json]) -> InputFormat | None:
    if "input_schema" in entry:
        return "anthropic"
    return "openai-responses" if entry.get("type") == "function" else None


def _why_none(spec: ToolFile) -> str:
    value = spec.document.value
    if spec.built_ins:
        return "it has only built-in ones, which have no schema"
    if value is None:
        return "the file is empty"
    if isinstance(value, dict):
        if "openapi" in value or "swagger" in value:
            return "this is an OpenAPI document; `toolschema import` turns it into a spec"
        if isinstance(value.get("tools"), dict):
            return f"`tools` {_MUST_BE_A_LIST}"
        if "tools" in value:
            return "`tools` holds none; each needs a `name`, a `description` and `parameters`"
        for key in value:
            if did_you_mean(key, ["tools"]):
                return f"`{key}` is not read; did you mean `tools`?"
    return "expected `tools:` with a list, a list of tools, or one tool"
