"""Objects in a tight form: closed, with every key named and perhaps every key required."""

import re

from toolschema.convert.codecs.values import IDENTITY, JsonStringCodec, Member, Members, Wrapped
from toolschema.convert.lowering.context import UNSATISFIABLE, Lowered, Lowering
from toolschema.convert.lowering.hints import described
from toolschema.convert.lowering.keywords import copy_supported_keywords, examples_in, loosen
from toolschema.convert.lowering.maps import closed, lower_map, lower_rest
from toolschema.convert.lowering.obstacles import (
    MEANINGFUL_NULL,
    ODD_NAME,
    OPEN_OBJECT,
    fall_back,
    lower_unsupported,
    note_reshape,
)
from toolschema.convert.lowering.support import limits_names, takes_any_value, takes_open_objects
from toolschema.convert.lowering.unions import with_null
from toolschema.convert.lowering.widening import declare_all, is_open
from toolschema.diagnostics import Effect
from toolschema.fix import Fix, Put
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import CONSTRAINTS, IN_PLACE
from toolschema.schema.kinds import kinds
from toolschema.schema.merge import member_of
from toolschema.schema.node import Keywords, Node, children, is_never, walk
from toolschema.schema.subject import subject
from toolschema.targets.constructs import Construct
from toolschema.targets.literals import name_construct
from toolschema.wording import join_code, unused_name

_NEVER_NULL = ("string", "integer", "number", "boolean", "array", "object")
_NAMES_KEYS = frozenset({*IN_PLACE, "dependentRequired"})
# A description that gives null a meaning, which `default: null` would take away.
_SPEAKS_OF_NULL = r"(?i)\b(null|none|nil|clears?|unsets?|resets?|removes?)\b"


def lower_object(lowering: Lowering, node: Node) -> Lowered:
    rest = ("additionalProperties", "unevaluatedProperties")
    is_closed = any(is_never(node[keyword]) for keyword in rest if keyword in node)
    is_free_form = not node.get("properties") and not is_closed
    if not _NAMES_KEYS.isdisjoint(node) and not is_free_form:
        node = declare_all(node, IN_PLACE, lowering.schema)
    if is_free_form or (not node.get("properties") and is_open(node)):
        return lower_map(lowering, node)
    return lower_members(lowering, node, {})


def lower_members(lowering: Lowering, node: Node, renamed: dict[str, str]) -> Lowered:
    """An object that has named keys, or none at all. `renamed` are the names to send instead."""
    unsupported = lowering.target.unsupported
    requires_all = Construct.OPTIONAL_PROPERTY in unsupported
    required = node.get("required", ())
    lowered = _lower_properties(lowering, node, renamed)
    if lowered is None:
        return UNSATISFIABLE
    names, wires, changed = lowered
    needs_more = node.get("minProperties", 0) > len(wires) and "additionalProperties" not in node
    has_other_keys = needs_more or is_open(node)
    stays_open = has_other_keys and takes_open_objects(lowering.target)
    rest = _rest(lowering, node, wires) if has_other_keys and not stays_open else None
    if rest is None and not stays_open and "unevaluatedProperties" in node:
        node = node.without("unevaluatedProperties")  # closing the object says it
    needed = list(wires) if requires_all else [renamed.get(name, name) for name in required]
    _report(lowering, node, [name for name, member in changed.items() if member.null_is_absent])
    built = {"properties": wires, "required": needed, "additionalProperties": stays_open}
    if not needed and (not requires_all or Construct.REQUIRED_WITHOUT_PROPERTIES in unsupported):
        node = node.without("required")
        del built["required"]
    if stays_open and children(node, ("additionalProperties",)):
        hints = loosen(lowering, node, ["additionalProperties"])
        node = node.derive(described(node, hints))
    if limits_names(lowering.target) and any(
        name_construct(name, built) in unsupported for name in wires
    ):
        return lower_unsupported(lowering, node, ODD_NAME)
    if rest is None and not changed:
        return Lowered(copy_supported_keywords(lowering, node, built))
    members = {name: changed.get(name) or Member(name) for name in names}
    describe_only = [*examples_in(node), *(("minProperties", "maxProperties") if rest else ())]
    node = node.without("propertyOrdering") if rest or renamed else node
    return Lowered(
        copy_supported_keywords(lowering, node, built, describe_only), Members(members, rest)
    )


