"""Unions, lists of types and null, in a tight form."""

from toolschema.convert.codecs.union import Branch, UnionCodec
from toolschema.convert.codecs.values import IDENTITY
from toolschema.convert.lowering.context import UNSATISFIABLE, Lowered, Lowering
from toolschema.convert.lowering.hints import described
from toolschema.convert.lowering.keywords import with_annotations
from toolschema.convert.lowering.obstacles import (
    AMBIGUOUS_UNION,
    ONLY_NULL,
    TOO_LARGE,
    lower_unsupported,
)
from toolschema.diagnostics import Effect
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import CONSTRAINTS
from toolschema.schema.kinds import are_exclusive, kinds
from toolschema.schema.merge import all_of
from toolschema.schema.node import Keywords, Node, types_of
from toolschema.schema.subject import subject
from toolschema.targets.constructs import Construct
from toolschema.values import Json

NULL: Keywords = {"type": "null"}


def lower_union(lowering: Lowering, node: Node) -> Lowered:
    """What stands beside the union goes into each branch, since each has to be whole."""
    keyword = "anyOf" if "anyOf" in node else "oneOf"
    common = node.derive({k: v for k, v in node.items() if k in CONSTRAINTS and k != keyword})
    if common:
        branches = [all_of([branch, common]) for branch in node[keyword]]
        lowered = lowering.expand((), lambda: lower_any_of(lowering, node, branches))
    else:
        branches = node[keyword]
        lowered = lower_any_of(lowering, node, branches)
    if lowered is None:
        return lower_unsupported(lowering, node, TOO_LARGE)
    if keyword == "oneOf" and lowered is not UNSATISFIABLE:
        said = one_of_as_any_of(lowering, node, branches)
        return lowered._replace(wire=described(lowered.wire, said))
    return lowered


def one_of_as_any_of(lowering: Lowering, node: Node, branches: list[Node]) -> list[str]:
    """Report the change, and give the words that make up for it."""
    path = node.path_of("oneOf")
    if are_exclusive(branches, lowering.schema.definitions):
        message = (
            f"{lowering.vendor} cannot take `oneOf`; convert writes `anyOf`, the same thing here"
        )
        lowering.note(Effect.EXACT, RuleName.UNSUPPORTED_KEYWORD, path, message)
        return []
    message = (
        f"{lowering.vendor} cannot enforce that {subject(node.path)} fits only one branch of "
        "`oneOf`"
    )
    lowering.note(
        Effect.LOOSENED, RuleName.UNSUPPORTED_KEYWORD, path, f"{message}; convert writes `anyOf`"
    )
    return ["Must fit only one of the alternatives."]


def lower_types(lowering: Lowering, node: Node) -> Lowered:
    """A list of types, as the union of the node under each."""
    types = types_of(node)
    if len(set(types) - {"null"}) == 1 and len(types) == 2:
        single = lowering.lower(node.derive({**node, "type": types[types[0] == "null"]}))
        return lower_null(lowering, node) if single is UNSATISFIABLE else _or_null(lowering, single)
    common = {k: v for k, v in node.items() if k in CONSTRAINTS or k == "format"}
    branches = [node.derive({**common, "type": name}) for name in types]
    return lower_any_of(lowering, node.without("format"), branches)


def lower_any_of(lowering: Lowering, node: Node, sources: list[Node]) -> Lowered:
    """The union of `sources`, with the annotations of `node`."""
    if node.path in lowering.as_text:
        return lower_unsupported(lowering, node, AMBIGUOUS_UNION)
    definitions = lowering.schema.definitions
    branches, has_null = [], False
    for source in sources:
        if kinds(source, definitions) == {"null"}:
            has_null = has_null or source == NULL or lowering.schema.validator.fits(source, None)
        elif (lowered := lowering.lower(source)) is not UNSATISFIABLE:
            branches.append(Branch(source, *lowered))
    if not branches:
        return lower_null(lowering, node) if has_null else UNSATISFIABLE
    wires = _folded([wire for branch in branches for wire in _alternatives(branch.wire)])
    codec = branches[0].codec
    if len(branches) > 1 and any(branch.codec is not IDENTITY for branch in branches):
        codec = UnionCodec(lowering.schema, lowering.wire, node, branches)
        lowering.choices.append(codec)
    wire = wires[0] if len(wires) == 1 else {"anyOf": wires}
    wire = with_null(lowering, wire) if has_null else wire
    return Lowered(with_annotations(lowering, wire, node), codec)


def lower_null(lowering: Lowering, node: Node) -> Lowered:
    if Construct.NULL_TYPE in lowering.target.unsupported:
        return lower_unsupported(lowering, node, ONLY_NULL)
    return Lowered(with_annotations(lowering, NULL, node))


def with_null(lowering: Lowering, wire: Keywords) -> Keywords:
    if "anyOf" in wire:
        return wire if NULL in wire["anyOf"] else {**wire, "anyOf": [*wire["anyOf"], NULL]}
    if "null" in types_of(wire):
        return wire
    if "$ref" in wire or (
        "enum" in wire and Construct.ENUM_BESIDE_TYPE_LIST in lowering.target.unsupported
    ):
        inner = {key: value for key, value in wire.items() if key in CONSTRAINTS or key == "format"}
        return {"anyOf": [inner, NULL], **{k: v for k, v in wire.items() if k not in inner}}
    widened = {**wire, "type": [wire["type"], "null"]}
    return {**widened, "enum": [*wire["enum"], None]} if "enum" in wire else widened


def _or_null(lowering: Lowering, lowered: Lowered) -> Lowered:
    return lowered._replace(wire=with_null(lowering, lowered.wire))


def _folded(wires: list[Keywords]) -> list[Keywords]:
    """Bare enums of one type as one, since generators write a list of values as a union."""
    folded: list[Keywords] = []
    values: dict[str, list[Json]] = {}
    for wire in wires:
        if wire.keys() != {"type", "enum"} or not isinstance(wire["type"], str):
            folded.append(wire)
        elif wire["type"] in values:
            values[wire["type"]].extend(wire["enum"])
        else:
            values[wire["type"]] = list(wire["enum"])
            folded.append({**wire, "enum": values[wire["type"]]})
    for listed in values.values():
        listed[:] = dict.fromkeys(listed)
    return folded


def _alternatives(wire: Keywords) -> list[Keywords]:
    return wire["anyOf"] if wire.keys() == {"anyOf"} else [wire]
