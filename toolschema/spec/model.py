"""A tool, and the file of tools that it came from."""

from typing import Literal, NamedTuple, TypeAlias

from toolschema.diagnostics import Diagnostic
from toolschema.files.document import Document
from toolschema.files.linked import LinkedFiles
from toolschema.fix import Fix
from toolschema.rule_names import RuleName
from toolschema.schema.model import Schema
from toolschema.schema.references import Located
from toolschema.values import Json, KeyPath

# The vendor formats that the reader knows. Each is also the name of the target that writes it.
InputFormat: TypeAlias = Literal[
    "openai",
    "openai-responses",
    "anthropic",
    "gemini",
    "gemini-json-schema",
    "bedrock",
    "openai-realtime",
    "gemini-interactions",
]


class ToolSource(NamedTuple):
    """Where a synced tool came from."""

    name: str  # of the source, in the config
    tool: str  # the tool's name there
    file: str | None = None  # for Python: from the project's root
    function: str | None = None  # for Python: its qualified name
    is_third_party: bool = False


class Tool:
    """One tool, as read from a file. A field that could not be read is in `diagnostics`."""

    parameters: Schema  # an empty object if none is written

    def __init__(
        self,
        file: "ToolFile",
        path: KeyPath,
        entry: dict[str, Json],
        input_format: InputFormat | None,
    ) -> None:
        self.file = file
        self.path = path  # of the mapping that holds the name
        self.entry = entry  # that mapping
        self.input_format = input_format  # None in a spec or an MCP list
        self.name = ""
        self.description: str | None = None
        self.returns: Schema | None = None
        self.examples: list[Json] = []
        self.annotations: dict[str, Json] = {}
        self.strict: bool | None = None
        self.default_strict: bool | None = None  # the `strict` beside the list of tools
        self.namespace = ""
        # Whether the parameters are written as Bedrock Agents have them. `entry` then holds the
        # equivalent JSON Schema, and so differs from the file.
        self.has_parameter_map = False
        self.source: ToolSource | None = None
        self.extras: dict[str, Json] = {}  # vendor fields, and unknown ones
        self.paths: dict[str, KeyPath] = {}  # of the fields that are written
        self.diagnostics: list[Diagnostic] = []  # including those of its schemas

    def __repr__(self) -> str:
        return f"<Tool {self.name!r} in {self.document.name}>"

    def path_of(self, name: str) -> KeyPath:
        """Give the path of a field, such as `parameters`, or of the tool's name if it is absent."""
        return self.paths.get(name) or self.paths.get("name") or self.path

    def diagnostics_of(self, rule: RuleName) -> list[Diagnostic]:
        """Give the reader's diagnostics for `rule`."""
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.rule == rule]

    @property
    def document(self) -> Document:
        return self.file.document

    @property
    def full_name(self) -> str:
        """`namespace.name` for a tool in a namespace, and otherwise its name."""
        return f"{self.namespace}.{self.name}" if self.namespace else self.name

    @property
    def is_deferred(self) -> bool:
        return self.extras.get("defer_loading") is True

    @property
    def schemas(self) -> list[Schema]:
        return [self.parameters, self.returns] if self.returns else [self.parameters]

    @property
    def is_valid(self) -> bool:
        return not any(diagnostic.is_error for diagnostic in self.diagnostics)


class BuiltIn(NamedTuple):
    """An entry that the vendor runs itself, or that has no schema."""

    name: str
    path: KeyPath


class ToolFile:
    """The tools of one document, in any format. Variables of this type are called `spec`.

    A tool that several requests repeat is in `tools` once.
    """

    def __init__(self, document: Document, linked_files: LinkedFiles | None = None) -> None:
        self.document = document
        self.linked_files = linked_files  # None if no `$ref` to another file is followed
        self.tools: list[Tool] = []
        self.built_ins: list[BuiltIn] = []
        self.containers: list[Located] = []  # the mappings that hold a list of tools
        # Each list of tools that is sent to a model together. Most files have one. A file of logged
        # requests or training examples has many.
        self.requests: list[list[Tool]] = []
        # For the path of an entry, the paths at which later requests repeat it.
        self.copies: dict[KeyPath, list[KeyPath]] = {}
        self.is_single_tool = False  # the whole document is one tool, with no list around it

    @property
    def shared(self) -> list[Located]:
        """The file's `$defs`."""
        return [found for found in map(shared_definitions, self.containers) if found]

    def with_copies(self, fix: Fix) -> Fix:
        """Extend a fix to every copy of the entries that it edits."""
        edits = list(fix.edits)
        for edit in fix.edits:
            for depth in range(len(edit.path) + 1):
                for copy in self.copies.get(edit.path[:depth], ()):
                    edits.append(edit._replace(path=copy + edit.path[depth:]))
        return fix._replace(edits=tuple(edits))


def shared_definitions(container: Located) -> Located | None:
    """Find the `$defs` that stand beside a list of tools."""
    for keyword in ("$defs", "definitions"):
        if isinstance(container.value.get(keyword), dict):
            return Located(container.value[keyword], (*container.path, keyword))
    return None
