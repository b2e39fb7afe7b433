"""Unions, lists of types and null, in a tight form."""

from functools import cache

from toolschema.convert.codecs.union import Branch, UnionCodec
from toolschema.convert.codecs.values import IDENTITY
from toolschema.convert.lowering.context import UNSATISFIABLE, Lowered, Lowering
from toolschema.convert.lowering.hints import described
from toolschema.convert.lowering.keywords import with_annotations
from toolschema.convert.lowering.obstacles import (
    AMBIGUOUS_UNION,
    NULLABLE,
    ONLY_NULL,
    TOO_LARGE,
    UNION,
    fall_back,
    lower_unsupported,
)
from toolschema.convert.lowering.support import NULL, null_schema
from toolschema.diagnostics import Effect
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import CONSTRAINTS
from toolschema.schema.kinds import are_exclusive, kinds
from toolschema.schema.merge import all_of
from toolschema.schema.node import Keywords, Node, is_any, types_of
from toolschema.schema.subject import subject
from toolschema.targets.constructs import Construct
from toolschema.targets.target import Target
from toolschema.values import Json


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
        if single is UNSATISFIABLE:
            return lower_null(lowering, node)
        return single._replace(wire=with_null(lowering, single.wire, node))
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
    if len(wires) > 1 and not lowering.target.supports_keyword("anyOf"):
        return lower_unsupported(lowering, node, UNION)
    codec = branches[0].codec
    if len(branches) > 1 and any(branch.codec is not IDENTITY for branch in branches):
        codec = UnionCodec(lowering.schema, lowering.wire, node, branches)
        lowering.choices.append(codec)
    wire = wires[0] if len(wires) == 1 else {"anyOf": wires}
    wire = with_null(lowering, wire, node) if has_null else wire
    return Lowered(with_annotations(lowering, wire, node), codec)


def lower_null(lowering: Lowering, node: Node) -> Lowered:
    if Construct.NULL_TYPE in lowering.target.unsupported:
        return lower_unsupported(lowering, node, ONLY_NULL)
    return Lowered(with_annotations(lowering, NULL, node))


def with_null(lowering: Lowering, wire: Keywords, node: Node) -> Keywords:
    """Make `wire`, which stands for `node`, allow null as well."""
    target, named = lowering.target, wire.get("type")
    if named == "null" or (isinstance(named, list) and "null" in named):
        return wire
    if named and _can_add_null_type(target, "enum" in wire):
        widened = {**wire, "type": [named, "null"]}
        return {**widened, "enum": [*wire["enum"], None]} if "enum" in wire else widened
    if is_any(wire):
        return wire
    null = null_schema(target)
    if null is None or not target.supports_keyword("anyOf"):
        return fall_back(lowering, node, NULLABLE).wire
    if "anyOf" in wire:
        return wire if null in wire["anyOf"] else {**wire, "anyOf": [*wire["anyOf"], null]}
    inner = {key: value for key, value in wire.items() if key in CONSTRAINTS or key == "format"}
    return {"anyOf": [inner, null], **{k: v for k, v in wire.items() if k not in inner}}


@cache
def _can_add_null_type(target: Target, has_enum: bool) -> bool:
    if target.dialect == "openapi":
        return True  # it is written as `nullable`
    needed = [Construct.TYPE_LIST, Construct.NULL_TYPE]
    if has_enum:
        needed += [Construct.ENUM_BESIDE_TYPE_LIST, Construct.NULL_LITERAL, Construct.MIXED_ENUM]
    return target.unsupported.isdisjoint(needed)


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
