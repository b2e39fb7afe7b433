"""A tool with no description, or a parameter that needs one and has none."""

from collections.abc import Iterator
from functools import lru_cache

from toolschema.diagnostics import Diagnostic
from toolschema.lint.prose.docstrings import argument_entries
from toolschema.lint.prose.needs_description import has_unfamiliar_name, leaves_a_guess, value_types
from toolschema.lint.prose.parameters import described_parameters, value_parts
from toolschema.lint.prose.regexes import compiled
from toolschema.lint.prose.vocabulary import BROAD_NOUNS, MAP_NOUNS, is_english
from toolschema.lint.prose.words import last_noun, name_words, stem, text_words
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.schema.model import Parameter
from toolschema.spec.model import Tool

_AS_CODE = r"""[`'"]([\w$.-]+)[`'"]|\b(\w+)(?: ?=|: | (?:param|arg|field|option))"""


def check_tool(tool: Tool, options: Options) -> Iterator[Diagnostic]:
    # One of another type is a `malformed-tool`.
    written = tool.description or tool.entry.get("description")
    if tool.name and (written is None or (isinstance(written, str) and not written.strip())):
        yield Diagnostic(
            tool.path_of("description"),
            f"`{tool.name}` has no description, so a model must choose it by name alone",
            "add `description`: what it does, when to use it and what it returns",
        )
    if len(described_parameters(tool)) == len(tool.parameters.own_parameters):
        return
    needed = list(_needing_description(tool, options["every-parameter"]))
    explained = _explained_elsewhere(tool, {parameter.name for parameter, _ in needed})
    for parameter, is_minor in needed:
        if parameter.name not in explained:
            yield _diagnostic(parameter, is_minor)


def _needing_description(tool: Tool, every_parameter: bool) -> Iterator[tuple[Parameter, bool]]:
    """Yield each parameter that lacks one and needs it, and whether a model may well cope."""
    for parameter in _undescribed(tool):
        if every_parameter:
            yield parameter, False
        elif _has_other_help(parameter):
            continue
        elif leaves_a_guess(parameter, tool.parameters):
            yield parameter, _is_plain_in_context(parameter, tool)
        elif _is_required_and_unfamiliar(parameter, tool):
            yield parameter, _may_be_familiar(parameter.name, tool)


def _undescribed(tool: Tool) -> list[Parameter]:
    parameters, described = tool.parameters.own_parameters, described_parameters(tool)
    nodes = {id(each.parameter.node) for each in described}
    return [parameter for parameter in parameters if id(parameter.node) not in nodes]


def _has_other_help(parameter: Parameter) -> bool:
    """Whether a default serves as an example, or a missing definition may hold a description."""
    node = parameter.node
    is_dangling = "$ref" in node.written and "$ref" not in node
    return is_dangling or node.get("default") not in (None, "", [], {})


def _is_required_and_unfamiliar(parameter: Parameter, tool: Tool) -> bool:
    is_required = parameter.is_top_level and parameter.is_required
    return is_required and has_unfamiliar_name(parameter, tool.parameters)


def _is_plain_in_context(parameter: Parameter, tool: Tool) -> bool:
    """Whether it is a map of the caller's own keys, or a field such as `message.to`."""
    if stem(parameter.name.lower()) in MAP_NOUNS:
        return True
    is_broad = last_noun(parameter.name) in BROAD_NOUNS
    is_object = "object" in value_types(value_parts(tool.parameters, parameter.node))
    return is_broad and not parameter.is_top_level and not is_object


def _may_be_familiar(name: str, tool: Tool) -> bool:
    """Whether the tool speaks of the thing, or is in a language whose plain words we do not know.

    "Validate a formula" speaks of `formula`.
    """
    stems, is_foreign = _own_words(tool.name, tool.description or "")
    return is_foreign or stem(name.lower()) in stems


@lru_cache(maxsize=1)
def _own_words(name: str, description: str) -> tuple[set[str], bool]:
    """Give the stems of a tool's words, and whether its description is in another language."""
    stems = set(map(stem, (*name_words(name), *text_words(description))))
    return stems, bool(description) and not is_english(description)


def _explained_elsewhere(tool: Tool, names: set[str]) -> set[str]:
    """Find which of `names` another description of the tool documents, or speaks of as code."""
    if not names:
        return set()
    texts = [node.get("description", "") for node in tool.parameters.own_nodes]
    prose = "\n".join([tool.description or "", *texts])
    names = {name for name in names if name in prose}
    if not names:
        return set()
    words = set(compiled(r"[\w$-]+").findall(prose))
    return {
        *argument_entries(prose, names),
        *(quoted or labelled for quoted, labelled in compiled(_AS_CODE).findall(prose)),
        *(name for name in names & words if len(name_words(name)) > 1),
    }


def _diagnostic(parameter: Parameter, is_minor: bool) -> Diagnostic:
    damage = "" if is_minor else ", so a model must guess its value"
    return Diagnostic(
        parameter.node.path,
        f"`{parameter.name}` has no description{damage}",
        "add `description`, with the format, unit or allowed values, or an example",
        severity="note" if is_minor else None,
    )


RULE = Rule(
    RuleName.MISSING_DESCRIPTION,
    summary=__doc__,
    severity="warning",
    options={"every-parameter": False},
    is_about_wording=True,
    check_tool=check_tool,
)
