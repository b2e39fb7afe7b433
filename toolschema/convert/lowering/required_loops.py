"""Giving recursion a way out, for a target that refuses a loop through required members."""

from toolschema.convert.lowering.context import Lowering
from toolschema.diagnostics import Effect
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import COMBINATORS
from toolschema.schema.node import Node, walk
from toolschema.schema.subject import subject
from toolschema.wording import join_words


def break_loops(lowering: Lowering, node: Node) -> tuple[Node, list[str]]:
    """`node` with no member that a loop must pass through, and the words for what that lost."""
    if not lowering.looping:
        return node, []

    def is_on_loop(child: Node | bool) -> bool:
        pieces = () if isinstance(child, bool) else walk([child], keywords=COMBINATORS)
        return any(id(piece) in lowering.looping for piece in pieces)

    changed, said = node.derive(node), []
    members = node.get("properties", {})
    if freed := [n for n in node.get("required", ()) if n in members and is_on_loop(members[n])]:
        changed["required"] = [name for name in node["required"] if name not in freed]
        said.append(f"Always give {join_words(freed)}.")
    for keyword in ("items", "additionalProperties"):
        if is_on_loop(node.get(keyword, True)):
            changed[keyword] = node[keyword].derive({})
            said.append("Its members follow the same rules, recursively.")
    if any(map(is_on_loop, node.get("prefixItems", ()))):
        changed["prefixItems"] = [
            item.derive({}) if is_on_loop(item) else item for item in node["prefixItems"]
        ]
        said.append("Its items follow the same rules, recursively.")
    if said:
        message = (
            f"{lowering.vendor} cannot take recursion that {subject(node.path)} gives no "
            "way out of; "
            "convert stops enforcing it there"
        )
        lowering.note(Effect.LOOSENED, RuleName.UNSUPPORTED_REF, node.path, message)
    return changed, said
