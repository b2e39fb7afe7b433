"""Running the rules over a tool set, and filtering their findings."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache

from toolschema.files.document import Document
from toolschema.files.linked import locate
from toolschema.findings import Finding, merge_findings
from toolschema.fix import Fix
from toolschema.lint.run_check import check_all, check_each
from toolschema.lint.settings import Settings
from toolschema.lint.suppression import Suppressions
from toolschema.lint.targets import target_findings
from toolschema.rule_names import RuleName
from toolschema.schema.patterns import shared_time_limit
from toolschema.spec.model import Tool, ToolFile
from toolschema.values import KeyPath


def lint_sets(
    sets: Iterable[Sequence[ToolFile]],
    settings: Callable[[ToolFile], Settings],
    only: Sequence[ToolFile],
) -> list[Finding]:
    """Lint several tool sets, and give the findings in `only`. A file may be in several sets."""
    wanted = set(only)
    by_file: dict[Document, list[Finding]] = {spec.document: [] for spec in only}
    seen: set[Document] = set()
    for members in sets:
        found: dict[Document, list[Finding]] = {spec.document: [] for spec in members}
        for finding in lint_set(members, settings, [spec for spec in members if spec in wanted]):
            found[finding.document].append(finding)
        for document, findings in found.items():
            by_file[document] = (
                _merge_across_sets(by_file[document], findings) if document in seen else findings
            )
        seen |= found.keys()
    return _deduplicate_linked_files([finding for found in by_file.values() for finding in found])


def _deduplicate_linked_files(findings: list[Finding]) -> list[Finding]:
    """Drop the repeats of a finding in a file that several specs refer to."""
    first: dict[object, Finding] = {}
    for finding in findings:
        is_linked = finding.location[0] is not finding.document
        key = (finding.file, finding.pointer, finding.message) if is_linked else id(finding)
        first.setdefault(key, finding)
    return list(first.values())


def _merge_across_sets(first: list[Finding], second: list[Finding]) -> list[Finding]:
    """Merge one file's findings from two sets. An ignore is unused only if neither uses it."""
    one, other = ({(f.pointer, f.rule, f.message): f for f in found} for found in (first, second))
    merged = [
        finding
        for key, finding in (one | other).items()
        if finding.rule != RuleName.UNUSED_IGNORE or (key in one and key in other)
    ]
    return sorted(merged, key=lambda finding: (finding.line or 0, finding.column or 0))


@shared_time_limit()
def lint_set(
    specs: Sequence[ToolFile],
    settings: Settings | Callable[[ToolFile], Settings],
    only: Collection[ToolFile] | None = None,
) -> list[Finding]:
    """Lint one tool set. With `only`, give just the findings that concern those files."""
    settings_of = {spec: settings(spec) if callable(settings) else settings for spec in specs}
    tools = [tool for spec in specs for tool in spec.tools]
    wanted = {spec.document for spec in (specs if only is None else only)}
    found: dict[Document, list[Finding]] = {spec.document: [] for spec in specs}
    for file_settings in dict.fromkeys(settings_of.values()):
        same_settings = [spec for spec in specs if settings_of[spec] is file_settings]
        documents = {spec.document for spec in same_settings}
        for finding in _run_rules(same_settings, tools, file_settings, wanted):
            if finding.document in documents and finding.diagnostic.rule in file_settings.rules:
                found[finding.document].append(finding)
    suppressions = Suppressions(specs)
    kept = [
        _finalise(finding, settings_of[spec])
        for spec in specs
        for finding in _drop_redundant(found[spec.document], settings_of[spec])
        if not suppressions.silences(finding)
        and (spec.document in wanted or any(t.document in wanted for t in finding.related_tools))
    ]
    for spec, file_settings in settings_of.items():
        if spec.document in wanted:
            kept += [
                _finalise(finding, file_settings)
                for finding in suppressions.audit(spec, file_settings)
            ]
    return merge_findings(kept)


def _run_rules(
    specs: list[ToolFile], tools: list[Tool], settings: Settings, wanted: set[Document]
) -> Iterator[Finding]:
    wanted_tools = [tool for spec in specs if spec.document in wanted for tool in spec.tools]
    requests = _group_by_request(tools)
    for rule in settings.rules.values():
        if rule.check_tool:
            yield from check_each(rule, rule.check_tool, wanted_tools, rule.options)
        if rule.check_set:
            for request in requests:
                named = [tool for tool in request if tool.name]
                yield from check_all(rule, rule.check_set, named, rule.options)
        if rule.check_file:
            yield from check_each(rule, rule.check_file, specs, rule.options)
    findings = target_findings(requests, settings)
    yield from _deduplicate_requests(findings) if len(requests) > 1 else findings


