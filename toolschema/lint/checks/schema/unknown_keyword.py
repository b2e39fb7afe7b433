"""A mistyped or misplaced keyword or field, which has no effect."""

from collections.abc import Iterator
from typing import NamedTuple

from toolschema.diagnostics import Diagnostic
from toolschema.fix import Fix, Rename
from toolschema.lint.as_is import is_own_file
from toolschema.lint.rule import Options, Rule
from toolschema.lint.typos import KEYWORDS, meant_field, meant_key, meant_keyword
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import IGNORE_KEY, TYPES
from toolschema.schema.model import Schema
from toolschema.schema.node import Node
from toolschema.spec.fields import HINTS
from toolschema.spec.model import Tool, ToolFile
from toolschema.targets.diagnose import vendor_diagnostics
from toolschema.targets.target import ANY_OTHER, Target
from toolschema.values import KeyPath

_ANNOTATIONS = frozenset({*HINTS, "title"})
_FILE_FIELDS = frozenset({"version", "strict", "$defs", "definitions", "tools", IGNORE_KEY})


class _Typo(NamedTuple):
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

    def diagnostic(self) -> Diagnostic:
        return Diagnostic(self.path, f"{self.cause}, so it has no effect", *self.remedy)


def check_tool(tool: Tool, options: Options) -> Iterator[Diagnostic]:
    yield from tool.diagnostics_of(RuleName.UNKNOWN_KEYWORD)
    typos = list(_fields(tool))
    for key in tool.annotations:
        if meant := meant_key(key, _ANNOTATIONS, tool.annotations):
            typos.append(_Typo((*tool.path_of("annotations"), key), "an MCP annotation", meant))
    for schema in tool.schemas:
        for node in _with_unknown_keys(schema):
            typos += _keywords(node)
            yield from _stray_properties(node)
    yield from (typo.diagnostic() for typo in typos)


def check_file(spec: ToolFile, options: Options) -> Iterator[Diagnostic]:
    for holder, path in spec.containers:
        for key in holder:
            if meant := meant_key(key, _FILE_FIELDS, holder):
                yield _Typo((*path, key), "a field of a spec", meant).diagnostic()


def check_as_is(tool: Tool, target: Target) -> Iterator[Diagnostic]:
    if is_own_file(tool, target):
        status = target.fields[ANY_OTHER]
        for typo in _fields(tool):
            yield from vendor_diagnostics(target, status, typo.path, typo.cause, *typo.remedy)
    for node in _with_unknown_keys(tool.parameters):
        for typo in _keywords(node):
            yield from vendor_diagnostics(
                target, target.keywords[ANY_OTHER], typo.path, typo.cause, *typo.remedy
            )


def _with_unknown_keys(schema: Schema) -> list[Node]:
    return [
        node
        for node in schema.own_nodes
        if isinstance(node.source, dict) and not KEYWORDS.issuperset(node.source)
    ]


def _fields(tool: Tool) -> Iterator[_Typo]:
    for key in tool.extras:
        if meant := meant_field(key, tool):
            yield _Typo((*tool.path, key), "a field of a tool", meant)


def _keywords(node: Node) -> Iterator[_Typo]:
    for key in node.source:
        if meant := meant_keyword(key, node):
            yield _Typo((*node.path, key), "a JSON Schema keyword", meant)


def _stray_properties(node: Node) -> Iterator[Diagnostic]:
    if "properties" not in node:
        return
    for key, value in node.source.items():
        is_schema = isinstance(value, dict) and value.get("type") in TYPES
        is_free = key not in KEYWORDS and not key.startswith(("x-", "_"))
        if is_schema and is_free and not meant_keyword(key, node):
            message = f"`{key}` stands beside `properties`, so it is not a parameter"
            yield Diagnostic((*node.path, key), message, "move it under `properties`")


RULE = Rule(
    RuleName.UNKNOWN_KEYWORD,
    summary=__doc__,
    severity="warning",
    can_fix=True,
    hides_convert_notes=True,
    check_tool=check_tool,
    check_file=check_file,
    check_as_is=check_as_is,
)
