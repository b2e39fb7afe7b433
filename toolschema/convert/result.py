"""The complete result of converting a tool set, which lint, convert and report all read."""

from collections.abc import Sequence
from functools import cached_property

from toolschema.convert.plan import plan_tools
from toolschema.diagnostics import Diagnostic
from toolschema.findings import Finding, merge_findings
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import IGNORE_KEY
from toolschema.spec.model import Tool
from toolschema.targets.target import Target
from toolschema.values import Json, value_at


class ConversionResult:
    """A tool set converted for one target. A refused tool has a plan too, with no schema."""

    def __init__(
        self, tools: Sequence[Tool], target: Target, *, strict: bool = False, reshape: bool = False
    ) -> None:
        self.target = target
        self.plans = plan_tools(tools, target, strict, reshape)

    @cached_property
    def output(self) -> Json:
        """The vendor's JSON. It is written on first use, since lint has no need of it."""
        from toolschema.convert.emit import emit, tool_search

        tools, search = emit(self.plans, self.target), tool_search(self.plans, self.target)
        return [*tools, search] if search else tools

    def tool_findings(self) -> list[Finding]:
        """List the plans' findings. One in a shared definition goes with the first tool only."""
        reported: set[int] = set()
        return [
            finding
            for plan in self.plans
            if plan.diagnostics
            # A tool with an ignore list gets its own copy of each shared finding. Otherwise the
            # list could hide the finding from other tools, or be reported as unused.
            for finding in plan.findings_except(
                set() if IGNORE_KEY in plan.tool.entry else reported
            )
        ]

    @cached_property
    def findings(self) -> list[Finding]:
        """What conversion changed, and which tools it left out."""
        from toolschema.convert.emit import tool_search

        findings, search = self.tool_findings(), tool_search(self.plans, self.target)
        for file in dict.fromkeys(plan.tool.file for plan in self.plans):
            for name, path in file.built_ins:
                if value_at(file.document.value, path) == search:
                    continue  # the output keeps it
                message = f"`{name}` is a built-in tool, with no schema to convert; it is left out"
                note = Diagnostic(path, message, rule=RuleName.BUILTIN_TOOL, severity="note")
                findings.append(Finding(file.document, note))
        return merge_findings(findings)
