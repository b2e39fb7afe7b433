"""A tool, and the file of tools that it came from."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from toolschema.schema.faults import Fault
from toolschema.schema.model import Schema
from toolschema.schema.references import Located
from toolschema.source.document import Document
from toolschema.values import Json, KeyPath

# The vendor's own forms. Each is also the name of the target that writes it.
Envelope: TypeAlias = Literal[
    "openai", "openai-responses", "anthropic", "gemini", "gemini-json-schema", "bedrock"
]


@dataclass(eq=False)
class Tool:
    """What could be read of one tool. What could not is in `faults`."""

    spec: "Spec" = field(repr=False)
    path: KeyPath  # of the mapping that holds the name
    entry: dict[str, Json] = field(repr=False)  # that mapping, as it is written
    envelope: Envelope | None  # None in a spec or an MCP list
    name: str = ""
    description: str | None = None
    parameters: Schema = field(init=False, repr=False)  # an empty object if none is written
    returns: Schema | None = field(default=None, repr=False)
    examples: list[Json] = field(default_factory=list)
    annotations: dict[str, Json] = field(default_factory=dict)
    strict: bool | None = None
    default_strict: bool | None = None  # the file's
    namespace: str = ""
    extras: dict[str, Json] = field(default_factory=dict)  # vendor fields, and unknown ones
    places: dict[str, KeyPath] = field(default_factory=dict)  # of the fields that are written
    faults: list[Fault] = field(default_factory=list)  # its schemas' too

    def place(self, name: str) -> KeyPath:
        """Where a field is written, by its name in a spec; the tool's name if it is not."""
        return self.places.get(name) or self.places.get("name") or self.path

    @property
    def document(self) -> Document:
        return self.spec.document

    @property
    def is_deferred(self) -> bool:
        return self.extras.get("defer_loading") is True

    @property
    def schemas(self) -> list[Schema]:
        return [self.parameters, self.returns] if self.returns else [self.parameters]

    @property
    def is_sound(self) -> bool:
        return not any(fault.is_fatal for fault in self.faults)


class BuiltIn(NamedTuple):
    """An entry that the vendor runs itself, or that has no schema."""

    name: str
    path: KeyPath


@dataclass(eq=False)
class Spec:
    document: Document
    tools: list[Tool] = field(default_factory=list)
    built_ins: list[BuiltIn] = field(default_factory=list)
    holders: list[Located] = field(default_factory=list)  # the mappings that hold a list of tools
    is_single_tool: bool = False

    @property
    def shared(self) -> list[Located]:
        """The file's `$defs`."""
        return [found for found in map(shared_definitions, self.holders) if found]


def shared_definitions(holder: Located) -> Located | None:
    for keyword in ("$defs", "definitions"):
        if isinstance(holder.value.get(keyword), dict):
            return Located(holder.value[keyword], (*holder.path, keyword))
    return None
