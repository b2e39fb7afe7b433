"""A number whose range is stated only in prose."""

import re
from collections.abc import Iterable, Iterator

from toolschema.diagnostics import Diagnostic
from toolschema.lint.prose.constraints import stating
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.spec.model import Tool
from toolschema.targets.catalogue import form_for, load_target
from toolschema.wording import join_words

_CLUE = re.compile(r"[0-9]")
_NUMBER = r"-?\d{1,15}(?:,\d{3}){0,4}(?:\.\d{1,15})?"
_END = (
    r"(?: (?P<unit>[a-z]+))??"
    r"(?=`? ?(?:[()\]\n;]|[.,](?!\d)|$|(?:inclusive|and|where|with)\b|default))"
)
_MEASURE = r"\b(?:(?:milli|micro)?sec|ms\b|minute|hour|day|byte|[kmg]i?b\b|met[er]{2}|km\b|cent)"
_LINK = r"(?: (?:value|allowed))?(?: is| of)?[:= ]{1,3}`?"
_BOUNDS = (
    rf"(?:^|[(\[ ])(?P<minimum>{_NUMBER})(?: ?[-\u2013] ?| to | and |\.\.)"
    rf"(?P<maximum>{_NUMBER}){_END}",
    rf"\b(?:min\.?|minimum|at least|no less than){_LINK}(?P<minimum>{_NUMBER}){_END}",
    rf"\b(?:max\.?|maximum|at most|up to|no more than){_LINK}(?P<maximum>{_NUMBER}){_END}",
)
_ADVICE = r"\b(?:e\.g|example|ideal|often|recommend|suggest|such as|typical|usual|common|use )"
_SPECIAL_VALUE = r"(?<![\w.-])(-?\d{1,15})`? ?(?:=|(?:for|means|disables|to [a-z]+)\b)"
_EITHER = {"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}


def check_tool(tool: Tool, options: Options) -> Iterator[Diagnostic]:
    for stated in stating(tool, _CLUE, ("integer", "number")):
        node = stated.parameter.node
        written = {keyword for part in tool.parameters.parts(node) for keyword in part}
        absent = [key for key, other in _EITHER.items() if written.isdisjoint((key, other))]
        bounds = _bounds(stated.text.lower(), node.get("default")) if absent else {}
        missing = {keyword: bounds[keyword] for keyword in absent if keyword in bounds}
        if missing and _can_state(tool, missing):
            yield Diagnostic(
                node.path,
                f"`{stated.parameter.name}` gives its {join_words(missing)} only in "
                "prose, so nothing "
                "stops a model from going out of range",
                "add " + join_words(f"`{keyword}: {bound}`" for keyword, bound in missing.items()),
                None if "exclusive" in stated.text.lower() else stated.fix(missing),
            )


def _can_state(tool: Tool, keywords: Iterable[str]) -> bool:
    """Nothing converts a vendor's own file, so it may hold only what that vendor takes."""
    return not tool.envelope or all(
        map(form_for(load_target(tool.envelope), tool).supports_keyword, keywords)
    )


def _bounds(text: str, default: object) -> dict[str, float]:
    """The bounds that `text` sets, unless it gives two ranges or allows a value outside them."""
    bounds: dict[str, float] = {}
    for pattern in _BOUNDS:
        for match in re.finditer(pattern, text):
            if re.search(_ADVICE, text[max(0, match.start() - 25) : match.end()]):
                continue
            stated = match.groupdict()
            # "30 seconds" is no bound on a number of milliseconds.
            if stated.pop("unit") and len(set(re.findall(_MEASURE, text))) > 1:
                continue
            if " and " in match[0] and not text.endswith("between", 0, match.start()):
                continue
            for keyword, written in stated.items():
                if bounds.setdefault(keyword, _number(written)) != _number(written):
                    return {}
    if not bounds:
        return {}
    allowed = [*bounds.values(), *map(_number, re.findall(_SPECIAL_VALUE, text))]
    if isinstance(default, int | float):
        allowed.append(default)
    fits = all(bounds.get("minimum", n) <= n <= bounds.get("maximum", n) for n in allowed)
    return bounds if fits else {}


def _number(written: str) -> float:
    return (float if "." in written else int)(written.replace(",", ""))


RULE = Rule(
    RuleName.MISSING_RANGE,
    summary=__doc__,
    severity="warning",
    can_fix=True,
    check_tool=check_tool,
)
