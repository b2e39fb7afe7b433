"""Limits on a file's tools, which keep every command within 2 GB of memory.

A tool or a schema costs kilobytes once it is normalised, lowered and reported on, however few
bytes it is written in. So these are counted, before that work begins.
"""

from toolschema.files.document import Document
from toolschema.values import Json

MAX_TOOLS = 30_000
MAX_MAPPINGS = 300_000  # in tools and shared definitions; most are schemas
MAX_TOOL_USES = 300_000  # over all the distinct requests of a file


class SizeCheck:
    """Counts what is read from one document, and raises `InputError` at a limit."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._tools = self._mappings = self._uses = 0
        # Each mapping in JSON text has a brace, and counting those is ten times as quick.
        is_json = document.source_map is not None and not document.is_yaml
        self._is_under_mapping_limit = is_json and document.text.count("{") <= MAX_MAPPINGS

    def add_tool(self) -> None:
        self._tools += 1
        self._check(self._tools, MAX_TOOLS, "tools")

    def add_request(self, tools: int) -> None:
        self._uses += tools
        self._check(self._uses, MAX_TOOL_USES, "tools over all its distinct requests")

    def add_schemas(self, values: list[Json]) -> None:
        """Count the mappings in `values`, one level at a time."""
        while values and not self._is_under_mapping_limit:
            mappings = [value for value in values if type(value) is dict]
            self._mappings += len(mappings)
            self._check(self._mappings, MAX_MAPPINGS, "schemas and other mappings in its tools")
            values = [item for value in values if type(value) is list for item in value]
            for mapping in mappings:
                values += mapping.values()

    def _check(self, count: int, limit: int, what: str) -> None:
        if count > limit:
            raise self._document.error(
                f"the file has more than the limit of {limit:,} {what}; split it"
            )
