"""What becomes of each tool of a set on one target: which form it gets, or why it gets none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from toolschema.convert.root import LoweredSchema, lower_schema
from toolschema.findings.problem import EFFECTS, VENDOR, Effect, Problem, from_faults
from toolschema.schema.patterns import SlowPattern
from toolschema.spec.model import Tool
from toolschema.targets.catalogue import form_for
from toolschema.targets.fields import field_problems, is_called_by_code
from toolschema.targets.limits import (
    count_problems,
    excesses,
    has_budgets,
    schema_excesses,
    strict_cost,
)
from toolschema.targets.names import allowed_name, name_problem
from toolschema.targets.profile import Profile

_UNREADABLE = ("invalid-schema", "dangling-ref", "malformed-tool")


@dataclass(eq=False)
class Planned:
    tool: Tool
    name: str  # as it is sent
    form: Profile
    schema: LoweredSchema | None = None  # None if the tool is refused
    problems: list[Problem] = field(default_factory=list)

    @property
    def outcome(self) -> Effect:
        effects = [problem.effect for problem in self.problems if problem.effect]
        return max(effects, key=EFFECTS.index, default="exact")

    def report(self, problem: Problem, target: Profile) -> None:
        problem.tool, problem.target, problem.vendor = self.tool, target.name, self.form.vendor
        if problem.severity == "error":
            problem.effect = "refused"
        self.problems.append(problem)


def plan_tools(
    tools: Sequence[Tool], target: Profile, strict: bool = False, reshape: bool = False
) -> list[Planned]:
    planner = _Planner(tools, target, reshape)
    plans = {tool: planner.plan(tool, form_for(target, tool, strict)) for tool in tools}
    for problem in count_problems([tool for tool in tools if plans[tool].schema], target):
        problem.severity = "warning"  # callers may send a part of the set
        if problem.tool:
            plans[problem.tool].report(problem, target)
    return list(plans.values())


class _Planner:
    def __init__(self, tools: Sequence[Tool], target: Profile, reshape: bool) -> None:
        self._target = target
        self._reshape = reshape
        self._taken = {tool.name for tool in tools}
        self._seen: set[str] = set()
        self._spent: Counter[str] = Counter()

    def plan(self, tool: Tool, form: Profile) -> Planned:
        planned = Planned(tool, tool.name, form)
        for problem in self._about_the_tool(planned):
            planned.report(problem, self._target)
        if all(problem.rule not in _UNREADABLE for problem in planned.problems):
            try:
                self._lower(planned)
            except SlowPattern as error:
                self._give_up(planned, str(error), "simplify the pattern")
            except RecursionError:
                self._give_up(planned, "this schema is nested too deeply to convert", "flatten it")
        return planned

    def _give_up(self, planned: Planned, message: str, help: str) -> None:
        path = planned.tool.parameters.root.path
        problem = Problem(path, message, help, severity="error", rule="invalid-schema")
        planned.report(problem, self._target)

    def _about_the_tool(self, planned: Planned) -> Iterator[Problem]:
        tool, form = planned.tool, planned.form
        # By identity: a shared definition's fault may be in the parameters as well.
        of_returns = set(map(id, tool.returns.faults if tool.returns else ()))
        fatal = (fault for fault in tool.faults if fault.is_fatal and id(fault) not in of_returns)
        for problem in from_faults(fatal):
            problem.severity = "error"
            yield problem
        if not tool.name:
            return
        path = tool.place("name")
        if tool.name in self._seen:
            message, help = f"`{tool.name}` is the name of an earlier tool too", "rename one"
            yield Problem(path, message, help, severity="error", rule="duplicate-name")
        self._seen.add(tool.name)
        objection = name_problem(tool.name, "tool", path, form)
        if objection and objection.severity == "error" and self._reshape:
            planned.name = allowed_name(tool.name, "tool", form, self._taken)
            self._taken.add(planned.name)
            message = f"{VENDOR} cannot take the name `{tool.name}`; it is sent as `{planned.name}`"
            yield Problem(path, message, severity="note", rule=objection.rule, effect="reshaped")
        elif objection:
            yield objection
        yield from field_problems(tool, form)

    def _lower(self, planned: Planned) -> None:
        """Take the tightest form that holds the tool."""
        while True:
            schema = lower_schema(planned.tool.parameters, planned.form, self._reshape)
            obstacles = schema.obstacles or list(self._over_limits(planned, schema))
            if not obstacles:
                break
            looser = planned.form.fallback
            for problem in _explained(obstacles, looser is not None):
                planned.report(problem, self._target)
            if looser is None:
                return
            planned.form = looser
        for problem in schema.problems:
            planned.report(problem, self._target)
        if all(problem.severity != "error" for problem in planned.problems):
            planned.schema = schema
            if has_budgets(planned.form):
                self._spent += strict_cost(schema.root)

    def _over_limits(self, planned: Planned, schema: LoweredSchema) -> Iterator[Problem]:
        tool, form = planned.tool, planned.form
        for excess in schema_excesses(schema.root, schema.definitions, form):
            message = f"for {VENDOR}, this schema has {excess}"
            help = "split the tool or simplify it; --reshape does not help here"
            yield Problem(tool.parameters.root.path, message, help, rule="schema-limit")
        if form.strict and "strict-code-caller" in form.lacks and is_called_by_code(tool, form):
            message = f"{VENDOR} cannot take a tool that code execution may call"
            help = "set `strict: false` on it"
            yield Problem(tool.place("allowed_callers"), message, help, rule="invalid-field")
        elif has_budgets(form):
            for excess in excesses(self._spent + strict_cost(schema.root), form):
                message = f"with this tool, a request to {VENDOR} would have {excess}"
                help = "set `strict: false` on the tools that need it least, or send fewer"
                yield Problem(tool.place("name"), message, help, rule="request-limit")
                break


def _explained(obstacles: list[Problem], can_fall_back: bool) -> list[Problem]:
    """The first obstacle of each kind is a warning. More of the same would only bury others."""
    kinds, distinct = set(), {(problem.path, problem.message): problem for problem in obstacles}
    for problem in distinct.values():
        if can_fall_back:
            problem.message += ", so the tool falls back to a looser form"
            problem.severity = "note" if problem.rule in kinds else "warning"
            problem.effect = "fallback"
        else:
            problem.severity = "error"
        kinds.add(problem.rule)
    return list(distinct.values())
