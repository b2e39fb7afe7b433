"""The record of what conversion does to one tool."""

from toolschema.convert.lowering.root import LoweredSchema
from toolschema.diagnostics import EFFECTS, Diagnostic, Effect
from toolschema.findings import Finding
from toolschema.spec.model import Tool
from toolschema.targets.target import Target
from toolschema.values import Json


class ToolPlan:
    """What becomes of one tool on one target."""

    def __init__(self, tool: Tool, requested_target: Target, effective_target: Target) -> None:
        self.tool = tool
        self.name = tool.name  # as it is sent
        self.requested_target = requested_target
        self.effective_target = effective_target  # the requested one, its strict form or a fallback
        self.schema: LoweredSchema | None = None  # None if the tool is refused
        self.fields: dict[str, Json] = {}  # besides its name, text and parameters
        self.is_refused = False
        # Grouped by the vendor name in their messages, which changes when the tool falls back.
        self.diagnostics: dict[str, list[Diagnostic]] = {}

    @property
    def outcome(self) -> Effect:
        """The most severe effect that conversion has on the tool."""
        effects = {found.effect for group in self.diagnostics.values() for found in group}
        return max(filter(None, effects), key=EFFECTS.index, default=Effect.EXACT)

    @property
    def findings(self) -> list[Finding]:
        return self.findings_except(set())

    def findings_except(self, reported: set[int]) -> list[Finding]:
        """Return a finding for each diagnostic whose id is not in `reported`, and add those ids."""
        tool, target = self.tool, self.requested_target.name
        findings = []
        for vendor, group in self.diagnostics.items():
            for diagnostic in group:
                if id(diagnostic) not in reported:
                    reported.add(id(diagnostic))
                    findings.append(Finding(tool.document, diagnostic, tool, (), [target], vendor))
        return findings

    def report(self, *diagnostics: Diagnostic) -> None:
        """Record diagnostics under the current form's vendor. An error refuses the tool."""
        for diagnostic in diagnostics:
            if diagnostic.severity == "error":
                self.is_refused = True
                diagnostic = diagnostic._replace(effect=Effect.REFUSED)
            self.diagnostics.setdefault(self.effective_target.vendor, []).append(diagnostic)
