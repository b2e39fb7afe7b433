"""Checking a tool set for each target, either as it is written or by converting it."""

from collections.abc import Iterator

from toolschema.convert.result import ConversionResult
from toolschema.diagnostics import Effect
from toolschema.findings import Finding
from toolschema.lint.run_check import check_all, check_each
from toolschema.lint.settings import Settings
from toolschema.rule_names import RuleName
from toolschema.spec.model import Tool
from toolschema.targets.catalogue import form_for, strict_only_where_marked
from toolschema.targets.target import Target


def target_findings(requests: list[list[Tool]], settings: Settings) -> Iterator[Finding]:
    """Yield the findings about what each target refuses or ignores, or what conversion changes."""
    if any(rule.is_about_vendors for rule in settings.rules.values()):
        checked: set[Tool] = set()  # a file's requests often share most of their tools
        for tools in requests:
            yield from _request_findings(tools, settings, checked)
            checked.update(tools)


def _request_findings(
    tools: list[Tool], settings: Settings, checked: set[Tool]
) -> Iterator[Finding]:
    as_is: dict[Target, list[Tool]] = {}
    converted: dict[Target, list[Tool]] = {}
    for tool in tools:
        if tool.name:
            for target in settings.as_is_targets(tool):
                as_is.setdefault(target, []).append(tool)
            for target in settings.converted_targets(tool):
                converted.setdefault(target, []).append(tool)
    for target, members in as_is.items():
        yield from _as_is_findings(members, target, settings, checked)
    for target, members in converted.items():
        for finding in ConversionResult(members, target, reshape=settings.reshape).tool_findings():
            # The `duplicate-name` check reports this too, and also points to the other tool.
            if finding.diagnostic.rule is RuleName.DUPLICATE_NAME:
                continue
            # Of a tool that cannot be read, other rules report all but a refused name.
            is_unread = finding.subject is not None and not finding.subject.is_valid
            if is_unread and finding.diagnostic.rule is not RuleName.INVALID_NAME:
                continue
            is_fallback = finding.diagnostic.effect is Effect.FALLBACK
            if is_fallback and settings.targets_from == "default":
                # The target is only a default, so the user may not care about it.
                finding.diagnostic = finding.diagnostic._replace(severity="note")
            yield finding


def _as_is_findings(
    tools: list[Tool], target: Target, settings: Settings, checked: set[Tool]
) -> Iterator[Finding]:
    if target.strict and any(tool.strict and target.reads(tool.input_format) for tool in tools):
        # The vendor's own file says which tools are strict.
        target = strict_only_where_marked(target)
    forms = {tool: form_for(target, tool) for tool in tools}
    unchecked = [tool for tool in forms if tool not in checked]
    for rule in settings.rules.values():
        findings = []
        if rule.check_as_is:
            for tool in unchecked:
                findings += check_each(rule, rule.check_as_is, [tool], forms[tool])
        if rule.check_request:
            findings += check_all(rule, rule.check_request, tools, target)
        for finding in findings:
            form = forms[finding.subject] if finding.subject else target
            finding.targets, finding.vendor = [target.name], form.vendor
        yield from findings
