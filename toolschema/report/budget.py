"""How much a tool set takes of the budgets that all strict tools of a request share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from toolschema.convert.lowering.root import SharedLowerings, lower_schema
from toolschema.convert.result import ConversionResult
from toolschema.convert.tool_plan import ToolPlan
from toolschema.diagnostics import Effect
from toolschema.rule_names import RuleName
from toolschema.spec.model import Tool
from toolschema.targets.catalogue import form_for, load_target
from toolschema.targets.limits import STRICT_BUDGETS, has_strict_budgets, strict_cost
from toolschema.targets.target import Target

_SHOWN_BY_DEFAULT = "anthropic-strict"


class LimitUsage(NamedTuple):
    """One of a budget's limits, and how much of it the tools take."""

    name: str
    used: int
    needed: int  # to keep the tools that are crowded out strict too
    most: int

    @property
    def share(self) -> float:
        return self.used / max(self.most, 1)


class Budget(NamedTuple):
    """The limits of one strict form, and the tools that fall back to fit in them."""

    form: Target
    applies: bool  # False if no chosen target has budgets: this is what strict would use
    limits: list[LimitUsage]
    crowded_out: list[Tool]


def strict_budget(
    tools: Sequence[Tool], plans: Mapping[Target, list[ToolPlan]], reshape: bool
) -> Budget:
    """Measure the budget of the first target that has one, or else of Anthropic's strict form."""
    for target, target_plans in plans.items():
        for form in dict.fromkeys(form_for(target, tool) for tool in tools):
            if has_strict_budgets(form):
                return _budget(form, target_plans, reshape, applies=True)
    form = load_target(_SHOWN_BY_DEFAULT)
    return _budget(
        form, ConversionResult(tools, form, reshape=reshape).plans, reshape, applies=False
    )


def _budget(form: Target, plans: list[ToolPlan], reshape: bool, applies: bool) -> Budget:
    used: Counter[str] = Counter()
    unmet: Counter[str] = Counter()
    crowded_out = []
    cache: SharedLowerings = {}
    for plan in plans:
        if plan.schema and plan.effective_target is form:
            used += strict_cost(plan.schema.root)
        elif plan.schema and _is_over_budget(plan):
            lowered = lower_schema(plan.tool.parameters, form, reshape, cache=cache)
            unmet += strict_cost(lowered.root)
            crowded_out.append(plan.tool)
    limits = [
        LimitUsage(name, used[name], used[name] + unmet[name], most)
        for name, most in _limits(form).items()
    ]
    return Budget(form, applies, limits, crowded_out)


def _is_over_budget(plan: ToolPlan) -> bool:
    return any(
        finding.rule == RuleName.REQUEST_LIMIT and finding.effect == Effect.FALLBACK
        for finding in plan.findings
    )


def _limits(form: Target) -> dict[str, int]:
    facts = {name: form.facts_for("limits", name) for name in STRICT_BUDGETS}
    return {name: found[0].detail["most"] for name, found in facts.items() if found}
