"""Lowering a whole schema. Vendors ask most of its root: one object, with keys they allow."""

from typing import Literal, NamedTuple, TypeAlias

from toolschema.convert.codecs.values import Codec, DelegatingCodec, Member, Members
from toolschema.convert.lowering.context import UNSATISFIABLE, KeptDefinition, Lowered, Lowering
from toolschema.convert.lowering.definitions import SharedLowering, lower_local_definitions
from toolschema.convert.lowering.keywords import loosen
from toolschema.convert.lowering.lost import lost_keywords
from toolschema.convert.lowering.lower import lower
from toolschema.convert.lowering.objects import lower_members
from toolschema.convert.lowering.obstacles import (
    AMBIGUOUS_UNION,
    ANY_VALUE,
    fall_back,
    lower_unsupported,
)
from toolschema.convert.lowering.permissive import lower_permissive, needs_no_change
from toolschema.convert.lowering.references import inline, recursive_refs
from toolschema.convert.lowering.widening import declare_all
from toolschema.diagnostics import Diagnostic, Effect
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import BY_TYPE, CONSTRAINTS, IN_PLACE, TYPE_SPECIFIC
from toolschema.schema.model import Schema
from toolschema.schema.node import ROOT_REF, Keywords, Node, is_never
from toolschema.targets.constructs import Construct
from toolschema.targets.names import allowed_name, is_allowed, name_diagnostic
from toolschema.targets.target import Target
from toolschema.values import KeyPath

# What a schema describes: a call's arguments, a result that is an object, or any other result.
Role: TypeAlias = Literal["arguments", "object", "value"]

_ANY_NAMES = ("type", "properties", "required", "additionalProperties")
_WHOLE_VALUE = frozenset({*IN_PLACE, "enum", "const", "dependentRequired"})


class LoweredSchema(NamedTuple):
    """If there are `obstacles`, the form cannot hold the schema and the rest means nothing."""

    root: Keywords
    definitions: dict[str, Keywords]
    codec: Codec
    sentences: list[str]  # on what the root lost, for the tool's description
    diagnostics: list[Diagnostic]
    obstacles: list[Diagnostic]


# The lowerings of shared definitions, which one conversion keeps from tool to tool.
SharedLowerings: TypeAlias = dict[tuple[Schema, Target, bool], SharedLowering]


def lower_schema(
    schema: Schema,
    target: Target,
    reshape: bool = False,
    role: Role = "arguments",
    cache: SharedLowerings | None = None,
) -> LoweredSchema:
    """Lower a whole schema. With reshape, it tries again with ambiguous unions as JSON text."""
    shared = None
    if schema.shared and cache is not None:
        key = schema.shared, target, reshape
        if key not in cache:
            cache[key] = SharedLowering(*key)
        shared = cache[key]
    as_text: set[KeyPath] = set()
    while True:
        lowering = Lowering(
            schema, target, reshape, lower, frozenset(as_text), shared.lowering if shared else None
        )
        (root, codec), said = _lower_root(lowering, role)
        lowering.wire.definitions[ROOT_REF] = root
        if lowering.kept:
            lower_local_definitions(lowering)
        ambiguous = shared.add_to(lowering) if shared else []
        if shared and lowering.spent and lowering.spent > lowering.budget:
            # Each was lowered with a budget of its own, and together they copy too much.
            return lower_schema(schema, target, reshape, role)
        if lowering.obstacles:
            ambiguous = []
        elif lowering.choices:
            ambiguous += [union for union in lowering.choices if not union.check_decodable()]
        if not reshape or (paths := {union.node.path for union in ambiguous}) <= as_text:
            break
        as_text |= paths
    for union in ambiguous:
        fall_back(lowering, union.node, AMBIGUOUS_UNION)
    return LoweredSchema(
        root, lowering.wire.definitions, codec, said, lowering.diagnostics, lowering.obstacles
    )


