"""Helpers for the as-is checks, which judge a tool that is sent to its vendor unconverted."""

from weakref import WeakKeyDictionary

from toolschema.diagnostics import Diagnostic
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import COMBINATORS, HOLDS_SCHEMAS, REFERENCES
from toolschema.schema.node import Node, children, types_of, walk
from toolschema.spec.model import Tool
from toolschema.targets.constructs import Construct
from toolschema.targets.target import SEVERITY_AS_IS, Status, Target
from toolschema.targets.variants import variant_diagnostics

_BY_SEVERITY: tuple[Status, ...] = ("refused", "doubtful", "ignored", "avoided", "accepted")
_NEEDS_TYPE = {"items": "array", "properties": "object", "required": "object"}
_as_is_nodes_cache: WeakKeyDictionary[Tool, dict[Target, list[Node]]] = WeakKeyDictionary()


def rejects_or_ignores(target: Target, construct: Construct) -> bool:
    """Whether using `construct` with this target is worth a finding."""
    return target.constructs[construct] in SEVERITY_AS_IS


def most_severe(*statuses: Status) -> Status:
    return min(statuses, key=_BY_SEVERITY.index)


def first_most_severe(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Keep one of several diagnostics about the same thing: the first error, or else the first."""
    return sorted(diagnostics, key=lambda diagnostic: diagnostic.severity != "error")[:1]


def variant_diagnostics_of(tool: Tool, target: Target, rule: RuleName) -> list[Diagnostic]:
    """Give one rule's diagnostics that apply only to some models or clients of the target."""
    found = variant_diagnostics(tool, tool.name, tool.parameters.root.written, target)
    return [diagnostic._replace(effect=None) for diagnostic in found if diagnostic.rule == rule]


def is_in_target_format(tool: Tool, target: Target) -> bool:
    """Whether the tool is written in the target's own format, and not as a spec."""
    return target.reads(tool.input_format)


def written_keys(node: Node) -> list[str]:
    """List the keywords as written, without those that an SDK wrote as null to mean "unset"."""
    return [key for key, value in node.written.items() if value is not None or key in node]


def written_name(node: Node, keyword: str) -> str:
    """How `keyword` is spelt in `node`, such as `any_of` for `anyOf`."""
    if keyword == "$ref":
        return next(name for name in (*REFERENCES, "ref") if isinstance(node.source.get(name), str))
    return str(node.origins[keyword][-1]) if node.origins and keyword in node.origins else keyword


def is_malformed(node: Node, keyword: str) -> bool:
    """Whether the reader dropped `keyword` as invalid. A schema rule reports that."""
    return keyword not in node and node.written.get(keyword) is not None


def root_status(keyword: str, target: Target) -> Status:
    return most_severe(target.root_keywords[keyword], target.keywords[keyword])


def misplaced_keywords(node: Node) -> list[str]:
    """List the array or object keywords, such as `items`, in a schema without that type."""
    if is_malformed(node, "type"):
        return []
    return [k for k, kind in _NEEDS_TYPE.items() if k in node and kind not in types_of(node)]


def is_free_form(node: Node, tool: Tool) -> bool:
    """Whether `node` is an object that takes keys, and names none of them."""
    if "object" not in types_of(node) or node.get("properties") or is_malformed(node, "properties"):
        return False
    if node.get("additionalProperties", False) is not False or "patternProperties" in node:
        return True
    is_open_by_default = "additionalProperties" not in node and not is_root(node, tool)
    return is_open_by_default and not tool.parameters.lookup(node, "properties")


def is_root(node: Node, tool: Tool) -> bool:
    return node.path == tool.parameters.root.path


def as_is_nodes(tool: Tool, target: Target) -> list[Node]:
    """List the parameter schemas that the as-is checks look at, the root first.

    To avoid repeated findings, this leaves out everything under a malformed root, and under a
    keyword that the target refuses or ignores.
    """
    by_target = _as_is_nodes_cache.setdefault(tool, {})
    if target not in by_target:
        by_target[target] = _collect_nodes(tool, target) if _has_well_formed_root(tool) else []
    return by_target[target]


def _has_well_formed_root(tool: Tool) -> bool:
    places = tool.parameters.root.path, tool.parameters.root.path_of("type")
    return "parameters" in tool.paths and not any(
        diagnostic.rule == RuleName.MALFORMED_TOOL and diagnostic.path in places
        for diagnostic in tool.diagnostics
    )


def _collect_nodes(tool: Tool, target: Target) -> list[Node]:
    found: list[Node] = []
    discarded: set[int] = set()
    for node in tool.parameters.nodes:
        if id(node) not in discarded and isinstance(node.source, dict | bool):
            found.append(_without_nullable_union(node))
            if not HOLDS_SCHEMAS.isdisjoint(node):
                discarded.update(
                    map(id, walk(_discarded_children(found[-1], len(found) == 1, target)))
                )
    return found


def _discarded_children(node: Node, at_root: bool, target: Target) -> list[Node]:
    """List the sub-schemas under the keywords that the target refuses or ignores."""
    lost = {
        keyword
        for keyword in HOLDS_SCHEMAS.intersection(node)
        if (root_status(keyword, target) if at_root else target.keywords[keyword])
        in ("refused", "ignored")
    }
    if rejects_or_ignores(target, Construct.OPEN_OBJECT) and "object" in types_of(node):
        lost.add("additionalProperties")
    # A branch with its own `type` or `$ref` is still checked: it survives rewriting the combinator.
    branches = children(node, lost.intersection(COMBINATORS))
    fragments = [branch for branch in branches if branch.keys().isdisjoint(("type", "$ref"))]
    return fragments + children(node, lost.difference(COMBINATORS))


def _without_nullable_union(node: Node) -> Node:
    """Undo the `anyOf` that normalising put around `node` in place of `nullable: true`."""
    if "anyOf" in node and node["anyOf"][0].path == node.path:
        return node.derive({**node.without("anyOf"), **node["anyOf"][0]})
    return node
