"""The kinds of source, and the one function that imports any of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TypeAlias

from toolschema.errors import InputError, UsageError
from toolschema.files.document import Document
from toolschema.files.linked import LinkedFiles
from toolschema.files.read import read_document
from toolschema.importers.imported import Imported
from toolschema.importers.openapi.document import is_openapi
from toolschema.importers.openapi.tools import import_openapi
from toolschema.importers.python.source import import_python
from toolschema.importers.secrets import remove_environment_secrets
from toolschema.importers.tool_list import import_tools

DEFAULT_TIMEOUT = 60.0


@dataclass(frozen=True)
class PythonSource:
    """A Python object, as `module:object` or `file.py:object`."""

    reference: str
    interpreter: str | None = None  # a path or a command; by default the one that runs toolschema


@dataclass(frozen=True)
class StdioSource:
    """An MCP server that a command starts."""

    command: Sequence[str]
    env: Sequence[str] = ()  # the names of the variables that it gets, beside the SDK's short list


@dataclass(frozen=True)
class UrlSource:
    """An MCP server on Streamable HTTP."""

    url: str = field(repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class FileSource:
    """An OpenAPI document, or any file of tools that lint reads. `-` is standard input."""

    path: str
    tags: Sequence[str] = ()
    operations: Sequence[str] = ()


@dataclass(frozen=True)
class OpenApiSource(FileSource):
    """A file that must be an OpenAPI document."""


Source: TypeAlias = PythonSource | StdioSource | UrlSource | FileSource


def import_source(
    source: Source,
    base: Path | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Callable[[str], None] = lambda status: None,
    root: Path | None = None,
) -> Imported:
    """Read the tools of `source` into a spec. Raises `InputError` or `UsageError`.

    Relative paths start at `base`, and commands run there. A `$ref` may name files under `root`,
    or else under `base`, the git root or its own folder. `progress` is given each step in words.
    """
    folder = base or Path()
    match source:
        case PythonSource():
            progress(f"importing {source.reference}")
            return import_python(source.reference, source.interpreter, folder, timeout)
        case FileSource():
            progress(f"reading {source.path}")
            return _import_file(source, folder, root or base)
    if not find_spec("mcp") or not find_spec("mcp_types"):  # the second came with version 2
        raise UsageError('reading a server needs the MCP SDK: pip install "mcp>=2.4"')
    progress("waiting for the server")
    from toolschema.importers.mcp import http, stdio

    if isinstance(source, StdioSource):
        document = stdio.from_command(source.command, source.env, folder, timeout, progress)
    else:
        document = http.from_url(source.url, source.headers, timeout, progress)
    notes = remove_environment_secrets(document.value["tools"])
    imported = import_tools(document)
    return replace(imported, notes=[*notes, *imported.notes])


def _import_file(source: FileSource, folder: Path, root: Path | None) -> Imported:
    if source.path == "-":
        document, linked, files = read_document("-"), None, []
    else:
        file = folder / source.path
        document, files = read_document(file), [file]
        linked = _linked_files(file, document, root)
    if is_openapi(document):
        imported = import_openapi(document, source.tags, source.operations, linked)
    elif isinstance(source, OpenApiSource):
        raise InputError("it is not OpenAPI: it has no `openapi` or `swagger` key", document.name)
    elif source.tags or source.operations:
        raise UsageError(f"--tag and --operation are for OpenAPI, which `{document.name}` is not")
    else:
        imported = import_tools(document, linked)
    if linked:
        files += map(Path, linked.opened.values())
    return replace(imported, files=list(dict.fromkeys(files)))


def _linked_files(file: Path, document: Document, root: Path | None) -> LinkedFiles:
    """The files that `document` may refer to. Outside `root`, it has a project of its own."""
    if root and not file.resolve().is_relative_to(root.resolve()):
        root = None

    def read(name: str) -> Document:
        return document if Path(name) == file else read_document(name)

    return LinkedFiles(file, root, read)
