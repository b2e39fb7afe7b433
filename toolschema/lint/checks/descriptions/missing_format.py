"""A date or time whose format is stated only in prose."""

import re
from collections.abc import Iterator

from toolschema.diagnostics import Diagnostic
from toolschema.lint.prose.constraints import Stated, stating
from toolschema.lint.prose.words import first_sentence, name_words
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.spec.model import Tool

_CLUE = re.compile("YYYY|yyyy|ISO|RFC|8601")
_TEMPLATE = (
    r"(?<![\w/.-])(?:(?:yyyy|dd|mm)[-/.]){1,2}(?:yyyy|dd|mm)"
    r"(?:(?:'?t'?| )hh:mm[\w:.'+±]*(?<![.']))?(?![\w/-]|\.\w)"
)
_STANDARD = r"\b(?:iso.?8601|rfc.?3339|iso(?= (?:date|time|format)))"
_OTHER_VALUES = (
    r"\b(?:also|alternatively|comma|duration|interval|json|keywords?|natural|relative|separated"
    r"|today|yesterday)\b|\b(?:a|or) (?:date )?range\b"
)
_ALTERNATIVE = r"(?<!\bon )(?<!\bat )\bor\b(?! (?:after|before|equal|on)\b)"
_TIME_WORDS = frozenset(
    """after at before birthday date datetime day deadline due end expires from month since start
    time timestamp to until when""".split()  # noqa: SIM905
)
_WRITTEN_AS = {
    "date": r"\d{4}-\d\d-\d\d",
    "date-time": r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)",
}


def check_tool(tool: Tool, options: Options) -> Iterator[Diagnostic]:
    for stated in stating(tool, _CLUE, ("string",)):
        node = stated.parameter.node
        if any("format" in part or "pattern" in part for part in tool.parameters.parts(node)):
            continue
        if not (mention := _mention(stated)):
            continue
        format = _format(mention, stated)
        yield Diagnostic(
            node.path,
            f"`{stated.parameter.name}` gives its format, {mention}, only in prose, so nothing "
            "stops a model from writing it another way",
            f"add `format: {format}`"
            if format
            else "add `format: date` or `format: date-time` if one fits, or else a `pattern`",
            stated.fix({"format": format}) if format else None,
        )


def _mention(stated: Stated) -> str | None:
    """The format, if it is that of the whole value and the only one allowed."""
    text = stated.text
    templates = list(re.finditer(_TEMPLATE, text, re.IGNORECASE))
    found = templates[0] if templates else re.search(_STANDARD, text, re.IGNORECASE)
    if not found or len({template[0] for template in templates}) > 1:
        return None
    sentence = text[: found.start()].rpartition(". ")[2] + first_sentence(text[found.start() :])
    if re.search(_OTHER_VALUES, text.lower()) or re.search(_ALTERNATIVE, sentence.lower()):
        return None
    is_a_time = not _TIME_WORDS.isdisjoint(name_words(stated.parameter.name))
    opens_with_it = found[0] in (opening := first_sentence(text))
    if is_a_time or (templates and opens_with_it):
        return found[0]
    return found[0] if re.search(r"(?i)\b(?:date|time)", opening) else None


def _format(mention: str, stated: Stated) -> str | None:
    """The `format` that means just what the prose does, if there is one."""
    said = mention.lower()
    words = {*name_words(stated.parameter.name), *name_words(stated.text)}
    if said.startswith(("iso", "rfc")):
        has_time = not words.isdisjoint(("timestamp", "datetime")) or (
            said.startswith("rfc") and "date" not in words
        )
    else:
        has_time = bool(re.fullmatch(r"yyyy-mm-dd'?t'?hh:mm:ss(?:\.s+)?'?z", said))
    if not has_time and said != "yyyy-mm-dd":
        return None
    format = "date-time" if has_time else "date"
    samples = re.findall(r"\d{4}-\d\d-\d\d(?:[T ]\d[\w:.+-]*\w)?", stated.text)
    if isinstance(default := stated.parameter.node.get("default"), str):
        samples.append(default)
    return format if all(re.fullmatch(_WRITTEN_AS[format], s) for s in samples) else None


RULE = Rule(
    RuleName.MISSING_FORMAT,
    summary=__doc__,
    severity="warning",
    can_fix=True,
    check_tool=check_tool,
)
