"""Running the rules over one tool set. Rules yield, this filters, and only the CLI prints."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from toolschema.findings.finding import Finding, locate
from toolschema.findings.problem import Problem
from toolschema.lint.rules import Check, Rule
from toolschema.lint.settings import Settings
from toolschema.lint.suppression import Suppressions
from toolschema.lint.vendors import vendor_problems
from toolschema.schema.patterns import shared_time_limit
from toolschema.source.document import Document
from toolschema.spec.model import Spec, Tool

_MISTAKES = ("unsatisfiable", "undeclared-required", "unknown-keyword")


def lint_sets(
    sets: Iterable[Sequence[Spec]], settings: Callable[[Spec], Settings], only: Sequence[Spec]
) -> list[Finding]:
    """The findings that concern `only`, in its order. A file may be in several of the sets."""
    wanted = set(only)
    by_file: dict[Document, list[Finding]] = {spec.document: [] for spec in only}
    seen: set[Document] = set()
    for members in sets:
        found: dict[Document, list[Finding]] = {spec.document: [] for spec in members}
        for finding in lint_set(members, settings, [spec for spec in members if spec in wanted]):
            found[finding.origin.document].append(finding)
        for document, findings in found.items():
            by_file[document] = (
                _united(by_file[document], findings) if document in seen else findings
            )
        seen |= found.keys()
    return [finding for findings in by_file.values() for finding in findings]


def _united(first: list[Finding], second: list[Finding]) -> list[Finding]:
    """One file's findings from two sets. An ignore is unused only if neither set uses it."""
    one, other = ({(f.pointer, f.rule, f.message): f for f in found} for found in (first, second))
    united = [
        finding
        for key, finding in (one | other).items()
        if finding.rule != "unused-ignore" or (key in one and key in other)
    ]
    return sorted(united, key=lambda finding: (finding.line or 0, finding.column or 0))


@shared_time_limit()
def lint_set(
    specs: Sequence[Spec],
    settings: Settings | Callable[[Spec], Settings],
    only: Collection[Spec] | None = None,
) -> list[Finding]:
    """The findings in a tool set; with `only`, just those that concern these of its files."""
    settings_of = {spec: settings(spec) if callable(settings) else settings for spec in specs}
    tools = [tool for spec in specs for tool in spec.tools]
    wanted = {spec.document for spec in (specs if only is None else only)}
    problems: dict[Document, list[Problem]] = {spec.document: [] for spec in specs}
    for chosen in dict.fromkeys(settings_of.values()):
        governed = [spec for spec in specs if settings_of[spec] is chosen]
        documents = {spec.document for spec in governed}
        for document, problem in _problems(governed, tools, chosen, wanted):
            if document in documents and problem.rule in chosen.rules:
                problems[document].append(problem)
    suppressions = Suppressions(specs)
    kept = [
        (spec, problem)
        for spec in specs
        for problem in _one_for_each_cause(problems[spec.document])
        if not suppressions.silences(spec.document, problem)
        and (spec.document in wanted or any(t.document in wanted for t in problem.related))
    ]
    for spec in specs:
        if spec.document in wanted:
            kept += [(spec, problem) for problem in suppressions.audit(spec, settings_of[spec])]
    return locate((spec.document, _graded(problem, settings_of[spec])) for spec, problem in kept)


def _problems(
    specs: list[Spec], tools: list[Tool], settings: Settings, wanted: set[Document]
) -> Iterator[tuple[Document, Problem]]:
    own = [tool for spec in specs if spec.document in wanted for tool in spec.tools]
    named = [tool for tool in tools if tool.name]
    for rule in settings.rules.values():
        if check := rule.checks.get("check_tool"):
            for tool in own:
                for problem in check(tool, rule.options):
                    problem.rule, problem.tool = rule.name, tool
                    yield tool.document, problem
        if check := rule.checks.get("check_set"):
            yield from _placed(_run(rule, check, named))
        if check := rule.checks.get("check_spec"):
            for spec in specs:
                yield from ((spec.document, problem) for problem in _run(rule, check, spec))
    yield from _placed(vendor_problems(tools, settings))


def _run(rule: Rule, check: Check, subject: Spec | list[Tool]) -> Iterator[Problem]:
    for problem in check(subject, rule.options):
        problem.rule = rule.name
        yield problem


def _placed(problems: Iterable[Problem]) -> Iterator[tuple[Document, Problem]]:
    return ((problem.tool.document, problem) for problem in problems if problem.tool)


def _one_for_each_cause(problems: list[Problem]) -> list[Problem]:
    """Where a rule and a vendor object to the same thing, the vendor's word says more.

    What convert makes of a mistake says less than the rule that names the mistake.
    """
    by_vendors = {(p.rule, p.path) for p in problems if p.target and p.severity != "note"}
    kept = [p for p in problems if p.target or (p.rule, p.path) not in by_vendors]
    mistakes = [p for p in kept if p.rule in _MISTAKES and not p.target]
    places = {p.path for p in mistakes}
    uncallable = {p.tool for p in mistakes if p.rule != "unknown-keyword"}

    def is_an_echo(problem: Problem) -> bool:
        gives_up = problem.rule == "unsatisfiable" and problem.tool in uncallable
        return gives_up or problem.path in places

    return [p for p in kept if not (p.effect and is_an_echo(p))]


def _graded(problem: Problem, settings: Settings) -> Problem:
    chosen = settings.severities.get(problem.rule)
    problem.severity = chosen or problem.severity or settings.rules[problem.rule].severity
    return problem
