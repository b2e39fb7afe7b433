"""Writing planned tools in their vendor's format."""

import json
from collections.abc import Iterable, Sequence
from copy import deepcopy

from toolschema.convert.declaration import declaration
from toolschema.convert.lowering.root import LoweredSchema
from toolschema.convert.tool_plan import ToolPlan
from toolschema.spec.model import Tool
from toolschema.targets.target import Target
from toolschema.targets.vendors.access import member
from toolschema.targets.vendors.registry import adapter_for, has_namespaces
from toolschema.targets.vendors.shapes import ConvertedTool, Namespace
from toolschema.values import Json, compact, value_at


def emit(plans: Iterable[ToolPlan], target: Target) -> Json:
    """Return the vendor's JSON for the tools that are not refused."""
    tools = [_converted_tool(plan, plan.schema) for plan in plans if plan.schema]
    # A copy, since the lowered schemas share parts with the source.
    return json.loads(compact(adapter_for(target).tools(tools)))


def tool_search(plans: Sequence[ToolPlan], target: Target) -> Json:
    """Return the tool-search entry that a request with deferred tools needs, or None.

    It is the source file's own entry if that is for this vendor, and otherwise the vendor's
    default.
    """
    choose = getattr(adapter_for(target), "tool_search", None)
    is_needed = any(plan.schema and plan.fields.get("defer_loading") is True for plan in plans)
    if choose is None or not is_needed:
        return None
    files = dict.fromkeys(plan.tool.file for plan in plans)
    own = [value_at(file.document.value, entry.path) for file in files for entry in file.built_ins]
    return deepcopy(choose(own))


def _namespace(tool: Tool) -> Namespace:
    entry = value_at(tool.document.value, tool.path[:-2])  # the tool is in its list of `tools`
    return Namespace(tool.namespace, str(member(entry, "description") or ""))


def _converted_tool(plan: ToolPlan, schema: LoweredSchema) -> ConvertedTool:
    tool, target = plan.tool, plan.effective_target
    description, parameters = declaration(tool, schema, target)
    namespace = _namespace(tool) if tool.namespace and has_namespaces(target) else None
    return ConvertedTool(plan.name, description, parameters, target, plan.fields, namespace)
