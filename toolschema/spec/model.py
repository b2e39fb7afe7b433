"""A tool, and the file of tools that it came from."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from toolschema.diagnostics import Diagnostic
from toolschema.files.document import Document
from toolschema.files.linked import LinkedFiles
from toolschema.fix import Fix
from toolschema.rule_names import RuleName
from toolschema.schema.model import Schema
from toolschema.schema.references import Located
from toolschema.values import Json, KeyPath

# The vendor's own forms. Each is also the name of the target that writes it.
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


@dataclass(eq=False)
class Tool:
    """What could be read of one tool. What could not is in `diagnostics`."""

    file: "ToolFile" = field(repr=False)
    path: KeyPath  # of the mapping that holds the name
    entry: dict[str, Json] = field(repr=False)  # that mapping, with a name and JSON Schema
    envelope: InputFormat | None  # None in a spec or an MCP list
    name: str = ""
    description: str | None = None
    parameters: Schema = field(init=False, repr=False)  # an empty object if none is written
    returns: Schema | None = field(default=None, repr=False)
    examples: list[Json] = field(default_factory=list)
    annotations: dict[str, Json] = field(default_factory=dict)
    strict: bool | None = None
    default_strict: bool | None = None  # the file's
    namespace: str = ""
    is_translated: bool = False  # its parameters are written in a form that is not JSON Schema
    source: ToolSource | None = None
    extras: dict[str, Json] = field(default_factory=dict)  # vendor fields, and unknown ones
    paths: dict[str, KeyPath] = field(default_factory=dict)  # of the fields that are written
    diagnostics: list[Diagnostic] = field(default_factory=list)  # its schemas' too

    def path_of(self, name: str) -> KeyPath:
        """Find a field by its name in a spec. If it is not written, find the tool's name."""
        return self.paths.get(name) or self.paths.get("name") or self.path

    def diagnostics_of(self, rule: RuleName) -> list[Diagnostic]:
        """Give what reading this tool reported under `rule`."""
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.rule == rule]

    @property
    def document(self) -> Document:
        return self.file.document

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


@dataclass(eq=False)
class ToolFile:
    """The tools of one document. A tool that several requests repeat is in `tools` once."""

    document: Document
    tools: list[Tool] = field(default_factory=list)
    built_ins: list[BuiltIn] = field(default_factory=list)
    # The mappings that hold a list of tools.
    containers: list[Located] = field(default_factory=list)
    # The tools that are sent together. Most files have one such list, and a data set has many.
    requests: list[list[Tool]] = field(default_factory=list)
    # By the path of an entry, the paths at which later requests repeat it.
    copies: dict[KeyPath, list[KeyPath]] = field(default_factory=dict)
    is_single_tool: bool = False
    linked_files: LinkedFiles | None = None  # None if no `$ref` to another file is followed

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
