"""What a form cannot hold: the tool falls back or, with reshape, the value becomes JSON text."""

from itertools import islice
from typing import NamedTuple

from toolschema.convert.codecs import Text
from toolschema.convert.context import Lowered, Lowering
from toolschema.convert.hints import described, sentences
from toolschema.findings.problem import VENDOR, Problem, subject
from toolschema.schema.keywords import COMBINATORS, CONSTRAINTS
from toolschema.schema.kinds import ALL_KINDS, as_types, kinds
from toolschema.schema.model import Schema
from toolschema.schema.node import ROOT_REF, Keywords, Node, bundle, is_any, walk
from toolschema.source.edit import Fix
from toolschema.values import compact
from toolschema.wording import listed

_LARGEST_QUOTED = 40  # nodes of a schema that is still worth quoting in a description


class Obstacle(NamedTuple):
    rule: str
    cause: str  # follows the name of the value
    remedy: str


ANY_VALUE = Obstacle("untyped-value", "has no type", "give it a `type`")
ANY_ITEMS = Obstacle(
    "array-without-items", "has items of any type", "give it `items` with a `type`"
)
FREE_FORM = Obstacle(
    "free-form-object", "is a free-form object", "name its keys under `properties`"
)
MAP = Obstacle("free-form-object", "is a map", "make it a list of objects")
OPEN_OBJECT = Obstacle(
    "free-form-object", "allows keys that it does not name", "set `additionalProperties: false`"
)
MEANINGFUL_NULL = Obstacle(
    "strict-required",
    "may be left out or be null, as two different things",
    "add `default: null` if the two mean the same",
)
RECURSION = Obstacle("unsupported-ref", "is recursive", "spell out the levels that are needed")
TOO_LARGE = Obstacle("schema-limit", "is too large once it is written out in full", "simplify it")
CONTAINER_ENUM = Obstacle("unsupported-enum", "is an enum of lists or objects", "use strings")
NO_VALUE = Obstacle("unsupported-enum", "has no `enum` value that fits it", "correct its `type`")
ONLY_NULL = Obstacle("untyped-value", "can only be null", "remove it")
AMBIGUOUS_UNION = Obstacle(
    "ambiguous-union",
    "is a union whose branches would look alike in a call",
    "give each branch a required property with its own `const`",
)


def fall_back(
    lowering: Lowering, node: Node, obstacle: Obstacle, fix: Fix | None = None
) -> Lowered:
    """Record why the tool cannot have this form. The lowering goes on, to find the other causes."""
    message = f"{subject(node.path)} {obstacle.cause}, which {VENDOR} cannot express"
    help = f"{obstacle.remedy}, or convert with --reshape"
    lowering.obstacles.append(Problem(node.path, message, help, fix, rule=obstacle.rule))
    return Lowered({"type": "string"})


def note_reshape(lowering: Lowering, node: Node, obstacle: Obstacle, result: str) -> None:
    message = f"{subject(node.path)} {obstacle.cause}; for {VENDOR}, {result}"
    lowering.note("reshaped", obstacle.rule, node.path, message)


def get_past(lowering: Lowering, node: Node, obstacle: Obstacle) -> Lowered:
    """The best that the form can do for a value that it cannot describe."""
    if lowering.is_tight and not lowering.reshape:
        return fall_back(lowering, node, obstacle)
    schema = lowering.schema
    allowed = kinds(node, schema.definitions)
    types = [] if allowed == ALL_KINDS else as_types(allowed)
    about = schema.lookup(node, "description")
    wire: Keywords = {"description": about} if about else {}
    said = [*_quoted(node, schema), *sentences(node, [*node.keys() & {"default"}], schema)]
    if lowering.is_tight:
        note_reshape(lowering, node, obstacle, "it is sent as JSON text")
        what = f"the {listed(types, 'or')}" if types else "the value"
        quotes = ", a string with its quotes" if "string" in allowed else ""
        said.insert(0, f"Write {what} as JSON text{quotes}.")
        return Lowered(described({"type": "string", **wire}, said), Text())
    message = f"{subject(node.path)} {obstacle.cause}; {VENDOR} can be told only its type"
    lowering.note("loosened", obstacle.rule, node.path, message)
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
        return [f"Its keys: {listed(names, most=_LARGEST_QUOTED)}."] if names else []
    return [f"Its schema: {compact(bundle(root, schema.definitions))}"]


def _says_nothing(keyword: str, value: Keywords) -> bool:
    if keyword == "propertyNames":
        return value in ({}, {"type": "string"})
    return is_any(value) if keyword in ("additionalProperties", "items") else value in ({}, [])
