"""A tool with no description, or a parameter that needs one and has none."""

import re
from collections.abc import Iterator

from toolschema.diagnostics import Diagnostic
from toolschema.lint.prose.arguments import argument_notes
from toolschema.lint.prose.needs_description import leaves_a_guess, value_parts
from toolschema.lint.prose.words import name_words
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.schema.model import Parameter, Schema
from toolschema.spec.model import Tool

_AS_CODE = r"""[`'"]([\w$.-]+)[`'"]|\b(\w+)(?: ?=|: | (?:param|arg|field|option))"""


def check_tool(tool: Tool, options: Options) -> Iterator[Diagnostic]:
    written = tool.entry.get("description")  # one of another type is a `malformed-tool`
    if tool.name and (written is None or (isinstance(written, str) and not written.strip())):
        yield Diagnostic(
            tool.path_of("description"),
            f"`{tool.name}` has no description, so a model must choose it by name alone",
            "add `description`: what it does, when to use it and what it returns",
        )
    for parameter in _bare_parameters(tool, options["every-parameter"]):
        yield Diagnostic(
            parameter.node.path,
            f"`{parameter.name}` has no description, so a model must guess its value",
            "add `description`, with the format, unit or allowed values, or an example",
        )


def _bare_parameters(tool: Tool, every_parameter: bool) -> list[Parameter]:
    schema = tool.parameters
    bare = [
        parameter
        for parameter in schema.parameters
        if not _is_described(parameter, schema)
        and (every_parameter or _needs_description(parameter, schema))
    ]
    if not bare:
        return []
    explained = _explained_elsewhere(tool, {parameter.name for parameter in bare})
    return [parameter for parameter in bare if parameter.name not in explained]


def _is_described(parameter: Parameter, schema: Schema) -> bool:
    return any(part.get("description", "").strip() for part in value_parts(schema, parameter.node))


def _needs_description(parameter: Parameter, schema: Schema) -> bool:
    if parameter.node.get("default") not in (None, "", [], {}):  # it serves as an example
        return False
    written = parameter.node.source
    if isinstance(written, dict) and "$ref" in written and "$ref" not in parameter.node:
        return False  # the definition that is missing may have one
    return leaves_a_guess(
        parameter, schema, strictly=parameter.is_top_level and parameter.is_required
    )


def _explained_elsewhere(tool: Tool, names: set[str]) -> set[str]:
    """Those of `names` that another description of the tool documents, or speaks of as code."""
    texts = [tool.description or "", *(n.get("description", "") for n in tool.parameters.nodes)]
    prose = "\n".join(texts)
    words = set(re.findall(r"[\w$-]+", prose))
    return {
        *argument_notes(prose, names),
        *(quoted or labelled for quoted, labelled in re.findall(_AS_CODE, prose)),
        *(name for name in names if name in words and len(name_words(name)) > 1),
    }


RULE = Rule(
    RuleName.MISSING_DESCRIPTION,
    summary=__doc__,
    severity="warning",
    options={"every-parameter": False},
    check_tool=check_tool,
)
