"""A tool, and the file of tools that it came from."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from toolschema.diagnostics import Diagnostic
from toolschema.files.document import Document
from toolschema.files.linked import LinkedFiles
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
    entry: dict[str, Json] = field(repr=False)  # that mapping, as it is written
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
    request: int = 0  # which of its file's requests it is in; most files are one
    source: ToolSource | None = None
    extras: dict[str, Json] = field(default_factory=dict)  # vendor fields, and unknown ones
    paths: dict[str, KeyPath] = field(default_factory=dict)  # of the fields that are written
    diagnostics: list[Diagnostic] = field(default_factory=list)  # its schemas' too

    def path_of(self, name: str) -> KeyPath:
        """Where a field is written, by its name in a spec; the tool's name if it is not."""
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
    document: Document
    tools: list[Tool] = field(default_factory=list)
    built_ins: list[BuiltIn] = field(default_factory=list)
    containers: list[Located] = field(
        default_factory=list
    )  # the mappings that hold a list of tools
    is_single_tool: bool = False
    linked_files: LinkedFiles | None = None  # None if no `$ref` to another file is followed

    @property
    def shared(self) -> list[Located]:
        """The file's `$defs`."""
        return [found for found in map(shared_definitions, self.containers) if found]


def shared_definitions(holder: Located) -> Located | None:
    for keyword in ("$defs", "definitions"):
        if isinstance(holder.value.get(keyword), dict):
            return Located(holder.value[keyword], (*holder.path, keyword))
    return None
