"""A description that gives the model orders about secrets, other tools or what to hide."""

from collections.abc import Iterator

from toolschema.diagnostics import Diagnostic
from toolschema.lint.prose.orders import find_order, possible_orders
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.schema.node import Node
from toolschema.spec.model import Tool
from toolschema.wording import short_json


def check_tool(tool: Tool, options: Options) -> Iterator[Diagnostic]:
    nodes = [node for schema in tool.schemas for node in schema.own_nodes if "description" in node]
    texts = [tool.description or "", *[node["description"] for node in nodes]]
    orders = possible_orders(" ".join(texts))
    if not orders:
        return
    holders: list[Tool | Node] = [tool, *nodes]
    for holder, text in zip(holders, texts, strict=True):
        if found := find_order(text, orders):
            purpose, quote = found
            yield Diagnostic(
                holder.path_of("description"),
                f"this description tells the model to {purpose}: {short_json(quote)}",
                "read all of it; if you did not write it, do not give a model this server's tools",
            )


RULE = Rule(
    RuleName.INJECTED_INSTRUCTIONS,
    summary=__doc__,
    severity="warning",
    check_tool=check_tool,
)
