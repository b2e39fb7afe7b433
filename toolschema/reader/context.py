"""Normalising tools' schemas, with the shared `$defs` and the files that they may refer to."""

from toolschema.files.linked import LinkedFiles
from toolschema.schema.keywords import IGNORE_KEY
from toolschema.schema.model import Schema
from toolschema.schema.normalise import normalise
from toolschema.schema.references import Located
from toolschema.schema.shared import FileScope
from toolschema.spec.model import Tool
from toolschema.values import Json


class SchemaContext:
    """Normalises the schemas of tools that share the same `$defs`."""

    def __init__(self, shared: Located | None, files: LinkedFiles | None, is_yaml: bool) -> None:
        self._with_files = FileScope(shared, files, is_yaml)
        self._without_files = FileScope(shared, None, is_yaml)
        self._claimed: dict[tuple[FileScope, str], set[str]] = {}

    def normalise(self, tool: Tool, field: str, written: Json) -> Schema:
        """Normalise the `parameters` or the `returns` of a tool."""
        # Follow a `$ref` to a file only in a hand-written spec: a server could name any local file.
        is_foreign = tool.input_format or tool.source or "inputSchema" in tool.entry
        scope = self._without_files if is_foreign else self._with_files
        # A shared definition's problems are reported once, by the first tool to reach ("claim") it.
        # A tool with an ignore list claims none, or it would silence them for the others.
        has_ignores = IGNORE_KEY in tool.entry
        claimed = None if has_ignores else self._claimed.setdefault((scope, field), set())
        return normalise(written, tool.paths.get(field, tool.path), scope, tool.name, claimed)
