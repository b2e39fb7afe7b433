"""A tool set whose definitions take more tokens on every request than its budget allows."""

from collections.abc import Iterator
from math import ceil

from toolschema.diagnostics import Diagnostic
from toolschema.findings import Finding
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.schema.node import bundle
from toolschema.spec.model import Tool
from toolschema.tokens import estimate_tokens
from toolschema.values import compact

_SAMPLED_TOOLS = 200
_SAMPLED_DEFINITIONS = 1000  # each tool is sent with all the definitions that it uses
_SLICES, _SLICE_LENGTH = 30, 200
_MIN_BYTES_PER_TOKEN = 2
_SAMPLING_MARGIN = 0.15  # within this fraction of the budget, the whole set is counted


def check_set(tools: list[Tool], options: Options) -> Iterator[Finding]:
    loaded = [tool for tool in tools if not tool.is_deferred]
    budget = options["max"]
    if loaded and (tokens := _tokens(loaded, budget)) > budget:
        yield Finding.about(
            loaded[0],
            Diagnostic(
                loaded[0].path_of("name"),
                f"this set adds about {ceil(tokens / 100) * 100:,} tokens to every request, "
                f"over the budget of {budget:,}",
                "shorten or defer the heaviest tools, which `toolschema report` lists",
            ),
        )


def _tokens(tools: list[Tool], budget: int) -> float:
    """Estimate the set's tokens, only as exactly as it takes to compare them with the budget."""
    definitions = sum(len(tool.parameters.definitions) for tool in tools)
    sample = tools[:: max(len(tools) // _SAMPLED_TOOLS, definitions // _SAMPLED_DEFINITIONS) + 1]
    text, scale = _as_json(sample), len(tools) / len(sample)
    upper_bound = scale * len(text.encode(errors="replace")) / _MIN_BYTES_PER_TOKEN
    if upper_bound <= budget:
        return upper_bound
    step = max(_SLICE_LENGTH, len(text) // _SLICES)
    slices = "".join(text[start : start + _SLICE_LENGTH] for start in range(0, len(text), step))
    rough = scale * len(text) / len(slices) * estimate_tokens(slices)
    is_clear = abs(rough - budget) > _SAMPLING_MARGIN * budget
    return rough if is_clear else estimate_tokens(_as_json(tools))


def _as_json(tools: list[Tool]) -> str:
    return compact(
        [
            {
                "name": tool.name,
                "description": tool.description,
                "parameters": bundle(tool.parameters.root, tool.parameters.definitions),
            }
            for tool in tools
        ]
    )


RULE = Rule(
    RuleName.TOKEN_BUDGET,
    summary=__doc__,
    severity="warning",
    options={"max": 10_000},
    check_set=check_set,
)
