"""What a form cannot hold: the tool falls back or, with reshape, the value becomes JSON text."""

from itertools import islice
from typing import NamedTuple

from toolschema.convert.codecs.values import JsonStringCodec
from toolschema.convert.lowering.context import Lowered, Lowering
from toolschema.convert.lowering.hints import described, sentences
from toolschema.diagnostics import Diagnostic, Effect
from toolschema.fix import Fix
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import COMBINATORS, CONSTRAINTS
from toolschema.schema.kinds import ALL_KINDS, as_types, kinds
from toolschema.schema.model import Schema
from toolschema.schema.node import ROOT_REF, Keywords, Node, bundle, is_any, walk
from toolschema.schema.subject import subject
from toolschema.values import compact
from toolschema.wording import join_words

_LARGEST_QUOTED = 40  # nodes of a schema that is still worth quoting in a description


class Obstacle(NamedTuple):
    rule: RuleName
    cause: str  # follows the name of the value
    remedy: str


ANY_VALUE = Obstacle(RuleName.UNTYPED_VALUE, "has no type", "give it a `type`")
ANY_ITEMS = Obstacle(
    RuleName.ARRAY_WITHOUT_ITEMS, "has items of any type", "give it `items` with a `type`"
)
FREE_FORM = Obstacle(
    RuleName.FREE_FORM_OBJECT, "is a free-form object", "name its keys under `properties`"
)
MAP = Obstacle(RuleName.FREE_FORM_OBJECT, "is a map", "make it a list of objects")
OPEN_OBJECT = Obstacle(
    RuleName.FREE_FORM_OBJECT,
    "allows keys that it does not name",
    "set `additionalProperties: false`",
)
MEANINGFUL_NULL = Obstacle(
    RuleName.STRICT_REQUIRED,
    "may be left out or be null, as two different things",
    "add `default: null` if the two mean the same",
)
RECURSION = Obstacle(
    RuleName.UNSUPPORTED_REF, "is recursive", "spell out the levels that are needed"
)
TOO_LARGE = Obstacle(
    RuleName.SCHEMA_LIMIT, "is too large once it is written out in full", "simplify it"
)
CONTAINER_ENUM = Obstacle(
    RuleName.UNSUPPORTED_ENUM, "is an enum of lists or objects", "use strings"
)
NO_VALUE = Obstacle(
    RuleName.UNSUPPORTED_ENUM, "has no `enum` value that fits it", "correct its `type`"
)
ONLY_NULL = Obstacle(RuleName.UNTYPED_VALUE, "can only be null", "remove it")
AMBIGUOUS_UNION = Obstacle(
    RuleName.AMBIGUOUS_UNION,
    "is a union whose branches would look alike in a call",
    "give each branch a required property with its own `const`",
)


def fall_back(
    lowering: Lowering, node: Node, obstacle: Obstacle, fix: Fix | None = None
) -> Lowered:
    """Record why the tool cannot have this form. The lowering goes on, to find the other causes."""
    message = f"{subject(node.path)} {obstacle.cause}, which {lowering.vendor} cannot express"
    help = f"{obstacle.remedy}, or convert with --reshape"
    lowering.obstacles.append(Diagnostic(node.path, message, help, fix, rule=obstacle.rule))
    return Lowered({"type": "string"})


def note_reshape(lowering: Lowering, node: Node, obstacle: Obstacle, result: str) -> None:
    message = f"{subject(node.path)} {obstacle.cause}; for {lowering.vendor}, {result}"
    lowering.note(Effect.RESHAPED, obstacle.rule, node.path, message)


def lower_unsupported(lowering: Lowering, node: Node, obstacle: Obstacle) -> Lowered:
    """The best that the form can do for a value that it cannot describe."""
    if lowering.is_restricted and not lowering.reshape:
        return fall_back(lowering, node, obstacle)
    schema = lowering.schema
    allowed = kinds(node, schema.definitions)
    types = [] if allowed == ALL_KINDS else as_types(allowed)
    about = schema.lookup(node, "description")
    wire: Keywords = {"description": about} if about else {}
    said = [*_quoted(node, schema), *sentences(node, [*node.keys() & {"default"}], schema)]
    if lowering.is_restricted:
        note_reshape(lowering, node, obstacle, "it is sent as JSON text")
        what = f"the {join_words(types, 'or')}" if types else "the value"
        quotes = ", a string with its quotes" if "string" in allowed else ""
        said.insert(0, f"Write {what} as JSON text{quotes}.")
        return Lowered(described({"type": "string", **wire}, said), JsonStringCodec())
    message = f"{subject(node.path)} {obstacle.cause}; {lowering.vendor} can be told only its type"
    lowering.note(Effect.LOOSENED, obstacle.rule, node.path, message)
    if types:
        wire = {"type": types[0] if len(types) == 1 else types, **wire}
    return Lowered(described(wire, said))


def _quoted(node: Node, schema: Schema) -> list[str]:
    """The source schema for a description, where it says more than a type; if long, its keys."""
    root: Keywords = {key: value for key, value in node.items() if key in CONSTRAINTS}
    if all(key == "type" or _says_nothing(key, value) for key, value in root.items()):
        return []
    if root == {"$ref": ROOT_REF}:
        return ["It has the same fields as the tool's own arguments."]
    reached = list(islice(walk([root], schema.definitions), _LARGEST_QUOTED + 1))
    if len(reached) > _LARGEST_QUOTED or any(part.get("$ref") == ROOT_REF for part in reached):
        pieces = islice(walk([node], schema.definitions, COMBINATORS), _LARGEST_QUOTED)
        names = dict.fromkeys(name for piece in pieces for name in piece.get("properties", ()))
        return [f"Its keys: {join_words(names, most=_LARGEST_QUOTED)}."] if names else []
    return [f"Its schema: {compact(bundle(root, schema.definitions))}"]


def _says_nothing(keyword: str, value: Keywords) -> bool:
    if keyword == "propertyNames":
        return value in ({}, {"type": "string"})
    return is_any(value) if keyword in ("additionalProperties", "items") else value in ({}, [])
