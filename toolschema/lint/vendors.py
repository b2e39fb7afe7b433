"""What each target makes of a tool set, whether it is sent as it is or through convert."""

from collections.abc import Iterator

from toolschema.convert.plan import plan_tools
from toolschema.findings.problem import Problem
from toolschema.lint.settings import Settings
from toolschema.spec.model import Tool
from toolschema.targets.catalogue import form_for
from toolschema.targets.profile import Profile


def vendor_problems(tools: list[Tool], settings: Settings) -> Iterator[Problem]:
    if not any(rule.is_about_vendors for rule in settings.rules.values()):
        return
    sent: dict[Profile, list[Tool]] = {}
    converted: dict[Profile, list[Tool]] = {}
    for tool in tools:
        for profile in settings.sent_to(tool) if tool.name else ():
            sent.setdefault(profile, []).append(tool)
        for profile in settings.converted_for(tool) if tool.is_sound else ():
            converted.setdefault(profile, []).append(tool)
    for profile, members in sent.items():
        yield from _as_is(members, profile, settings)
    for profile, members in converted.items():
        for planned in plan_tools(members, profile, reshape=settings.reshape):
            # That rule has said it already, and with the other tool's place.
            yield from (p for p in planned.problems if p.rule != "duplicate-name")


def _as_is(tools: list[Tool], target: Profile, settings: Settings) -> Iterator[Problem]:
    forms = {tool: form_for(target, tool) for tool in tools}
    for rule in settings.rules.values():
        found = []
        if check := rule.checks.get("check_sent"):
            found += [(tool, p) for tool, form in forms.items() for p in check(tool, form)]
        if check := rule.checks.get("check_request"):
            found += [(p.tool, p) for p in check(tools, target) if p.tool]
        for tool, problem in found:
            problem.rule, problem.tool = rule.name, tool
            problem.target, problem.vendor = target.name, forms[tool].vendor
            problem.message = target.reworded(problem.message)
            yield problem
