"""The catalogue of rules. A rule is one module in `lint/checks` and one page in `rules/`.

The module's name is the rule's, with underscores, and its docstring is the rule's summary. It has:

    SEVERITY      of its findings, unless a problem gives its own
    DEFAULT       False, if the rule is opt-in
    OPTIONS       its options' defaults, if it has any
    FROM_CONVERT  True, if it has no check and only convert reports it

and one or more of these, each yielding `Problem`s:

    check_tool(tool, options)      one tool
    check_set(tools, options)      a whole tool set; each problem names its `tool`
    check_spec(spec, options)      one file
    check_sent(tool, profile)      one tool that goes to a vendor as it is
    check_request(tools, profile)  all the tools that do; each problem names its `tool`
"""

import importlib
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, TypeAlias

import toolschema.lint.checks
from toolschema.errors import UsageError
from toolschema.findings.problem import Problem, Severity
from toolschema.rulebook import RULEBOOK
from toolschema.values import Json
from toolschema.wording import did_you_mean

Options: TypeAlias = Mapping[str, Json]
Check: TypeAlias = Callable[..., Iterable[Problem]]


class Rule(NamedTuple):
    name: str
    summary: str
    severity: Severity
    is_default: bool
    options: Options
    checks: Mapping[str, Check]  # by function name
    is_about_vendors: bool

    @property
    def is_about_sets(self) -> bool:
        return "check_set" in self.checks or "check_request" in self.checks

    def page(self) -> str:
        """The rule's page, in Markdown."""
        return (RULEBOOK / f"{self.name}.md").read_text("utf-8")


@cache
def all_rules() -> dict[str, Rule]:
    package = toolschema.lint.checks
    names = sorted(path.stem for path in Path(package.__path__[0]).glob("[a-z]*.py"))
    rules = (_rule(importlib.import_module(f"{package.__name__}.{name}")) for name in names)
    return {rule.name: rule for rule in rules}


def find_rule(name: str) -> Rule:
    if name not in all_rules():
        hint = did_you_mean(name, all_rules()) or "; `toolschema rules` lists them"
        raise UsageError(f"unknown rule `{name}`{hint}")
    return all_rules()[name]


def _rule(module: ModuleType) -> Rule:
    return Rule(
        module.__name__.rpartition(".")[2].replace("_", "-"),
        (module.__doc__ or "").partition("\n")[0],
        module.SEVERITY,
        getattr(module, "DEFAULT", True),
        getattr(module, "OPTIONS", {}),
        {name: check for name, check in vars(module).items() if name.startswith("check_")},
        any(hasattr(module, name) for name in ("check_sent", "check_request", "FROM_CONVERT")),
    )
