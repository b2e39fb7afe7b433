"""A `$ref` that a vendor refuses for where it leads, or for what stands beside it."""

import re
from collections.abc import Iterator

from toolschema.findings.problem import Problem, subject
from toolschema.lint.sent import (
    minds,
    one_of,
    sent_nodes,
    written_keys,
    written_name,
)
from toolschema.schema.keywords import DEFINITIONS
from toolschema.schema.loops import required_loops
from toolschema.schema.model import Schema
from toolschema.schema.node import Node, walk
from toolschema.spec.model import Tool
from toolschema.targets.profile import SEVERITY_AS_IS, Profile
from toolschema.targets.verdict import verdict
from toolschema.wording import named

SEVERITY = "error"
_SHALLOW = r"#(/(\$?defs|definitions)/[^/]+)?"
_INLINE = "write the definition out in its place, as `toolschema convert` does"


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    schema, nodes = tool.parameters, sent_nodes(tool, profile)
    if nodes and all(keyword in nodes[0].written for keyword in DEFINITIONS):
        cause, help = "the root schema has both `$defs` and `definitions`", "keep only `$defs`"
        path = nodes[0].place("definitions")
        yield from verdict(profile.constructs["mixed-definitions"], path, cause, help)
    # Where the keyword itself is refused, `unsupported-keyword` says so.
    referring = [
        node
        for node in nodes
        if "$ref" in node and profile.keywords[written_name(node, "$ref")] not in SEVERITY_AS_IS
    ]
    for node in referring:
        yield from one_of([*_destination(node, schema, profile), *_siblings(node, profile)])
    if referring and schema.recursive:
        yield from one_of([*_recursion(schema, profile)])


def _destination(node: Node, schema: Schema, profile: Profile) -> Iterator[Problem]:
    name = written_name(node, "$ref")
    ref, path, root = node.source[name], (*node.path, name), schema.root.path
    if schema.definitions[node["$ref"]].path[: len(root)] != root:
        cause = f"`{ref}` is in the file's shared definitions, which are not sent with the tool"
        help = (
            "move the definition into the tool's schema, or send what `toolschema convert` writes"
        )
        yield from verdict("refused", path, cause, help)
    elif not re.fullmatch(_SHALLOW, ref):
        cause = f"`{ref}` does not point at a top-level definition"
        help = "move that schema into `$defs`, and refer to it there"
        yield from verdict(profile.constructs["deep-ref"], path, cause, help)


def _siblings(node: Node, profile: Profile) -> Iterator[Problem]:
    name = written_name(node, "$ref")
    siblings = [key for key in written_keys(node) if key not in (name, "defs", *DEFINITIONS)]
    telling = [keyword for keyword in siblings if keyword not in ("description", "default")]
    for construct, beside in (("ref-siblings", siblings), ("constrained-ref", telling)):
        if beside:
            cause = f"{subject(node.path)} has `{name}` beside {named(beside)}"
            yield from verdict(profile.constructs[construct], (*node.path, name), cause, _INLINE)


def _recursion(schema: Schema, profile: Profile) -> Iterator[Problem]:
    if minds(profile, "recursion"):
        ref = min(schema.recursive)
        below = walk([schema.definitions[ref]], schema.definitions)
        node = next(node for node in below if node.get("$ref") == ref)
        cause = f"{subject(node.path)} refers to a schema that contains it"
        help = "unroll it to a fixed depth, or take a flat list with ids"
        yield from verdict(profile.constructs["recursion"], node.place("$ref"), cause, help)
    for node in required_loops(schema)[:1]:
        cause = f"{subject(node.path)} is on a loop of references that no value can leave out"
        help = "make one property on the loop optional, or an array that may be empty"
        yield from verdict(
            profile.constructs["required-recursion"], node.place("$ref"), cause, help
        )
