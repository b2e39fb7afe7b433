"""A number whose range is stated only in prose."""

from collections.abc import Iterable, Iterator

from toolschema.diagnostics import Diagnostic
from toolschema.lint.prose.bounds import special_values, stated_bounds
from toolschema.lint.prose.parameters import (
    DescribedParameter,
    add_keywords,
    described_parameters,
    typed_part,
)
from toolschema.lint.prose.regexes import has
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.spec.model import Tool
from toolschema.targets.catalogue import form_for, load_target
from toolschema.wording import join_words

_NOT_NUMBERS = ("string", "boolean", "array", "object")
_EXCLUSIVE = {"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}
# The bound is exclusive, or the tool accepts values past it and clamps them.
_INEXACT_BOUND = (
    r"exclusive|clamp|capped|\b(?:larger|higher|greater) values|\bvalues (?:above|over)"
)


def check_tool(tool: Tool, options: Options) -> Iterator[Diagnostic]:
    for described in described_parameters(tool):
        parameter = described.parameter
        if parameter.node.get("type") in _NOT_NUMBERS or not has(r"\d", described.text):
            continue
        part = typed_part(tool.parameters, parameter.node, {"integer", "number"})
        if part is None:
            continue
        missing = _missing_bounds(described, tool)
        if missing and _vendor_supports(tool, missing):
            is_inexact = has(_INEXACT_BOUND, described.text.lower())
            yield Diagnostic(
                parameter.node.path,
                f"`{parameter.name}` gives its {join_words(missing)} only in prose, so nothing "
                "stops a model from going out of range",
                "add " + join_words(f"`{keyword}: {bound}`" for keyword, bound in missing.items()),
                None if is_inexact else add_keywords(parameter, part, missing),
            )


def _missing_bounds(described: DescribedParameter, tool: Tool) -> dict[str, float]:
    """Find the bounds that only the prose has, unless a value outside them is allowed too."""
    node, text = described.parameter.node, described.text.lower()
    written = {keyword for part in tool.parameters.parts(node) for keyword in part}
    absent = [key for key, other in _EXCLUSIVE.items() if written.isdisjoint((key, other))]
    bounds = stated_bounds(text) if absent else {}
    if not bounds:
        return {}
    given = [node.get("default"), *node.get("examples", ())]
    allowed = [*bounds.values(), *special_values(text)]
    allowed += [value for value in given if isinstance(value, int | float)]
    if not all(bounds.get("minimum", n) <= n <= bounds.get("maximum", n) for n in allowed):
        return {}
    return {keyword: bounds[keyword] for keyword in absent if keyword in bounds}


def _vendor_supports(tool: Tool, keywords: Iterable[str]) -> bool:
    """Whether `keywords` may be added: in a vendor's format, only those that it supports."""
    return not tool.input_format or all(
        map(form_for(load_target(tool.input_format), tool).supports_keyword, keywords)
    )


RULE = Rule(
    RuleName.MISSING_RANGE,
    summary=__doc__,
    severity="note",
    can_fix=True,
    is_about_wording=True,
    check_tool=check_tool,
)