def _lower_root(lowering: Lowering, role: Role) -> tuple[Lowered, list[str]]:
    """Lower the root, and give the hints that stand in for what it lost."""
    node = source = lowering.schema.root
    if role == "value":
        lowered = lowering.lower(node)
        if lowered is UNSATISFIABLE:
            lowered = lower_unsupported(lowering, node, ANY_VALUE)
        return lowered, []
    lost = _lost_at_root(lowering, node)
    if "$ref" in node or "allOf" in lost:
        lowering.inlining |= recursive_refs(lowering, node)
        node = inline(lowering, node)
        lost = _lost_at_root(lowering, node)
    if lost:
        node = declare_all(node, lost, lowering.schema)
    renamed = _renamed(lowering, node) if role == "arguments" else {}
    if renamed and not lowering.is_restricted:
        lost = [key for key in node if key in CONSTRAINTS and key not in _ANY_NAMES]
        node = declare_all(node, lost, lowering.schema)
        lost = lost_keywords(lowering, node, also=lost)
    if node.get("type") != "object" or "properties" not in node:
        node = _as_object(lowering, node)
    said = loosen(lowering, node, lost, "The arguments must") if lost else []
    is_satisfiable, node = not is_never(node), node.without(*lost) if lost else node
    kept = None
    if ROOT_REF in lowering.schema.definitions:  # something refers to the root
        is_whole = node is source and not renamed and bool(node.get("properties"))
        if is_whole and Construct.ROOT_REF not in lowering.target.unsupported:
            kept = lowering.kept[ROOT_REF] = KeptDefinition(ROOT_REF, DelegatingCodec())
    lowered = _lower_arguments(lowering, node, renamed) if is_satisfiable else UNSATISFIABLE
    if lowered is UNSATISFIABLE:
        message = "no arguments can fit this schema, so the tool cannot be called"
        lowering.diagnostics.append(
            Diagnostic(source.path, message, severity="error", rule=RuleName.UNSATISFIABLE)
        )
    if kept:
        kept.codec.inner = lowered.codec
    return lowered, said


def _lost_at_root(lowering: Lowering, node: Node) -> list[str]:
    if _WHOLE_VALUE.isdisjoint(node):
        return []
    if lowering.is_restricted:
        return [keyword for keyword in node if keyword in _WHOLE_VALUE]
    target = lowering.target
    refused = [keyword for keyword in node if target.root_keywords[keyword] != "accepted"]
    if not target.unsupported.isdisjoint((Construct.TYPED_UNION, Construct.ANNOTATED_UNION)):
        refused.append("anyOf")  # since the root has to say `type: object` beside it
    lost = lost_keywords(lowering, node, also=refused)
    return [keyword for keyword in lost if keyword in _WHOLE_VALUE or "unevaluated" in keyword]


def _as_object(lowering: Lowering, node: Node) -> Node:
    """Arguments are always an object, so saying so changes nothing."""
    wanted: Keywords = {"type": "object"}
    if Construct.ROOT_WITHOUT_PROPERTIES in lowering.target.unsupported:
        wanted["properties"] = node.get("properties", {})
    return node.derive({"type": "object", **node, **wanted})


def _lower_arguments(lowering: Lowering, node: Node, renamed: dict[str, str]) -> Lowered:
    if lowering.is_restricted:
        others = (TYPE_SPECIFIC - BY_TYPE["object"]) & node.keys()
        return lower_members(lowering, node.without(*others) if others else node, renamed)
    wire = dict(node) if needs_no_change(lowering, node) else lower_permissive(lowering, node).wire
    if not renamed:
        return Lowered(wire)
    wire["properties"] = {renamed.get(name, name): m for name, m in wire["properties"].items()}
    if "required" in wire:
        wire["required"] = [renamed.get(name, name) for name in wire["required"]]
    return Lowered(
        wire, Members({name: Member(renamed.get(name, name)) for name in node["properties"]})
    )


def _renamed(lowering: Lowering, node: Node) -> dict[str, str]:
    """Judge the arguments' names and, with reshape, choose others for those that are refused."""
    target, members = lowering.target, node.get("properties", {})
    renamed: dict[str, str] = {}
    if all(map(is_allowed("argument", target), members)):
        return renamed
    taken = {*members, *node.get("required", ())}
    for name, member in members.items():
        diagnostic = name_diagnostic(name, "argument", member.path, target)
        if diagnostic and diagnostic.severity == "error" and lowering.reshape:
            renamed[name] = allowed_name(name, "argument", target, taken)
            taken.add(renamed[name])
            message = (
                f"{lowering.vendor} cannot take the name `{name}`; it is sent as `{renamed[name]}`"
            )
            lowering.note(Effect.RESHAPED, RuleName.INVALID_PROPERTY_NAME, member.path, message)
        elif diagnostic:
            lowering.diagnostics.append(diagnostic)
    return renamed
