"""Asks pydantic-ai what it offers a model for a tool, a toolset or an agent."""

from typing import Any

from .listing import Listing, ReadError, first_line, is_instance


async def read_pydantic_ai(source: Any, listing: Listing) -> None:
    """List the tools as at the start of a run with no `deps`. No model or server is contacted."""
    from pydantic_ai import RunContext
    from pydantic_ai.models.test import TestModel
    from pydantic_ai.toolsets import CombinedToolset, FunctionToolset
    from pydantic_ai.usage import RunUsage

    declared: list[Any] = []

    def keep_if_local(leaf: Any) -> Any:
        if isinstance(leaf, FunctionToolset):
            declared.extend(leaf.tools.values())
        elif not is_instance(leaf, "pydantic_ai", "ExternalToolset"):
            listing.pass_over(type(leaf).__name__, "its tools are known only during a run")
            return FunctionToolset()
        return leaf

    if is_instance(source, "pydantic_ai", "Tool"):
        source = FunctionToolset([source])
    toolset = CombinedToolset(
        source.toolsets if is_instance(source, "pydantic_ai", "AbstractAgent") else [source]
    ).visit_and_replace(keep_if_local)
    if hasattr(source, "root_capability"):
        toolset = toolset.prepared(source.root_capability.prepare_tools)
    try:
        offered = await toolset.get_tools(
            RunContext(deps=None, model=TestModel(), usage=RunUsage())
        )
    except Exception as error:
        # The tools as they are declared could show an argument that `prepare` hides.
        raise ReadError(
            f"preparing its tools with no `deps` raised {first_line(error)}; "
            "have `prepare` return the tool as it should be listed when `ctx.deps` is None"
        ) from error
    functions = []
    for tool in offered.values():
        functions.append(_function_of(tool))
        definition = tool.tool_def
        listing.add(
            definition.name,
            definition.description,
            definition.parameters_json_schema,
            functions[-1],
            strict=definition.strict,
            returns=getattr(definition, "return_schema", None),
            defer_loading=getattr(definition, "defer_loading", False),
        )
    for tool in declared:
        if tool.function not in functions:
            listing.pass_over(tool.name, "a `prepare` function or a filter hides it with no `deps`")


def _function_of(tool: Any) -> Any:
    while hasattr(tool, "source_tool"):
        tool = tool.source_tool
    function_schema = getattr(getattr(tool, "call_func", None), "__self__", None)
    return getattr(function_schema, "function", None)
