"""The types that vendors' modules take and give."""

from collections.abc import Container
from typing import NamedTuple, Self

from toolschema.targets.constructs import Construct
from toolschema.targets.target import Target
from toolschema.targets.vendors.access import member
from toolschema.values import Json, compact


class Namespace(NamedTuple):
    name: str
    description: str


class ConvertedTool(NamedTuple):
    """A converted tool, ready to be written in a vendor's format."""

    name: str
    description: str | None
    parameters: Json  # None, to leave the schema out
    target: Target  # the one that it was converted for, which may be a strict form or a fallback
    fields: dict[str, Json]  # the optional ones, under their names in a spec
    namespace: Namespace | None = None

    def name_and_description(self) -> dict[str, Json]:
        if self.description is None:
            return {"name": self.name}
        return {"name": self.name, "description": self.description}

    def parameters_under(self, key: str) -> dict[str, Json]:
        return {} if self.parameters is None else {key: self.parameters}

    def strict_field(self) -> dict[str, Json]:
        """Give `strict` only where it says something, since some models refuse the field itself."""
        if self.target.strict or Construct.IMPLICIT_STRICT in self.target.unsupported:
            return {"strict": self.target.strict}
        return {}

    def renamed_fields(self, **vendor_names: str) -> dict[str, Json]:
        """Give the optional fields, under the vendor's name where it has its own."""
        return {vendor_names.get(name, name): value for name, value in self.fields.items()}


class RawCall(NamedTuple):
    """A call as the vendor sent it, before decoding."""

    name: str
    arguments: Json
    id: str | int | None = None
    failure: str = ""  # why it must not run, whatever its arguments are
    namespace: str | None = None
    echo: dict[str, Json] | None = None  # fields that its result must repeat
    needs_id: bool = False  # whether the vendor pairs results with calls by id alone

    @classmethod
    def of(cls, holder: Json, arguments_key: str, id: Json, *, needs_id: bool) -> Self:
        """Read a call from the mapping that has its `name` and arguments."""
        name = str(member(holder, "name") or "")
        id = id if isinstance(id, str | int) else None
        return cls(name, member(holder, arguments_key), id, needs_id=needs_id)


class Image(NamedTuple):
    media_type: str
    data: str  # base64


class Result(NamedTuple):
    """The answer to one call, ready to be written in a vendor's format."""

    name: str  # as the model knows it
    id: str | int | None
    echo: dict[str, Json]  # fields of the call that it must repeat
    is_known: bool  # whether there is such a tool
    has_output_schema: bool
    output: Json = None  # for a result with images, its text with a line in place of each
    is_error: bool = False
    blocks: tuple[str | Image, ...] = ()  # the text and images of an MCP result
    mcp_result: Json = None  # that result itself

    @property
    def text(self) -> str:
        return self.output if isinstance(self.output, str) else compact(self.output)

    @property
    def marked_text(self) -> str:
        """The text for a vendor whose results have no error flag."""
        return f"Error: {self.text}" if self.is_error else self.text

    def blocks_with_images(self, media_types: Container[str]) -> list[str | Image]:
        """Give the blocks if an image has one of these types. Otherwise `text` says it all."""
        blocks = [
            omitted(block.media_type)
            if isinstance(block, Image) and block.media_type not in media_types
            else block
            for block in self.blocks
        ]
        return blocks if any(isinstance(block, Image) for block in blocks) else []


def omitted(media_type: str) -> str:
    """Give the line that stands for content that a vendor cannot take."""
    return f"[The tool returned {media_type} content, which cannot be shown here.]"
