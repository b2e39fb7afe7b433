"""A description that sends the model to a tool that is not in the set."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from toolschema.diagnostics import Diagnostic
from toolschema.findings import Finding
from toolschema.lint.prose.words import name_words
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.schema.kinds import enum_values
from toolschema.spec.model import Tool
from toolschema.values import KeyPath
from toolschema.wording import closest

# The end of a name of several words, from its first joint. Starting there keeps the search fast.
_JOINT = re.compile(r"[_A-Z-](?<=[a-z0-9].)[A-Za-z][\w-]*")
_FIRST_WORD = re.compile(r"[`'\"*]{0,2}([A-Za-z][a-z\d]*)")
_POINTERS = frozenset(
    """after before by call calling calls from invoke prefer run see tool tool: try use using via
    with""".split()  # noqa: SIM905
)
# "Use x first" and "use x instead" say as much as "the x tool".
_CALLED_A_TOOL = r"(?:\(\))?[`'\"*]{0,2} (?:tool\b|(?:first|instead)(?:[.,;]|$| (?:to|for|if) ))"
_CALLED_SOMETHING_ELSE = (
    r"[./*=:]\S|\([^)]|[`'\"*]{0,2}\s"
    r"(?:action|api|arg|command|component|endpoint|event|field|flag|method|mode|operation|option"
    r"|package|param|permission|propert|request|scope|setting|value)"
)
# In a JSON sample, `"type": "find_replace"` shows the name to be a value.
_SAMPLE_VALUE = r'"(?!tool|name)\w+": ?"(\w+)"'
_VERBS = frozenset(
    """add cancel create delete fetch find get list lookup remove search send
    update""".split()  # noqa: SIM905
)
_CONTEXT = 40  # characters
_MOST_COMPARED = 200


class _Names:
    """What the names in a set can refer to. Most sets never need it, so it is worked out late."""

    def __init__(self, tools: list[Tool]) -> None:
        self._tools = tools

    @cached_property
    def by_words(self) -> dict[tuple[str, ...], str]:
        return {name_words(tool.name): tool.name for tool in self._tools}

    @cached_property
    def verbs(self) -> frozenset[str]:
        return _VERBS.union(words[0] for words in self.by_words if words)

    @cached_property
    def joints(self) -> set[str]:
        return {_joint(name) for words, name in self.by_words.items() if len(words) > 1}

    @cached_property
    def others(self) -> set[str]:
        """Parameters, result fields, values, and tools' names without their prefixes."""
        found = {
            tool.name[cut.end() :]
            for tool in self._tools
            for cut in re.finditer(r"\W|_", tool.name)
        }
        for tool in self._tools:
            found.update(re.findall(_SAMPLE_VALUE, tool.description or ""))
        for node in (n for tool in self._tools for schema in tool.schemas for n in schema.nodes):
            if "properties" in node:
                found.update(node["properties"])
            if "enum" in node or "const" in node:
                found.update(map(str, enum_values(node) or ()))
        return found

    def nearest(self, name: str) -> str | None:
        if len(self._tools) > _MOST_COMPARED:
            return self.by_words.get(name_words(name))
        return self.by_words.get(name_words(name)) or closest(name, self.by_words.values(), 0.85)


def check_set(tools: list[Tool], options: Options) -> Iterator[Finding]:
    if len(tools) == 1 and tools[0].file.is_single_tool:
        return  # its neighbours are in files that were not given
    known = {*options["known"], *(tool.name for tool in tools)}
    names = _Names(tools)
    for tool in tools:
        for path, name, is_called_a_tool in _mentions_in(tool):
            if name in known:
                continue
            looks_like_one = name_words(name)[0] in names.verbs and (
                _joint(name) in names.joints or "_" in name
            )
            if (is_called_a_tool or looks_like_one) and name not in names.others:
                nearest = names.nearest(name)
                yield Finding.about(
                    tool,
                    Diagnostic(
                        path,
                        f"this set has no tool `{name}`, "
                        "so a model that follows the description fails",
                        f"did you mean `{nearest}`?"
                        if nearest and nearest != tool.name
                        else (
                            "correct the name, or add it to this rule's `known` if it is elsewhere"
                        ),
                    ),
                )


def _mentions_in(tool: Tool) -> Iterator[tuple[KeyPath, str, bool]]:
    for mention in _mentions(tool.description or ""):
        yield tool.path_of("description"), *mention
    for node in tool.parameters.nodes:
        if "description" in node:
            for mention in _mentions(node["description"]):
                yield node.path_of("description"), *mention


@lru_cache(maxsize=1 << 14)
def _mentions(text: str) -> tuple[tuple[str, bool], ...]:
    """The names that `text` points to, and whether it calls each a tool."""
    found: dict[str, bool] = {}
    for rest in _JOINT.finditer(text):
        *before, start = text[max(0, rest.start() - _CONTEXT) : rest.start()].split()
        cue = before.pop().lstrip("(").lower() if before else ""
        if cue not in _POINTERS and cue != "the":
            continue
        after = text[rest.end() : rest.end() + _CONTEXT]
        first = _FIRST_WORD.fullmatch(start)
        if (
            not first
            or rest[0].endswith(("_", "-", "_at"))
            or re.match(_CALLED_SOMETHING_ELSE, after)
        ):
            continue
        name = first[1] + rest[0]
        # "The command-line tool" and "the GitHub tool" name none.
        is_code = "_" in name or first[0] != first[1] or (name[0].islower() and "-" not in name)
        is_called_a_tool = is_code and bool(re.match(_CALLED_A_TOOL, after))
        if is_called_a_tool or cue != "the" or (before and before[-1].lower() in _POINTERS):
            found[name] = is_called_a_tool or found.get(name, False)
    return tuple(found.items())


def _joint(name: str) -> str:
    """What joins the words of a name: `_`, `-`, or nothing in camel case."""
    return "_" if "_" in name else "-" if "-" in name else ""


RULE = Rule(
    RuleName.UNKNOWN_TOOL_MENTION,
    summary=__doc__,
    severity="warning",
    options={"known": []},
    check_set=check_set,
)
