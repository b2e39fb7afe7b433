"""A tool as its author wrote it, and what that weighs."""

from toolschema.schema.model import Schema
from toolschema.spec.model import Tool
from toolschema.tokens import estimate_tokens
from toolschema.values import Json, compact


def as_written(tool: Tool) -> Json:
    """The tool's entry, with the shared definitions that it reaches."""
    return _with_shared(tool.entry, tool, tool.schemas)


def source_tokens(tool: Tool) -> int:
    """Of the name, description and input schema, as an MCP server would list them."""
    listed = {
        "name": tool.name,
        "description": tool.description or "",
        "inputSchema": _with_shared(tool.parameters.root.source, tool, [tool.parameters]),
    }
    return estimate_tokens(compact(listed))


def _with_shared(written: dict[str, Json], tool: Tool, schemas: list[Schema]) -> Json:
    for shared in tool.spec.shared:
        depth = len(shared.path)
        paths = [node.path for schema in schemas for node in schema.nodes]
        names = [path[depth] for path in paths if path[:depth] == shared.path and path[depth:]]
        if names:
            keyword = str(shared.path[-1])
            own = written[keyword] if isinstance(written.get(keyword), dict) else {}
            return {**written, keyword: own | {name: shared.value[name] for name in names}}
    return written
