"""Converting a tool set for several targets, to see what each one gets."""

from collections import Counter
from collections.abc import Callable, Sequence

from toolschema.convert.emit import emit
from toolschema.convert.result import ConversionResult
from toolschema.convert.tool_plan import ToolPlan
from toolschema.errors import UsageError
from toolschema.lint.engine import lint_set
from toolschema.lint.settings import Settings
from toolschema.report.budget import strict_budget
from toolschema.report.model import Cell, Column, Report, Row
from toolschema.report.source import source_tokens
from toolschema.spec.model import ToolFile
from toolschema.targets.target import Target
from toolschema.tokens import estimate_tokens
from toolschema.values import Json, compact

# A report holds every target's output at once, so less fits in 2 GB than for other commands.
MAX_SCHEMAS = 150_000


def build_report(
    specs: Sequence[ToolFile],
    settings: Settings,
    settings_for: Callable[[ToolFile], Settings] | None = None,
) -> Report:
    """Convert and lint all `specs` as one request. `settings_for` gives each file's settings."""
    for name, count in Counter(target.name for target in settings.profiles).items():
        if count > 1:
            raise UsageError(f"two targets are named `{name}`; rename a profile's file")
    tools = [tool for spec in specs for tool in spec.tools]
    if sum(len(schema.own_nodes) for tool in tools for schema in tool.schemas) > MAX_SCHEMAS:
        raise UsageError(f"a report takes at most {MAX_SCHEMAS:,} schemas; report on fewer tools")
    reshape = settings.reshape
    plans = {
        target: ConversionResult(tools, target, reshape=reshape).plans
        for target in settings.profiles
    }
    columns = [Column(target, [_cell(plan, target) for plan in plans[target]]) for target in plans]
    rows = [
        Row(tool, source_tokens(tool), [column.cells[index] for column in columns])
        for index, tool in enumerate(tools)
    ]
    return Report(
        files=[spec.document.name for spec in specs],
        reshape=reshape,
        rows=rows,
        columns=columns,
        budget=strict_budget(tools, plans, reshape),
        findings=lint_set(specs, settings_for or settings),
    )


def _cell(plan: ToolPlan, target: Target) -> Cell:
    if plan.schema is None:
        return Cell(target, plan)
    output = _only_entry(emit([plan], target))
    is_deferred = plan.fields.get("defer_loading") is True
    return Cell(target, plan, output, estimate_tokens(compact(output)), is_deferred)


def _only_entry(tools: Json) -> Json:
    """Take the one tool out of the lists around it, which a request pays for only once."""
    if isinstance(tools, list):
        return _only_entry(tools[0])
    first = next(iter(tools.values()))
    return _only_entry(first) if isinstance(first, list) else tools
