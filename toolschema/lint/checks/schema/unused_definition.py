"""An entry of `$defs` that nothing refers to."""

from collections.abc import Iterable, Iterator

from toolschema.diagnostics import Diagnostic
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.schema.model import Schema
from toolschema.schema.node import walk
from toolschema.spec.model import Tool, ToolFile
from toolschema.values import KeyPath
from toolschema.wording import join_code


def check_tool(tool: Tool, options: Options) -> Iterator[Diagnostic]:
    # Skip an invalid tool: its error may be in the very `$ref` that would use the definition.
    for schema in tool.schemas:
        if schema.declared and tool.is_valid:
            yield from _unused(schema.declared, [schema], "nothing in this tool refers to")


def check_file(spec: ToolFile, options: Options) -> Iterator[Diagnostic]:
    declared = [(*path, name) for definitions, path in spec.shared for name in definitions]
    if declared and all(tool.is_valid for tool in spec.tools):
        schemas = (schema for tool in spec.tools for schema in tool.schemas)
        yield from _unused(declared, schemas, "no tool refers to")


def _unused(declared: list[KeyPath], schemas: Iterable[Schema], lead: str) -> Iterator[Diagnostic]:
    """Report the unused definitions in one finding, since generators leave many behind."""
    reached: set[KeyPath] = set()
    visited: set[int] = set()  # tools share definitions, and each is followed once
    for schema in schemas:
        pending = [schema.root] if schema.definitions else []
        while pending:
            for node in walk([pending.pop()]):
                definition = schema.definitions.get(node.get("$ref", ""))
                if definition is not None and id(definition) not in visited:
                    visited.add(id(definition))
                    reached.add(definition.path)
                    pending.append(definition)
    # A reference into a definition uses it too.
    used = {path[:length] for path in reached for length in range(1, len(path) + 1)}
    if unused := [path for path in declared if path not in used]:
        names = join_code(str(path[-1]) for path in unused)
        yield Diagnostic(
            unused[0],
            f"{lead} {names}: either a `$ref` is missing, or this is dead weight",
            "refer to each definition, or remove it",
        )


RULE = Rule(
    RuleName.UNUSED_DEFINITION,
    summary=__doc__,
    severity="warning",
    check_tool=check_tool,
    check_file=check_file,
)
