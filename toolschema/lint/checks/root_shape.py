"""A parameter schema whose root is not the plain object that a vendor asks for."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.lint.sent import (
    gravest,
    misplaced,
    one_of,
    root_status,
    sent_nodes,
    written_name,
)
from toolschema.schema.keywords import COMBINATORS
from toolschema.schema.node import Node
from toolschema.source.edit import Fix, Put
from toolschema.spec.model import Tool
from toolschema.targets.profile import SEVERITY_AS_IS, Profile
from toolschema.targets.verdict import verdict

SEVERITY = "error"
_NO_ARGUMENTS = "`{type: object, properties: {}}`"


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    if "parameters" not in tool.places and tool.is_sound:
        cause = f"`{tool.name}` has no parameter schema"
        help = f"give it {_NO_ARGUMENTS}"
        yield from verdict(profile.constructs["no-schema"], tool.place("name"), cause, help)
    for root in sent_nodes(tool, profile)[:1]:
        yield from one_of([*_keywords(root, profile), *_type(root, profile), *_body(root, profile)])


def _keywords(root: Node, profile: Profile) -> Iterator[Problem]:
    for keyword in root:
        if profile.root_keywords[keyword] in SEVERITY_AS_IS:
            cause = f"the root schema has `{written_name(root, keyword)}`"
            help = "list every parameter in one object, and state the condition in the description"
            yield from verdict(root_status(keyword, profile), root.place(keyword), cause, help)


def _type(root: Node, profile: Profile) -> Iterator[Problem]:
    named = root.written.get("type")
    to_object = (Put((*root.path, "type"), "object"),)
    if named is None:
        status = profile.constructs["root-without-type"]
        if misplaced(root):
            status = gravest(status, profile.constructs["misplaced-keyword"])
        cause = "the root schema does not say `type: object`"
        yield from verdict(status, root.path, cause, "add `type: object`", Fix(to_object))
    elif isinstance(named, list) and "type" in root:
        status = gravest(profile.constructs["nullable-root"], profile.constructs["type-list"])
        cause = "the root schema has a list of types"
        help = "write `type: object`: a call's arguments are never anything else"
        yield from verdict(status, root.place("type"), cause, help, Fix(to_object))


def _body(root: Node, profile: Profile) -> Iterator[Problem]:
    if "properties" not in root.written:
        status = profile.constructs["root-without-properties"]
        is_bare = root.keys().isdisjoint(("$ref", *COMBINATORS))
        fix = Fix((Put((*root.path, "properties"), {}),)) if is_bare else None
        help = "add `properties: {}`" if is_bare else "write the parameters out in the root schema"
        yield from verdict(status, root.path, "the root schema has no `properties`", help, fix)
    elif root.get("properties") == {}:
        cause, help = "the root schema has no parameters", "leave the schema out"
        yield from verdict(profile.constructs["empty-root"], root.path, cause, help)
