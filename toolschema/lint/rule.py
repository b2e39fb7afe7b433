"""What a rule is. Each has one module in `lint/checks` and one page in `rules/`."""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

from toolschema.diagnostics import Diagnostic, Severity
from toolschema.findings import Finding
from toolschema.rule_names import RuleName
from toolschema.rulebook import RULEBOOK
from toolschema.spec.model import Tool, ToolFile
from toolschema.targets.target import Target
from toolschema.values import Json

Options: TypeAlias = Mapping[str, Json]


class Rule(NamedTuple):
    """A rule and its checks. A check of several tools yields findings, to say which it means."""

    name: RuleName
    summary: str
    severity: Severity  # unless a diagnostic or the config gives another
    is_default: bool = True
    can_fix: bool = False
    is_about_wording: bool = False  # then it is only a note on a third party's tool
    options: Options = MappingProxyType({})  # with their defaults
    from_convert: bool = False  # it has no check, since only conversion reports it
    hides_convert_notes: bool = False  # it names a mistake, of which those are only symptoms

    check_tool: Callable[[Tool, Options], Iterable[Diagnostic]] | None = None
    check_file: Callable[[ToolFile, Options], Iterable[Diagnostic]] | None = None
    check_set: Callable[[list[Tool], Options], Iterable[Finding]] | None = None
    # For one tool, or all the tools, that a vendor gets unconverted.
    check_as_is: Callable[[Tool, Target], Iterable[Diagnostic]] | None = None
    check_request: Callable[[list[Tool], Target], Iterable[Finding]] | None = None

    @property
    def is_about_sets(self) -> bool:
        return bool(self.check_set or self.check_request)

    @property
    def is_about_vendors(self) -> bool:
        return bool(self.from_convert or self.check_as_is or self.check_request)

    def page(self) -> str:
        """Read the rule's page, in Markdown."""
        return (RULEBOOK / f"{self.name}.md").read_text("utf-8")
