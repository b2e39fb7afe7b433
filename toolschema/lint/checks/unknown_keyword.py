"""A mistyped or misplaced keyword or field, which has no effect."""

from collections.abc import Iterator
from typing import NamedTuple

from toolschema.findings.problem import Problem, from_faults
from toolschema.lint.rules import Options
from toolschema.lint.sent import is_own_file
from toolschema.lint.spelling import KEYWORDS, meant_field, meant_key, meant_keyword
from toolschema.schema.keywords import IGNORE_KEY, TYPES
from toolschema.schema.model import Schema
from toolschema.schema.node import Node
from toolschema.source.edit import Fix, Rename
from toolschema.spec.fields import HINTS
from toolschema.spec.model import Spec, Tool
from toolschema.targets.profile import ANY_OTHER, Profile
from toolschema.targets.verdict import verdict
from toolschema.values import KeyPath

SEVERITY = "warning"
_ANNOTATIONS = frozenset({*HINTS, "title"})
_FILE_FIELDS = frozenset({"version", "strict", "$defs", "definitions", "tools", IGNORE_KEY})


class _Slip(NamedTuple):
    path: KeyPath
    kind: str  # what the key is not
    meant: str

    @property
    def cause(self) -> str:
        return f"`{self.path[-1]}` is not {self.kind}"

    @property
    def remedy(self) -> tuple[str, Fix]:
        # Any other keyword changes which calls are valid, or how the tool is sent.
        is_safe = self.meant in ("description", "title")
        return f"did you mean `{self.meant}`?", Fix((Rename(self.path, self.meant),), is_safe)

    def problem(self) -> Problem:
        return Problem(self.path, f"{self.cause}, so it has no effect", *self.remedy)


def check_tool(tool: Tool, options: Options) -> Iterator[Problem]:
    yield from from_faults(tool.faults, "unknown-keyword")
    slips = list(_fields(tool))
    for key in tool.annotations:
        if meant := meant_key(key, _ANNOTATIONS, tool.annotations):
            slips.append(_Slip((*tool.place("annotations"), key), "an MCP annotation", meant))
    for schema in tool.schemas:
        for node in _with_unknown_keys(schema):
            slips += _keywords(node)
            yield from _stray_properties(node)
    yield from (slip.problem() for slip in slips)


def check_spec(spec: Spec, options: Options) -> Iterator[Problem]:
    for holder, path in spec.holders:
        for key in holder:
            if meant := meant_key(key, _FILE_FIELDS, holder):
                yield _Slip((*path, key), "a field of a spec", meant).problem()


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    for slip in _fields(tool) if is_own_file(tool, profile) else ():
        yield from verdict(profile.fields[ANY_OTHER], slip.path, slip.cause, *slip.remedy)
    for node in _with_unknown_keys(tool.parameters):
        for slip in _keywords(node):
            yield from verdict(profile.keywords[ANY_OTHER], slip.path, slip.cause, *slip.remedy)


def _with_unknown_keys(schema: Schema) -> list[Node]:
    return [node for node in schema.nodes if not KEYWORDS.issuperset(node.written)]


def _fields(tool: Tool) -> Iterator[_Slip]:
    for key in tool.extras:
        if meant := meant_field(key, tool):
            yield _Slip((*tool.path, key), "a field of a tool", meant)


def _keywords(node: Node) -> Iterator[_Slip]:
    for key in node.source:
        if meant := meant_keyword(key, node):
            yield _Slip((*node.path, key), "a JSON Schema keyword", meant)


def _stray_properties(node: Node) -> Iterator[Problem]:
    for key, value in node.source.items() if "properties" in node else ():
        is_schema = isinstance(value, dict) and value.get("type") in TYPES
        is_free = key not in KEYWORDS and not key.startswith(("x-", "_"))
        if is_schema and is_free and not meant_keyword(key, node):
            message = f"`{key}` stands beside `properties`, so it is not a parameter"
            yield Problem((*node.path, key), message, "move it under `properties`")
