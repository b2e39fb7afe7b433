"""Lowering for the forms that take most of JSON Schema: keyword by keyword, with no codec."""

from collections.abc import Collection

from toolschema.convert.lowering.arrays import any_item, bounded
from toolschema.convert.lowering.context import Lowered, Lowering
from toolschema.convert.lowering.hints import described
from toolschema.convert.lowering.keywords import always_sent, can_send, copy_supported_keywords
from toolschema.convert.lowering.references import keep
from toolschema.convert.lowering.required_loops import break_loops
from toolschema.convert.lowering.unions import one_of_as_any_of
from toolschema.convert.lowering.widening import declare_all
from toolschema.diagnostics import Effect
from toolschema.rule_names import RuleName
from toolschema.schema.graph import components
from toolschema.schema.keywords import CONSTRAINTS, HOLDS_SCHEMAS, IN_PLACE, SCHEMA_LIST, SCHEMA_MAP
from toolschema.schema.kinds import enum_values
from toolschema.schema.merge import member_of
from toolschema.schema.node import ROOT_REF, Keywords, Node, children, types_of, walk
from toolschema.targets.constructs import Construct
from toolschema.values import Json
from toolschema.wording import join_code

# Loosening a schema under one of these would make the whole stricter.
_INVERTING = frozenset({"not", "if", "oneOf", "contains"})
_COMMON = ("properties", "items", "additionalProperties", "anyOf")
_COMPLETED = (Construct.ARRAY_WITHOUT_ITEMS, Construct.UNDECLARED_REQUIRED)
_NEEDS = {
    "then": ("if",),
    "else": ("if",),
    "minContains": ("contains",),
    "maxContains": ("contains",),
    "additionalProperties": ("patternProperties",),
    "unevaluatedProperties": (*IN_PLACE, "patternProperties"),
    "unevaluatedItems": (*IN_PLACE, "contains", "prefixItems"),
}


def lower_permissive(lowering: Lowering, node: Node) -> Lowered:
    node, said = break_loops(lowering, node)
    lost = unsendable(lowering, node)
    if lost:
        node, lost = _rewritten(lowering, node, lost, said)
    node = _completed(lowering, node)
    built = {
        keyword: _below(lowering, keyword, value)
        for keyword, value in node.items()
        if keyword in HOLDS_SCHEMAS and keyword not in lost
    }
    if "$ref" in node:
        built |= keep(lowering, node["$ref"]).wire
    return Lowered(described(copy_supported_keywords(lowering, node, built, lost), said))


def takes_whole(lowering: Lowering) -> bool:
    """Whether the schema needs no change at all. Most do not, and this is quicker than a copy."""
    schema, target = lowering.schema, lowering.target
    if schema.definitions or not target.unsupported.isdisjoint(_COMPLETED):
        return False
    sure = always_sent(target).union(filter(target.supports_keyword, _COMMON))
    unsure = (node for node in schema.nodes if not sure.issuperset(node))
    return all(can_send(node, keyword, target) for node in unsure for keyword in node)


def unsendable(lowering: Lowering, node: Node, also: Collection[str] = ()) -> list[str]:
    """The constraints of `node` that have to go, with those that would change their meaning."""
    lost = [
        keyword
        for keyword in node
        if (keyword in CONSTRAINTS or keyword in HOLDS_SCHEMAS)
        and (
            keyword in also
            or not can_send(node, keyword, lowering.target)
            or (keyword in _INVERTING and _loosens_below(lowering, node, keyword))
        )
    ]
    if not lost:
        return lost
    return [k for k in node if k in lost or any(other in lost for other in _NEEDS.get(k, ()))]


def _loosens_below(lowering: Lowering, node: Node, keyword: str) -> bool:
    refs = _loosened(lowering)
    below = walk(children(node, (keyword,))) if refs else ()
    return any(_loosens(lowering, part) or part.get("$ref") in refs for part in below)


