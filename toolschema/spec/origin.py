"""Finding the line of Python that a synced tool came from. The code is parsed, and never run."""

import ast
import os
from functools import lru_cache
from pathlib import Path

from toolschema.spec.model import Tool
from toolschema.values import KeyPath

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def find_origin(tool: Tool, path: KeyPath) -> tuple[str, int | None] | None:
    """Give the file and line of the parameter that `path` is in, or else of the `def`."""
    file = _source_file(tool)
    if file is None or tool.source is None:
        return None
    name = (tool.source.function or "").replace(".<locals>", "")
    definition = _definitions(file, file.stat().st_mtime_ns).get(name)
    if definition is None:
        return os.path.relpath(file), None
    properties = (*tool.parameters.root.path, "properties")
    parameter_step = path[len(properties) :][:1] if path[: len(properties)] == properties else ()
    lines = _parameter_lines(definition)
    line = next((lines[step] for step in parameter_step if step in lines), definition.lineno)
    return os.path.relpath(file), line


def _source_file(tool: Tool) -> Path | None:
    """Find the tool's Python file. Its path is relative to the config, in a folder above."""
    name, files = tool.source and tool.source.file, tool.file.linked_files
    if not name or not name.endswith(".py") or files is None:
        return None
    folders = (files.root, *Path(tool.document.name).absolute().parents)
    return next((folder / name for folder in folders if os.path.isfile(folder / name)), None)  # noqa: PTH113


@lru_cache(maxsize=64)
def _definitions(file: Path, modified: int) -> dict[str, _Definition]:
    """List a file's functions and classes by dotted name. `modified` is only a cache key."""
    try:
        pending: list[tuple[str, ast.AST]] = [("", ast.parse(file.read_bytes()))]
    except (OSError, SyntaxError, ValueError, RecursionError):
        return {}
    found = {}
    for prefix, node in pending:  # breadth first: the loop appends to the list
        if isinstance(node, _Definition):
            found[prefix + node.name] = node
            prefix = f"{prefix}{node.name}."
        pending += [(prefix, child) for child in ast.iter_child_nodes(node)]
    return found


def _parameter_lines(definition: _Definition) -> dict[str | int, int]:
    if isinstance(definition, ast.ClassDef):
        fields = (line.target for line in definition.body if isinstance(line, ast.AnnAssign))
        return {field.id: field.lineno for field in fields if isinstance(field, ast.Name)}
    arguments = definition.args
    named = (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)
    return {argument.arg: argument.lineno for argument in named}
