"""Carrying a node's keywords over: each is sent, or moves into the description."""

from collections.abc import Collection, Mapping

from toolschema.convert.lowering.context import Lowering
from toolschema.convert.lowering.hints import (
    described,
    is_formatted_text,
    is_machine_bound,
    sentences,
)
from toolschema.convert.lowering.support import always_sent, can_send
from toolschema.diagnostics import Effect
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import CONSTRAINTS, HOLDS_SCHEMAS
from toolschema.schema.node import Keywords, Node, is_any
from toolschema.schema.subject import subject
from toolschema.targets.target import SEVERITY_AS_IS
from toolschema.values import Json

_RULES = {
    "pattern": RuleName.UNSUPPORTED_PATTERN,
    "format": RuleName.UNSUPPORTED_FORMAT,
    "enum": RuleName.UNSUPPORTED_ENUM,
    "const": RuleName.UNSUPPORTED_ENUM,
}
# What these mean is said with the keyword that they belong to.
_PART_OF = {"then": "if", "else": "if", "minContains": "contains", "maxContains": "contains"}
_JUDGES_MEMBERS = (
    "propertyNames", "additionalProperties", "unevaluatedProperties", "unevaluatedItems"
)  # fmt: skip
_IDLE_IF_EMPTY = frozenset({
    "uniqueItems", "minLength", "minItems", "minProperties", "pattern", "required",
    "patternProperties", "dependentRequired", "dependentSchemas",
})  # fmt: skip


def copy_supported_keywords(
    lowering: Lowering, node: Node, built: Mapping[str, Json], describe_only: Collection[str] = ()
) -> Keywords:
    """`node` in its own order, with the `built` keywords in place of its own.

    Any other keyword that holds schemas, and those in `describe_only`, are put in words.
    """
    target = lowering.target
    plain = always_sent(target)
    if not describe_only and plain.issuperset(node.keys() - built.keys()):
        return {**node, **built}
    wire, lost = {}, []
    for keyword, value in node.items():
        if keyword in describe_only:
            lost.append(keyword)
        elif keyword in built:
            wire[keyword] = built[keyword]
        elif keyword in plain or (keyword not in HOLDS_SCHEMAS and can_send(node, keyword, target)):
            wire[keyword] = value
        else:
            lost.append(keyword)
    wire.update(built)
    return described(wire, loosen(lowering, node, lost)) if lost else wire


def loosen(lowering: Lowering, node: Node, keywords: list[str], lead: str = "Must") -> list[str]:
    """Report that `keywords` are not sent, and give the sentences that stand in for them."""
    telling = [keyword for keyword in keywords if _tells_anything(node, keyword)]
    for keyword in telling:
        rule, path = _RULES.get(keyword, RuleName.UNSUPPORTED_KEYWORD), node.path_of(keyword)
        what = f"`format: {node[keyword]}`" if keyword == "format" else f"`{keyword}`"
        if keyword in CONSTRAINTS or (
            keyword == "format" and is_formatted_text(node, lowering.schema)
        ):
            message = f"{lowering.vendor} cannot enforce this {what} on {subject(node.path)}"
            is_said = not is_machine_bound(node, keyword)
            action = "puts it in the description" if is_said else "leaves it out"
            lowering.note(Effect.LOOSENED, rule, path, f"{message}; convert {action}")
        elif lowering.target.keywords[keyword] in SEVERITY_AS_IS:
            lowering.note(
                Effect.EXACT,
                rule,
                path,
                f"{lowering.vendor} cannot take {what}; convert leaves it out",
            )
    return sentences(node, telling, lowering.schema, lead)


def _tells_anything(node: Node, keyword: str) -> bool:
    value = node[keyword]
    if keyword == "propertyNames" and value.get("type") == "string":
        value = value.without("type")
    if keyword in _JUDGES_MEMBERS:
        return not is_any(value)
    if keyword == "if":
        return not all(is_any(node.get(outcome, True)) for outcome in ("then", "else"))
    return keyword not in _PART_OF and (keyword not in _IDLE_IF_EMPTY or bool(value))


def annotations_of(node: Node) -> Node:
    return node.derive({key: value for key, value in node.items() if key not in CONSTRAINTS})


def with_annotations(lowering: Lowering, wire: Keywords, node: Node) -> Keywords:
    """`wire`, which stands for the constraints of `node`, with what else `node` says."""
    notes = annotations_of(node)
    if not notes:
        return wire
    if "description" in wire and wire["description"] not in notes.get("description", ""):
        notes["description"] = f"{notes.get('description', '')}\n{wire['description']}".lstrip()
    added = copy_supported_keywords(lowering, notes.without("format"), {})
    if "format" in node:
        added = described(added, loosen(lowering, node, ["format"]))
    return {**wire, **added}


def examples_in(node: Node) -> list[str]:
    """The keywords that show a value of `node`, and so go wrong when its shape changes."""
    return [key for key in ("default", "examples") if isinstance(node.get(key), dict | list)]
