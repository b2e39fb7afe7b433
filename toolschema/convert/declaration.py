"""The description and the parameter schema that a vendor is sent for one tool."""

from toolschema.convert.dialect import to_dialect
from toolschema.convert.lowering.hints import append_hints
from toolschema.convert.lowering.root import LoweredSchema
from toolschema.schema.keywords import BASIC_OBJECT_KEYWORDS, CONSTRAINTS
from toolschema.schema.node import Keywords
from toolschema.spec.model import Tool
from toolschema.targets.constructs import Construct
from toolschema.targets.target import Target


def declaration(
    tool: Tool, schema: LoweredSchema, target: Target
) -> tuple[str | None, Keywords | None]:
    """Return the description and the parameters. None stands for a field that is left out."""
    root, hints = schema.root, schema.hints
    parameters: Keywords | None = None
    if Construct.EMPTY_ROOT not in target.unsupported or root.get("properties"):
        parameters = to_dialect(root, schema.definitions, target)
    elif _takes_arguments(root):
        bare = {key: value for key, value in root.items() if key != "properties"}
        parameters = to_dialect(bare, schema.definitions, target)
    elif root.get("description"):
        hints = [root["description"], *hints]
    description = append_hints(tool.description, hints) if hints else tool.description
    if not description:
        description = "" if Construct.NO_DESCRIPTION in target.unsupported else None
    return description, parameters


def _takes_arguments(root: Keywords) -> bool:
    """Whether a root without properties still allows or requires some arguments."""
    return (
        root.get("additionalProperties", False) is not False
        or bool(root.get("required"))
        or not BASIC_OBJECT_KEYWORDS.issuperset(root.keys() & CONSTRAINTS)
    )