def _deduplicate_requests(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Drop the findings that an earlier request had too. A log may hold thousands of requests."""
    seen: set[object] = set()
    for finding in findings:
        found = finding.diagnostic
        key = finding.document, found.path, found.severity, found.message, *finding.targets
        if key not in seen:
            seen.add(key)
            yield finding


def _group_by_request(tools: list[Tool]) -> list[list[Tool]]:
    """Group the tools that are sent together: all, unless a file holds several requests."""
    with_several = dict.fromkeys(tool.file for tool in tools if len(tool.file.requests) > 1)
    together = [tool for tool in tools if tool.file not in with_several]
    requests = [together, *(request for spec in with_several for request in spec.requests)]
    return [request for request in requests if request]


def _drop_redundant(findings: list[Finding], settings: Settings) -> list[Finding]:
    """Keep one finding where several have the same cause.

    - Drop convert's findings that only follow from a mistake that lint reports. For example, a
      misspelt keyword is reported as a typo, and not again as a keyword that convert removes.
    - Of one rule's findings at one path, prefer a target's error or warning, then an error or
      warning that applies to all targets, then a target's note.
    """
    mistakes = [f for f in findings if not f.targets and settings.rules[f.rule].hides_convert_notes]
    mistake_paths = {finding.diagnostic.path for finding in mistakes}
    uncallable_tools = {f.subject for f in mistakes if f.rule != RuleName.UNKNOWN_KEYWORD}
    invalid_value_paths = {
        f.diagnostic.path for f in findings if not f.targets and f.rule == RuleName.INVALID_VALUE
    }

    node_paths = cache(lambda tool: {node.path for node in tool.parameters.nodes})

    def is_symptom(finding: Finding) -> bool:
        path, rule = finding.diagnostic.path, finding.diagnostic.rule
        if finding.diagnostic.effect:  # only convert's findings have one
            if rule == RuleName.UNTYPED_VALUE and (*path[:-2], "required") in mistake_paths:
                # Only of a name that is required but not declared, and so has no node.
                return finding.subject is not None and path not in node_paths(finding.subject)
            return path in mistake_paths or (
                rule == RuleName.UNSATISFIABLE and finding.subject in uncallable_tools
            )
        # Convert drops an invalid example, which `invalid-value` has already reported.
        tool = finding.subject
        is_about_dropped_example = (
            tool is not None
            and path[:-1] == tool.paths.get("examples")
            and bool(finding.targets)
            and not finding.diagnostic.is_error
        )
        return is_about_dropped_example and any(
            bad[: len(path)] == path for bad in invalid_value_paths
        )

    kept = [finding for finding in findings if not is_symptom(finding)]
    for_targets = {_rule_and_path(f) for f in kept if f.targets and f.severity != "note"}
    for_all = {
        _rule_and_path(f) for f in kept if not f.targets and f.severity != "note"
    } - for_targets
    return [f for f in kept if _rule_and_path(f) not in (for_all if f.targets else for_targets)]


def _rule_and_path(finding: Finding) -> tuple[RuleName | None, KeyPath]:
    return finding.diagnostic.rule, finding.diagnostic.path


def _finalise(finding: Finding, settings: Settings) -> Finding:
    """Set a finding's final severity, and remove its fix if that may not be applied."""
    diagnostic, source = finding.diagnostic, finding.subject and finding.subject.source
    rule = settings.rules[finding.rule]
    severity = settings.severities.get(rule.name) or diagnostic.severity or rule.severity
    if source and source.is_third_party and rule.is_about_wording and severity == "warning":
        severity = "note"
    if severity != diagnostic.severity:
        finding.diagnostic = diagnostic._replace(severity=severity)
    if diagnostic.fix and not _can_edit(finding, diagnostic.fix):
        finding.diagnostic = finding.diagnostic._replace(fix=None)
    return finding


def _can_edit(finding: Finding, fix: Fix) -> bool:
    """Whether a fix may be applied. It may not if it would edit one of these:

    - a file that a `$ref` points to, since other specs may use that file too;
    - a tool that `toolschema sync` wrote, since the next sync would overwrite the edit;
    - a tool with a parameter map, since the fix is made for JSON Schema.
    """
    document = finding.document
    if any(locate(document, edit.path)[0] is not document for edit in fix.edits):
        return False
    tool = finding.subject
    return tool is None or not (tool.source or tool.has_parameter_map)