def _lower_properties(
    lowering: Lowering, node: Node, renamed: dict[str, str]
) -> tuple[list[str], dict[str, Keywords], dict[str, Member]] | None:
    """Lower each property that can have a value, or give None if a required one cannot.

    Gives their names, their schemas by the names that are sent, and those that a codec must handle.
    """
    requires_all = Construct.OPTIONAL_PROPERTY in lowering.target.unsupported
    required = set(node.get("required", ()))
    can_skip_plain = not renamed and not lowering.is_expanding  # copies must each be counted
    names: list[str] = []
    wires: dict[str, Keywords] = {}
    changed: dict[str, Member] = {}
    for name, source in _sources(node).items():
        if can_skip_plain and lowering.is_plain(source):
            names.append(name)
            wires[name] = source
            if requires_all and name not in required:
                wires[name] = with_null(lowering, source, source)
                changed[name] = Member(name, IDENTITY, True)
            continue
        lowered = lowering.lower(source)
        if lowered is UNSATISFIABLE:
            if name in required:
                return None
            continue
        sent_as = renamed.get(name, name)
        if requires_all:
            wire, member = _as_required(lowering, source, lowered, sent_as, name in required)
        else:
            wire, member = lowered.wire, Member(sent_as, lowered.codec)
        names.append(name)
        wires[sent_as] = wire
        if member != (name, IDENTITY, False, False):
            changed[name] = member
    return names, wires, changed


def _sources(node: Node) -> dict[str, Node]:
    """Give the schema of each property that an object declares or requires."""
    declared: dict[str, Node] = node.get("properties", {})
    required = node.get("required", ())
    if "patternProperties" not in node and all(map(declared.__contains__, required)):
        return declared
    return {name: member_of(node, name) for name in (*declared, *required)}


def _as_required(
    lowering: Lowering, source: Node, lowered: Lowered, sent_as: str, is_required: bool
) -> tuple[Keywords, Member]:
    """Write a property for a target that requires them all. An optional one becomes nullable."""
    wire, codec = lowered
    may_be_null = source.get("type") not in _NEVER_NULL
    allows_null = may_be_null and "null" in kinds(source, lowering.schema.definitions)
    if is_required:
        return wire, Member(sent_as, codec, keeps_null=allows_null)
    if allows_null and not isinstance(codec, JsonStringCodec) and not _null_is_default(source):
        wire, codec = _with_wrapper(lowering, source, lowered)
    return with_null(lowering, wire, source), Member(sent_as, codec, null_is_absent=True)


def _null_is_default(source: Node) -> bool:
    """Only the property's own default counts: a definition cannot speak for all that use it."""
    pieces = walk([source], keywords=("allOf",))
    return next((piece["default"] for piece in pieces if "default" in piece), False) is None


def _with_wrapper(lowering: Lowering, source: Node, lowered: Lowered) -> Lowered:
    if lowering.reshape:
        note_reshape(lowering, source, MEANINGFUL_NULL, 'it is sent as {"value": ...}')
        about = {key: value for key, value in lowered.wire.items() if key == "description"}
        inner = {key: value for key, value in lowered.wire.items() if key not in about}
        said = ['Null leaves it out; {"value": null} sets it to null.']
        return Lowered(described(closed(value=inner) | about, said), Wrapped(lowered.codec))
    # Where a value of any type is an obstacle in itself, that is the one to report.
    if takes_any_value(lowering.target) or not CONSTRAINTS.isdisjoint(source):
        can_fix = isinstance(source.source, dict) and "default" not in source.source
        can_fix = can_fix and not re.search(_SPEAKS_OF_NULL, source.get("description", ""))
        fix = Fix((Put((*source.path, "default"), None),), safe=False) if can_fix else None
        fall_back(lowering, source, MEANINGFUL_NULL, fix)
    return lowered


def _rest(lowering: Lowering, node: Node, wires: dict[str, Keywords]) -> Member | None:
    """Add to `wires` the list that carries an open object's other keys."""
    if not lowering.reshape:
        fall_back(lowering, node, OPEN_OBJECT)
        return None
    name = unused_name("other_properties", wires.keys() | node.get("properties", {}).keys())
    note_reshape(lowering, node, OPEN_OBJECT, f"they are sent as key/value pairs in `{name}`")
    wire, codec = lower_rest(lowering, node)
    wires[name] = described(wire, ["Any further properties of this object."])
    return Member(
        name, codec, null_is_absent=Construct.OPTIONAL_PROPERTY in lowering.target.unsupported
    )


def _report(lowering: Lowering, node: Node, filled: list[str]) -> None:
    if filled:
        message = (
            f"{lowering.vendor} will need every property required; "
            f"convert makes {join_code(filled)} nullable"
        )
        lowering.note(Effect.EXACT, RuleName.STRICT_REQUIRED, node.path_of("required"), message)
    if Construct.OPEN_OBJECT in lowering.target.unsupported:
        if "additionalProperties" not in node:
            message = (
                f"{lowering.vendor} will need every object closed; "
                f"convert closes {subject(node.path)}"
            )
            lowering.note(Effect.EXACT, RuleName.STRICT_ADDITIONAL_PROPERTIES, node.path, message)
    elif (
        node.get("additionalProperties") is False
        and node.path_of("additionalProperties") != node.path
        and not lowering.target.supports_keyword("additionalProperties")
    ):
        message = f"{lowering.vendor} cannot take `additionalProperties`; convert leaves it out"
        lowering.note(
            Effect.EXACT,
            RuleName.UNSUPPORTED_KEYWORD,
            node.path_of("additionalProperties"),
            message,
        )
