"""How much a tool set takes of the budgets that all strict tools of a request share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from toolschema.convert.lowering.root import lower_schema
from toolschema.convert.plan import ToolPlan, plan_tools
from toolschema.diagnostics import Effect
from toolschema.rule_names import RuleName
from toolschema.spec.model import Tool
from toolschema.targets.catalogue import form_for, load_target
from toolschema.targets.limits import STRICT_BUDGETS, has_budgets, strict_cost
from toolschema.targets.target import Target

_SHOWN_BY_DEFAULT = "anthropic-strict"


class Allowance(NamedTuple):
    name: str
    used: int
    needed: int  # to keep the tools that are crowded out strict too
    most: int


class Budget(NamedTuple):
    form: Target
    applies: bool  # False if no chosen target has budgets: this is what strict would use
    allowances: list[Allowance]
    crowded_out: list[Tool]


def strict_budget(
    tools: Sequence[Tool], plans: Mapping[Target, list[ToolPlan]], reshape: bool
) -> Budget:
    """That of the first target with budgets, or else what Anthropic's strict form would use."""
    for target, plan in plans.items():
        for form in dict.fromkeys(form_for(target, tool) for tool in tools):
            if has_budgets(form):
                return _budget(form, plan, reshape, applies=True)
    form = load_target(_SHOWN_BY_DEFAULT)
    return _budget(form, plan_tools(tools, form, reshape=reshape), reshape, applies=False)


def _budget(form: Target, plans: list[ToolPlan], reshape: bool, applies: bool) -> Budget:
    used: Counter[str] = Counter()
    unmet: Counter[str] = Counter()
    crowded_out = []
    for plan in plans:
        if plan.schema and plan.effective_target is form:
            used += strict_cost(plan.schema.root)
        elif plan.schema and _is_crowded_out(plan):
            unmet += strict_cost(lower_schema(plan.tool.parameters, form, reshape).root)
            crowded_out.append(plan.tool)
    allowances = [
        Allowance(name, used[name], used[name] + unmet[name], most)
        for name, most in _limits(form).items()
    ]
    return Budget(form, applies, allowances, crowded_out)


def _is_crowded_out(plan: ToolPlan) -> bool:
    return any(
        p.rule == RuleName.REQUEST_LIMIT and p.effect == Effect.FALLBACK for p in plan.findings
    )


def _limits(form: Target) -> dict[str, int]:
    facts = {name: form.facts_for("limits", name) for name in STRICT_BUDGETS}
    return {name: found[0].detail["most"] for name, found in facts.items() if found}
