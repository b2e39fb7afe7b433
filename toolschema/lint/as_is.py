"""What the rules share that judge a tool as its vendor gets it, with no conversion between."""

from weakref import WeakKeyDictionary

from toolschema.diagnostics import Diagnostic
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import COMBINATORS, HOLDS_SCHEMAS, REFERENCES
from toolschema.schema.node import Node, children, types_of, walk
from toolschema.spec.model import Tool
from toolschema.targets.constructs import Construct
from toolschema.targets.target import SEVERITY_AS_IS, Status, Target
from toolschema.targets.variants import variant_diagnostics

_GRAVITY: tuple[Status, ...] = ("refused", "doubtful", "ignored", "avoided", "accepted")
_NEEDS_TYPE = {"items": "array", "properties": "object", "required": "object"}
_nodes: WeakKeyDictionary[Tool, dict[Target, list[Node]]] = WeakKeyDictionary()


def rejects_or_ignores(target: Target, construct: Construct) -> bool:
    return target.constructs[construct] in SEVERITY_AS_IS


def gravest(*statuses: Status) -> Status:
    return min(statuses, key=_GRAVITY.index)


def one_of(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Of several complaints about one thing, the first error, or else the first."""
    return sorted(diagnostics, key=lambda diagnostic: diagnostic.severity != "error")[:1]


def for_variants(tool: Tool, target: Target, rule: RuleName) -> list[Diagnostic]:
    """Give what single models or clients of the target have against the tool, under one rule."""
    found = variant_diagnostics(tool, tool.name, tool.parameters.root.written, target)
    return [diagnostic._replace(effect=None) for diagnostic in found if diagnostic.rule == rule]


def is_own_file(tool: Tool, target: Target) -> bool:
    return target.reads(tool.input_format)


def written_keys(node: Node) -> list[str]:
    """The keywords that are written and set. SDKs write null for those that are not."""
    return [key for key, value in node.written.items() if value is not None or key in node]


def written_name(node: Node, keyword: str) -> str:
    """How `keyword` is spelt in `node`, such as `any_of` for `anyOf`."""
    if keyword == "$ref":
        return next(name for name in (*REFERENCES, "ref") if isinstance(node.source.get(name), str))
    return str(node.origins[keyword][-1]) if node.origins and keyword in node.origins else keyword


def is_malformed(node: Node, keyword: str) -> bool:
    """Whether reading left `keyword` out. A schema rule then says why."""
    return keyword not in node and node.written.get(keyword) is not None


def root_status(keyword: str, target: Target) -> Status:
    return gravest(target.root_keywords[keyword], target.keywords[keyword])


def misplaced(node: Node) -> list[str]:
    """The keywords of an array or an object that stand on a schema without that type."""
    if is_malformed(node, "type"):
        return []
    return [k for k, kind in _NEEDS_TYPE.items() if k in node and kind not in types_of(node)]


def is_free_form(node: Node, tool: Tool) -> bool:
    """Whether `node` is an object that takes keys, and names none of them."""
    if "object" not in types_of(node) or node.get("properties") or is_malformed(node, "properties"):
        return False
    if node.get("additionalProperties", False) is not False or "patternProperties" in node:
        return True
    is_silent = "additionalProperties" not in node and not is_root(node, tool)
    return is_silent and not tool.parameters.lookup(node, "properties")


def is_root(node: Node, tool: Tool) -> bool:
    return node.path == tool.parameters.root.path


def as_is_nodes(tool: Tool, target: Target) -> list[Node]:
    """The parameter schemas to judge, the root first.

    Left out is what would only repeat a finding: all of a malformed root, and whatever goes away
    with a keyword that the target refuses.
    """
    by_profile = _nodes.setdefault(tool, {})
    if target not in by_profile:
        by_profile[target] = _judged_nodes(tool, target) if _has_sound_root(tool) else []
    return by_profile[target]


def _has_sound_root(tool: Tool) -> bool:
    places = tool.parameters.root.path, tool.parameters.root.path_of("type")
    return "parameters" in tool.paths and not any(
        diagnostic.rule == RuleName.MALFORMED_TOOL and diagnostic.path in places
        for diagnostic in tool.diagnostics
    )


def _judged_nodes(tool: Tool, target: Target) -> list[Node]:
    found: list[Node] = []
    moot: set[int] = set()
    for node in tool.parameters.nodes:
        if id(node) not in moot and isinstance(node.source, dict | bool):
            found.append(_unwrapped(node))
            if not HOLDS_SCHEMAS.isdisjoint(node):
                moot.update(map(id, walk(_moot_children(found[-1], len(found) == 1, target))))
    return found


def _moot_children(node: Node, at_root: bool, target: Target) -> list[Node]:
    lost = {
        keyword
        for keyword in HOLDS_SCHEMAS.intersection(node)
        if (root_status(keyword, target) if at_root else target.keywords[keyword])
        in ("refused", "ignored")
    }
    if rejects_or_ignores(target, Construct.OPEN_OBJECT) and "object" in types_of(node):
        lost.add("additionalProperties")
    # A branch that is a whole schema outlives its combinator.
    branches = children(node, lost.intersection(COMBINATORS))
    fragments = [branch for branch in branches if branch.keys().isdisjoint(("type", "$ref"))]
    return fragments + children(node, lost.difference(COMBINATORS))


def _unwrapped(node: Node) -> Node:
    """`node` without the union that reading put around it to carry out `nullable`."""
    if "anyOf" in node and node["anyOf"][0].path == node.path:
        return node.derive({**node.without("anyOf"), **node["anyOf"][0]})
    return node
