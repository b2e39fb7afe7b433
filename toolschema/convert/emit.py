"""Writing planned tools in their vendor's format."""

import json
from collections.abc import Iterable

from toolschema.convert.dialect import to_dialect
from toolschema.convert.lowering.hints import with_sentences
from toolschema.convert.lowering.root import LoweredSchema
from toolschema.convert.plan import ToolPlan
from toolschema.targets.constructs import Construct
from toolschema.targets.target import Target
from toolschema.targets.vendors.registry import adapter_for
from toolschema.targets.vendors.shapes import ConvertedTool
from toolschema.values import Json, compact


def emit(plans: Iterable[ToolPlan], target: Target) -> Json:
    """Give the vendor's JSON for the tools that are not refused."""
    tools = [_converted(plan, plan.schema) for plan in plans if plan.schema]
    # A copy, since the lowered schemas share parts with the source.
    return json.loads(compact(adapter_for(target).tools(tools)))


def _converted(plan: ToolPlan, schema: LoweredSchema) -> ConvertedTool:
    tool, target = plan.tool, plan.effective_target
    parameters: Json = to_dialect(schema.root, schema.definitions, target)
    hints = schema.sentences
    if Construct.EMPTY_ROOT in target.unsupported and not parameters["properties"]:
        if parameters.get("description"):
            hints = [parameters["description"], *hints]
        parameters = None
    description = with_sentences(tool.description, hints) if hints else tool.description
    if not description:
        description = "" if Construct.NO_DESCRIPTION in target.unsupported else None
    return ConvertedTool(plan.name, description, parameters, target, plan.fields)
