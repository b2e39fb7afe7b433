"""A schema that is not valid JSON Schema, or not in the draft that a vendor reads."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem, from_faults
from toolschema.lint.rules import Options
from toolschema.lint.sent import is_malformed, minds
from toolschema.schema.keywords import SHAPES
from toolschema.schema.model import Schema
from toolschema.schema.node import Node
from toolschema.source.edit import Append, Fix, Put, Remove, Rename
from toolschema.spec.model import Tool
from toolschema.targets.profile import Profile, Status
from toolschema.targets.verdict import verdict
from toolschema.values import KeyPath
from toolschema.wording import shown

SEVERITY = "error"


def check_tool(tool: Tool, options: Options) -> list[Problem]:
    problems = from_faults(tool.faults, "invalid-schema")
    if problems:
        fixes = {path: fix for schema in tool.schemas for path, fix in _required_flags(schema)}
        for problem in problems:
            problem.fix = problem.fix or fixes.get(problem.path)
    return problems


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    faulty = {fault.path for fault in tool.faults if fault.is_fatal}
    for schema in tool.schemas if profile.fields["returns"] == "accepted" else [tool.parameters]:
        yield from _upper_case_types(schema, profile)
        for node in schema.nodes:
            for keyword, value in node.written.items():
                fits = keyword not in SHAPES or keyword == "type" or SHAPES[keyword].fits(value)
                if (not fits or keyword == "$id") and (*node.path, keyword) not in faulty:
                    yield from _old_spelling(node, keyword, schema, profile)


def _required_flags(schema: Schema) -> Iterator[tuple[KeyPath, Fix]]:
    """For each `required: true` or `false` on a property, the fix that moves it to its object."""
    for owner in schema.nodes:
        listing = (*owner.path, "required")
        for name, member in owner.get("properties", {}).items():
            flag, path = member.written.get("required"), (*member.path, "required")
            if flag is False or (flag is True and name in owner.get("required", ())):
                yield path, Fix((Remove(path),))
            elif flag is True and not is_malformed(owner, "required"):
                listed = Append(listing, name) if "required" in owner else Put(listing, [name])
                yield path, Fix((Remove(path), listed))


def _upper_case_types(schema: Schema, profile: Profile) -> list[Problem]:
    """One finding for a whole schema: they all come from one habit."""
    edits = []
    for node in schema.nodes if minds(profile, "upper-case-type") else ():
        named = node.written.get("type", "")
        if "type" in node and str(named) != str(named).lower():
            lower = named.lower() if isinstance(named, str) else [name.lower() for name in named]
            edits.append(Put((*node.path, "type"), lower))
    if not edits:
        return []
    cause, help = "this schema has type names in upper case", "write them in lower case"
    status = profile.constructs["upper-case-type"]
    return verdict(status, edits[0].path, cause, help, Fix(tuple(edits)))


def _old_spelling(node: Node, keyword: str, schema: Schema, profile: Profile) -> list[Problem]:
    value, path = node.source[keyword], (*node.path, keyword)
    status: Status = profile.constructs["old-spelling"]
    declared = profile.constructs.get("declared-old-spelling", status)
    in_its_draft = declared if schema.is_old_draft else status
    if value is None:
        return verdict(status, path, f"`{keyword}` is null", "remove it", Fix((Remove(path),)))
    if keyword == "$id":
        cause, help = "`$id` has a fragment, which 2020-12 forbids", "write `$anchor`, or remove it"
        return verdict(in_its_draft, path, cause, help) if value.partition("#")[2] else []
    if keyword == "items":
        cause = "a list under `items` is draft 7's tuple, and not valid in 2020-12"
        help = "write `prefixItems`, or give all items one schema"
        return verdict(in_its_draft, path, cause, help, _tuple_fix(node, schema))
    if isinstance(value, bool) and keyword.startswith("exclusive"):
        cause = f"`{keyword}: {shown(value)}` is from draft 4, and not valid in 2020-12"
        help = f"give `{keyword}` the bound itself" if keyword in node else "remove it"
        bound = (*node.path, keyword.removeprefix("exclusive").lower())
        moved = (Put(path, node[keyword]), Remove(bound)) if keyword in node else (Remove(path),)
        return verdict(in_its_draft, path, cause, help, None if schema.is_old_draft else Fix(moved))
    cause = f"`{keyword}` must be {SHAPES[keyword].wanted}, not {shown(value)}"
    fix = Fix((Put(path, node[keyword]),)) if keyword in node else None
    return verdict(status, path, cause, "write it without quotes" if fix else "", fix)


def _tuple_fix(node: Node, schema: Schema) -> Fix | None:
    is_plain = node.source.keys().isdisjoint(("prefixItems", "additionalItems"))
    if schema.is_old_draft or not is_plain or not node.source["items"]:
        return None
    return Fix((Rename((*node.path, "items"), "prefixItems"),))
