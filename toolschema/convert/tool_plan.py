"""The record of what conversion does to one tool."""

from dataclasses import dataclass, field

from toolschema.convert.lowering.root import LoweredSchema
from toolschema.diagnostics import EFFECTS, Diagnostic, Effect
from toolschema.findings import Finding
from toolschema.spec.model import Tool
from toolschema.targets.target import Target
from toolschema.values import Json


@dataclass(eq=False)
class ToolPlan:
    """What becomes of one tool on one target."""

    tool: Tool
    name: str  # as it is sent
    requested_target: Target
    effective_target: Target  # the requested one, its strict form or a fallback
    schema: LoweredSchema | None = None  # None if the tool is refused
    fields: dict[str, Json] = field(default_factory=dict)  # besides its name, text and parameters
    is_refused: bool = False
    # By the vendor that they name. Tools that share a definition share its diagnostics.
    diagnostics: dict[str, list[Diagnostic]] = field(default_factory=dict)

    @property
    def outcome(self) -> Effect:
        """The gravest effect that conversion has on the tool."""
        effects = {found.effect for group in self.diagnostics.values() for found in group}
        return max(filter(None, effects), key=EFFECTS.index, default=Effect.EXACT)

    @property
    def findings(self) -> list[Finding]:
        return self.findings_except(set())

    def findings_except(self, reported: set[int]) -> list[Finding]:
        """Give a finding for each diagnostic whose id is not in `reported`, and add those ids."""
        tool, target = self.tool, self.requested_target.name
        findings = []
        for vendor, group in self.diagnostics.items():
            findings += [
                Finding(tool.document, diagnostic, tool, (), [target], vendor)
                for diagnostic in group
                if id(diagnostic) not in reported
            ]
        reported.update([id(finding.diagnostic) for finding in findings])
        return findings

    def report(self, *diagnostics: Diagnostic) -> None:
        """Record diagnostics under the current form's vendor. An error refuses the tool."""
        group = self.diagnostics.setdefault(self.effective_target.vendor, [])
        for diagnostic in diagnostics:
            if diagnostic.severity == "error":
                self.is_refused = True
                diagnostic = diagnostic._replace(effect=Effect.REFUSED)
            group.append(diagnostic)
