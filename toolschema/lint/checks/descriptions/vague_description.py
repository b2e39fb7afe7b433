"""A description that only repeats the name, or is filler or a placeholder."""

from collections.abc import Iterator

from toolschema.diagnostics import Diagnostic
from toolschema.lint.prose.needs_description import leaves_a_guess
from toolschema.lint.prose.vagueness import echoes, is_filler, is_placeholder, restates_tool
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import TYPES
from toolschema.schema.model import Parameter
from toolschema.spec.model import Tool


def check_tool(tool: Tool, options: Options) -> Iterator[Diagnostic]:
    if flaw := _tool_fault(tool):
        yield Diagnostic(
            tool.path_of("description"),
            f"the description of `{tool.name}` {flaw}, so a model must guess when to call it",
            "say what the name cannot: when to use it, what it changes and what it returns",
        )
    for parameter in tool.parameters.parameters:
        if flaw := _parameter_fault(parameter, tool, options["every-parameter"]):
            yield Diagnostic(
                parameter.node.path_of("description"),
                f"the description of `{parameter.name}` {flaw}, so a model must guess its value",
                "give its format, unit or allowed values, or an example",
            )


def _tool_fault(tool: Tool) -> str | None:
    text = (tool.description or "").strip()
    if not text:
        return None
    if is_placeholder(text):
        return "is a placeholder"
    required = (p.name for p in tool.parameters.parameters if p.is_top_level and p.is_required)
    if restates_tool(text, tool.name, required):
        return "says little more than its name"
    return "could describe any tool" if is_filler(text) else None


def _parameter_fault(parameter: Parameter, tool: Tool, every_parameter: bool) -> str | None:
    text = parameter.node.get("description", "").strip()
    if not text:
        return None
    is_own_word = text.lower().strip(".") in parameter.name.lower() and text[0].isalpha()
    if is_placeholder(text) and not is_own_word:
        return "is a placeholder"
    if text.lower() in TYPES and not is_own_word:
        return "could describe any parameter"
    if not (every_parameter or leaves_a_guess(parameter, tool.parameters)):
        return None
    if echoes(text, parameter.name, tool.name):
        return "says little more than its name"
    return "could describe any parameter" if is_filler(text) else None


RULE = Rule(
    RuleName.VAGUE_DESCRIPTION,
    summary=__doc__,
    severity="warning",
    options={"every-parameter": False},
    check_tool=check_tool,
)