def _loosened(lowering: Lowering) -> set[str]:
    """The references, `#` among them, under which some constraint cannot be sent."""
    if lowering.loosened is not None:
        return lowering.loosened
    schema = lowering.schema
    found = (
        set(_loosened(lowering.shared)) - schema.local_definitions.keys()
        if lowering.shared
        else set()
    )
    edges: dict[str, list[str]] = {}
    for ref, definition in {ROOT_REF: schema.root, **schema.local_definitions}.items():
        nodes = list(walk([definition]))
        refs = [node["$ref"] for node in nodes if "$ref" in node]
        edges[ref] = [inner for inner in refs if not lowering.is_shared(inner)]
        if not found.isdisjoint(refs) or any(_loosens(lowering, node) for node in nodes):
            found.add(ref)
    for component in components(edges):
        if any(ref in found or not found.isdisjoint(edges[ref]) for ref in component):
            found.update(component)
    lowering.loosened = found
    return found


def _loosens(lowering: Lowering, node: Node) -> bool:
    if id(node) in lowering.looping:
        return True
    return any(not can_send(node, k, lowering.target) for k in node.keys() & CONSTRAINTS)


def _rewritten(
    lowering: Lowering, node: Node, lost: list[str], said: list[str]
) -> tuple[Node, list[str]]:
    """Save what other keywords can say of those that are `lost`."""
    target, saved = lowering.target, set()
    if "const" in lost and target.supports_keyword("enum"):
        node = node.derive({**node.without("const"), "enum": enum_values(node)})
        saved.add("const")
    if "oneOf" in lost and "anyOf" not in node and target.supports_keyword("anyOf"):
        said += one_of_as_any_of(lowering, node, node["oneOf"])
        node = node.derive({**node.without("oneOf"), "anyOf": node["oneOf"]})
        saved.add("oneOf")
    if "prefixItems" in lost:
        node = node.derive({**bounded(node), "items": any_item(lowering, node)})
    if "additionalProperties" in lost:
        values = children(node, ("additionalProperties",))
        said += [
            f"Each value: {value['description']}" for value in values if "description" in value
        ]
    if "properties" in node:
        node = declare_all(node, set(lost) - saved, lowering.schema)
    if "additionalProperties" in lost and node["additionalProperties"] is False:
        message = (
            f"{lowering.vendor} cannot enforce `additionalProperties: false`; convert leaves it out"
        )
        lowering.note(
            Effect.LOOSENED,
            RuleName.UNSUPPORTED_KEYWORD,
            node.path_of("additionalProperties"),
            message,
        )
        node = node.without("additionalProperties")
    return node, [keyword for keyword in lost if keyword in node]


def _completed(lowering: Lowering, node: Node) -> Node:
    """Spell out what JSON Schema leaves implied and the vendor wants said."""
    unsupported = lowering.target.unsupported
    if (
        Construct.ARRAY_WITHOUT_ITEMS in unsupported
        and "items" not in node
        and "array" in types_of(node)
    ):
        message = (
            f"{lowering.vendor} will need `items` on every array; convert adds one for any value"
        )
        lowering.note(Effect.EXACT, RuleName.ARRAY_WITHOUT_ITEMS, node.path, message)
        node = node.derive({**node, "items": node.derive({})})
    if Construct.UNDECLARED_REQUIRED in unsupported and "required" in node:
        declared = node.get("properties", {})
        if absent := {n: member_of(node, n) for n in node["required"] if n not in declared}:
            message = (
                f"{lowering.vendor} will need {join_code(absent)} under `properties`; "
                "convert adds that"
            )
            lowering.note(
                Effect.EXACT, RuleName.UNDECLARED_REQUIRED, node.path_of("required"), message
            )
            node = node.derive({**node, "properties": declared | absent})
    return node


def _below(lowering: Lowering, keyword: str, value: Json) -> Keywords | list[Keywords] | bool:
    if keyword in SCHEMA_MAP:
        return {name: lowering.lower(member).wire for name, member in value.items()}
    if keyword in SCHEMA_LIST:
        return [lowering.lower(member).wire for member in value]
    return value if isinstance(value, bool) else lowering.lower(value).wire
