"""A tool as its author wrote it, and the tokens that this takes."""

from toolschema.files.linked import locate
from toolschema.schema.model import Schema
from toolschema.schema.node import REF_PREFIX
from toolschema.schema.references import Located
from toolschema.spec.model import Tool, shared_definitions
from toolschema.tokens import estimate_tokens
from toolschema.values import Json, compact


def as_written(tool: Tool) -> Json:
    """Give the tool's entry, with the shared definitions that it reaches."""
    return _with_shared(tool.entry, tool, tool.schemas)


def source_tokens(tool: Tool) -> int:
    """Estimate the tokens of the name, description and input schema, as MCP lists them."""
    listed = {
        "name": tool.name,
        "description": tool.description or "",
        "inputSchema": _with_shared(tool.parameters.root.source, tool, [tool.parameters]),
    }
    return estimate_tokens(compact(listed))


def _with_shared(written: dict[str, Json], tool: Tool, schemas: list[Schema]) -> Json:
    """Add the definitions that `schemas` reach in the file's `$defs`, and in other files."""
    keyword, reached = "$defs", {}
    if shared := _shared_around(tool):
        depth, keyword = len(shared.path), str(shared.path[-1])
        paths = (node.path for schema in schemas for node in schema.nodes)
        names = [path[depth] for path in paths if path[:depth] == shared.path and path[depth:]]
        reached = {name: shared.value[name] for name in names}
    for schema in schemas:
        for ref, node in schema.definitions.items():
            if locate(tool.document, node.path)[0] is not tool.document:
                reached[ref.removeprefix(REF_PREFIX)] = node.source
    own = written[keyword] if isinstance(written.get(keyword), dict) else {}
    return {**written, keyword: own | reached} if reached else written


def _shared_around(tool: Tool) -> Located | None:
    """Find the definitions beside the tool's own list, as a file may have several lists."""
    value = tool.document.value
    for depth, step in enumerate(tool.path):
        container = Located(value, tool.path[:depth])
        if isinstance(value, dict) and (shared := shared_definitions(container)):
            return shared
        value = value[step]
    return None
