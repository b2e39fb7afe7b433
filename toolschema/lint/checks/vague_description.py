"""A description that only repeats the name, or is filler or a placeholder."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.lint.prose.guesswork import leaves_a_guess
from toolschema.lint.prose.substance import echoes, is_filler, is_placeholder, restates_tool
from toolschema.lint.rules import Options
from toolschema.schema.keywords import TYPES
from toolschema.schema.model import Parameter
from toolschema.spec.model import Tool

SEVERITY = "warning"
OPTIONS = {"every-parameter": False}


def check_tool(tool: Tool, options: Options) -> Iterator[Problem]:
    if fault := _tool_fault(tool):
        yield Problem(
            tool.place("description"),
            f"the description of `{tool.name}` {fault}, so a model must guess when to call it",
            "say what the name cannot: when to use it, what it changes and what it returns",
        )
    for parameter in tool.parameters.parameters:
        if fault := _parameter_fault(parameter, tool, options["every-parameter"]):
            yield Problem(
                parameter.node.place("description"),
                f"the description of `{parameter.name}` {fault}, so a model must guess its value",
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
