"""Lowering a whole schema. Vendors ask most of its root: one object, with keys they allow."""

from dataclasses import dataclass

from toolschema.convert.codecs import Codec, Inner, Member, Members
from toolschema.convert.context import NOTHING, Lowered, Lowering
from toolschema.convert.keywords import loosen
from toolschema.convert.loose import lower_loose, takes_whole, unsendable
from toolschema.convert.lower import lower
from toolschema.convert.objects import lower_members
from toolschema.convert.obstacles import AMBIGUOUS_UNION, ANY_VALUE, fall_back, get_past
from toolschema.convert.references import inline, recursive_refs
from toolschema.convert.widening import declare_all
from toolschema.findings.problem import VENDOR, Problem
from toolschema.schema.keywords import BY_TYPE, CONSTRAINTS, IN_PLACE, TYPE_SPECIFIC
from toolschema.schema.model import Schema
from toolschema.schema.node import ROOT_REF, Keywords, Node, is_never
from toolschema.targets.names import allowed_name, name_problem
from toolschema.targets.profile import Profile
from toolschema.values import KeyPath

_ANY_NAMES = ("type", "properties", "required", "additionalProperties")
_WHOLE_VALUE = frozenset({*IN_PLACE, "enum", "const", "dependentRequired"})


@dataclass
class LoweredSchema:
    """If there are `obstacles`, the form cannot hold the schema and the rest means nothing."""

    root: Keywords
    definitions: dict[str, Keywords]
    codec: Codec
    sentences: list[str]  # on what the root lost, for the tool's description
    problems: list[Problem]
    obstacles: list[Problem]


def lower_schema(
    schema: Schema, profile: Profile, reshape: bool = False, checks_names: bool = True
) -> LoweredSchema:
    as_text: set[KeyPath] = set()
    while True:
        lowering = Lowering(schema, profile, reshape, lower, frozenset(as_text))
        (root, codec), said = _lower_root(lowering, checks_names)
        lowering.definitions[ROOT_REF] = root
        _lower_definitions(lowering)
        ambiguous = [] if lowering.obstacles else [c for c in lowering.choices if not c.settle()]
        if not (reshape and ambiguous):
            break
        as_text.update(choice.node.path for choice in ambiguous)
    for choice in ambiguous:
        fall_back(lowering, choice.node, AMBIGUOUS_UNION)
    return LoweredSchema(
        root, lowering.definitions, codec, said, lowering.problems, lowering.obstacles
    )


def _lower_root(lowering: Lowering, checks_names: bool) -> tuple[Lowered, list[str]]:
    node = source = lowering.schema.root
    lost = _lost_at_root(lowering, node)
    if "$ref" in node or "allOf" in lost:
        lowering.inlining |= recursive_refs(lowering, node)
        node = inline(lowering, node)
        lost = _lost_at_root(lowering, node)
    if lost:
        node = declare_all(node, lost, lowering.schema)
    renamed = _renamed(lowering, node) if checks_names else {}
    if renamed and not lowering.is_tight:
        lost = [key for key in node if key in CONSTRAINTS and key not in _ANY_NAMES]
        node = declare_all(node, lost, lowering.schema)
        lost = unsendable(lowering, node, also=lost)
    if node.get("type") != "object" or "properties" not in node:
        node = _as_object(lowering, node)
    said = loosen(lowering, node, lost, "The arguments must") if lost else []
    is_satisfiable, node = not is_never(node), node.without(*lost) if lost else node
    codec = Inner()
    if node is source and not renamed and node.get("properties"):
        lowering.kept[ROOT_REF] = ROOT_REF, codec
    lowered = _lower_arguments(lowering, node, renamed) if is_satisfiable else NOTHING
    if lowered is NOTHING:
        message = "no arguments can fit this schema, so the tool cannot be called"
        lowering.problems.append(
            Problem(source.path, message, severity="error", rule="unsatisfiable")
        )
    codec.inner = lowered.codec
    return lowered, said


def _lost_at_root(lowering: Lowering, node: Node) -> list[str]:
    if _WHOLE_VALUE.isdisjoint(node):
        return []
    if lowering.is_tight:
        return [keyword for keyword in node if keyword in _WHOLE_VALUE]
    statuses = lowering.profile.root_keywords
    refused = [keyword for keyword in node if statuses[keyword] != "accepted"]
    lost = unsendable(lowering, node, also=refused)
    return [keyword for keyword in lost if keyword in _WHOLE_VALUE or "unevaluated" in keyword]


def _as_object(lowering: Lowering, node: Node) -> Node:
    """Arguments are always an object, so saying so changes nothing."""
    wanted: Keywords = {"type": "object"}
    if "root-without-properties" in lowering.profile.lacks:
        wanted["properties"] = node.get("properties", {})
    return node.derive({"type": "object", **node, **wanted})


def _lower_arguments(lowering: Lowering, node: Node, renamed: dict[str, str]) -> Lowered:
    if lowering.is_tight:
        others = (TYPE_SPECIFIC - BY_TYPE["object"]) & node.keys()
        return lower_members(lowering, node.without(*others) if others else node, renamed)
    wire = dict(node) if takes_whole(lowering) else lower_loose(lowering, node).wire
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
    profile, members = lowering.profile, node.get("properties", {})
    renamed: dict[str, str] = {}
    if not profile.about("names", "argument"):
        return renamed
    taken = {*members, *node.get("required", ())}
    for name, member in members.items():
        problem = name_problem(name, "argument", member.path, profile)
        if problem and problem.severity == "error" and lowering.reshape:
            renamed[name] = allowed_name(name, "argument", profile, taken)
            taken.add(renamed[name])
            message = f"{VENDOR} cannot take the name `{name}`; it is sent as `{renamed[name]}`"
            lowering.note("reshaped", problem.rule, member.path, message)
        elif problem:
            lowering.problems.append(problem)
    return renamed


def _lower_definitions(lowering: Lowering) -> None:
    """Each that a kept `$ref` reaches. A worklist, since a chain of them can be long."""
    lowering.inlining = frozenset()
    done = 0
    while pending := list(lowering.kept.items())[done:]:
        done += len(pending)
        for ref, (sent, codec) in pending:
            if sent != ROOT_REF:
                definition = lowering.schema.definitions[ref]
                lowered = lowering.lower(definition)
                if lowered is NOTHING:
                    lowered = get_past(lowering, definition, ANY_VALUE)
                lowering.definitions[sent], codec.inner = lowered
