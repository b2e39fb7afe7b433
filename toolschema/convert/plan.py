"""What becomes of each tool of a set on one target: which form it gets, or why it gets none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from toolschema.convert.fields import optional_fields
from toolschema.convert.lowering.root import LoweredSchema, SharedLowerings, lower_schema
from toolschema.diagnostics import EFFECTS, Diagnostic, Effect
from toolschema.findings import Finding
from toolschema.rule_names import RuleName
from toolschema.schema.patterns import SlowPattern
from toolschema.spec.model import Tool
from toolschema.targets.catalogue import form_for
from toolschema.targets.constructs import Construct
from toolschema.targets.fields import field_diagnostics, is_called_by_code
from toolschema.targets.limits import (
    SchemaSizes,
    count_diagnostics,
    excesses,
    has_budgets,
    schema_excesses,
    strict_cost,
)
from toolschema.targets.names import allowed_name, name_diagnostic
from toolschema.targets.target import Target
from toolschema.values import Json

_UNREADABLE = (RuleName.INVALID_SCHEMA, RuleName.DANGLING_REF, RuleName.MALFORMED_TOOL)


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
        group = self.diagnostics.setdefault(self.effective_target.vendor, [])
        for diagnostic in diagnostics:
            if diagnostic.severity == "error":
                self.is_refused = True
                diagnostic = diagnostic._replace(effect=Effect.REFUSED)
            group.append(diagnostic)


def plan_tools(
    tools: Sequence[Tool], target: Target, strict: bool = False, reshape: bool = False
) -> list[ToolPlan]:
    """Decide everything about each tool, so that `emit` has nothing left to report."""
    planner = _Planner(tools, target, reshape)
    plans = {tool: planner.plan(tool, form_for(target, tool, strict)) for tool in tools}
    accepted = [tool for tool in tools if plans[tool].schema]
    for tool, diagnostic in count_diagnostics(accepted, target):
        # Only a warning, since callers may send a part of the set.
        plans[tool].report(diagnostic._replace(severity="warning"))
    return list(plans.values())


class _Planner:
    def __init__(self, tools: Sequence[Tool], target: Target, reshape: bool) -> None:
        self._target = target
        self._reshape = reshape
        self._taken = {tool.name for tool in tools}
        self._seen: set[str] = set()
        self._spent: Counter[str] = Counter()
        self._shared: SharedLowerings = {}
        self._sizes: SchemaSizes = {}
        self._graded: dict[tuple[int, bool], tuple[Diagnostic, Diagnostic]] = {}

    def plan(self, tool: Tool, form: Target) -> ToolPlan:
        plan = ToolPlan(tool, tool.name, self._target, form)
        diagnostics = list(self._about_the_tool(plan))
        plan.report(*diagnostics)
        if all(diagnostic.rule not in _UNREADABLE for diagnostic in diagnostics):
            try:
                self._lower(plan)
            except SlowPattern as error:
                self._give_up(plan, str(error), "simplify the pattern")
            except RecursionError:
                self._give_up(plan, "this schema is nested too deeply to convert", "flatten it")
        return plan

    def _give_up(self, plan: ToolPlan, message: str, help: str) -> None:
        path = plan.tool.parameters.root.path
        diagnostic = Diagnostic(path, message, help, severity="error", rule=RuleName.INVALID_SCHEMA)
        plan.report(diagnostic)

    def _about_the_tool(self, plan: ToolPlan) -> Iterator[Diagnostic]:
        tool, form = plan.tool, plan.effective_target
        # A broken `returns` is only left out, unless the parameters share its broken definition.
        of_returns = set(map(id, tool.returns.diagnostics if tool.returns else ()))
        of_returns -= set(map(id, tool.parameters.diagnostics))
        yield from (d for d in tool.diagnostics if d.is_error and id(d) not in of_returns)
        if not tool.name:
            return
        path = tool.path_of("name")
        if tool.name in self._seen:
            message, help = f"`{tool.name}` is the name of an earlier tool too", "rename one"
            yield Diagnostic(path, message, help, severity="error", rule=RuleName.DUPLICATE_NAME)
        self._seen.add(tool.name)
        objection = name_diagnostic(tool.name, "tool", path, form)
        if objection and objection.severity == "error" and self._reshape:
            plan.name = allowed_name(tool.name, "tool", form, self._taken)
            self._taken.add(plan.name)
            message = (
                f"{form.vendor} cannot take the name `{tool.name}`; it is sent as `{plan.name}`"
            )
            yield Diagnostic(
                path, message, severity="note", rule=objection.rule, effect=Effect.RESHAPED
            )
        elif objection:
            yield objection
        yield from field_diagnostics(tool, form)

    def _lower(self, plan: ToolPlan) -> None:
        """Take the tightest form that holds the tool."""
        while True:
            schema = lower_schema(
                plan.tool.parameters, plan.effective_target, self._reshape, cache=self._shared
            )
            obstacles = schema.obstacles or list(self._over_limits(plan, schema))
            if not obstacles:
                break
            looser = plan.effective_target.fallback
            if looser is None:
                plan.report(*(obstacle._replace(severity="error") for obstacle in obstacles))
                return
            plan.report(*self._as_fallbacks(obstacles))
            plan.effective_target = looser
        plan.report(*schema.diagnostics)
        if not plan.is_refused:
            plan.fields, diagnostics = optional_fields(
                plan.tool, schema, plan.effective_target, self._shared
            )
            plan.report(*diagnostics)
            plan.schema = schema
            if has_budgets(plan.effective_target):
                self._spent += strict_cost(schema.root)

    def _over_limits(self, plan: ToolPlan, schema: LoweredSchema) -> Iterator[Diagnostic]:
        tool, form = plan.tool, plan.effective_target
        for excess in schema_excesses(schema.root, schema.definitions, form, self._sizes):
            message = f"for {form.vendor}, this schema has {excess}"
            help = "split the tool or simplify it; --reshape does not help here"
            yield Diagnostic(tool.parameters.root.path, message, help, rule=RuleName.SCHEMA_LIMIT)
        if (
            form.strict
            and Construct.STRICT_CODE_CALLER in form.unsupported
            and is_called_by_code(tool, form)
        ):
            message = f"{form.vendor} cannot take a tool that code execution may call"
            help = "set `strict: false` on it"
            yield Diagnostic(
                tool.path_of("allowed_callers"), message, help, rule=RuleName.INVALID_FIELD
            )
        elif has_budgets(form):
            for excess in excesses(self._spent + strict_cost(schema.root), form):
                message = f"with this tool, a request to {form.vendor} would have {excess}"
                help = "set `strict: false` on the tools that need it least, or send fewer"
                yield Diagnostic(tool.path_of("name"), message, help, rule=RuleName.REQUEST_LIMIT)
                break

    def _as_fallbacks(self, obstacles: list[Diagnostic]) -> Iterator[Diagnostic]:
        """Grade the obstacles. Only the first of each rule is a warning, "
        "or it would bury others."""
        seen_rules = set()
        for obstacle in {(found.path, found.message): found for found in obstacles}.values():
            # Remembered, so that a shared definition's obstacle stays one diagnostic.
            key = id(obstacle), obstacle.rule not in seen_rules
            if key not in self._graded:
                fallback = obstacle._replace(
                    message=f"{obstacle.message}, so the tool falls back to a looser form",
                    severity="warning" if key[1] else "note",
                    effect=Effect.FALLBACK,
                )
                self._graded[key] = obstacle, fallback  # which keeps the id in use
            seen_rules.add(obstacle.rule)
            yield self._graded[key][1]
