"""A description that contradicts its schema."""

from collections.abc import Iterator
from functools import lru_cache
from math import inf

from toolschema.diagnostics import Diagnostic
from toolschema.lint.prose.bounds import special_values, stated_bounds
from toolschema.lint.prose.defaults import contradicted_default
from toolschema.lint.prose.docstrings import documented_arguments
from toolschema.lint.prose.enum_extraction import listings
from toolschema.lint.prose.parameters import DescribedParameter, described_parameters, value_parts
from toolschema.lint.prose.regexes import compiled, has
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.schema.keywords import COMBINATORS
from toolschema.schema.kinds import kinds
from toolschema.schema.model import Parameter, Schema
from toolschema.schema.node import Node
from toolschema.spec.model import Tool
from toolschema.values import Json
from toolschema.wording import did_you_mean, join_code, short_json

# Only a label counts: "an optional plus sign" and "required for updates" are about other things.
_SAYS_OPTIONAL = r"""(?x)^\W*optional(?:[.:,)\]]|$|\ -|\ (?!(?:for|if|when|unless|on|in|with)\b)\w)
    |^[^\n:]*\(optional\)(?:\.|$)"""
_SAYS_REQUIRED = r"^\W*required(?:[.:)\]]|$| -)|^[^\n:]*\(required\)(?:\.|$)"
_CONDITION = r"\b(?:if|when|unless|either|only|for|or)\b"
_TOLD_TO_SEND = (
    r"\b(?:set(?: it| this)? to|pass|use|send) `?(-?\d{1,15})`?(?= (?:to|for|if) |[.)]? ?$)"
)
_QUOTED_WORD = r"""(?<!\w)['"`]([\w.-]+)['"`]"""
_LIST_CUES = ("one of", "values", "options")
_LIST_CLUES = ("'", '"', "`", *_LIST_CUES)
_MAY_HOLD_ENUM = frozenset({"enum", "items", "$ref", *COMBINATORS})
_BOUNDS = frozenset({"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"})
_FRAMEWORK_ARGUMENTS = frozenset({"args", "cls", "context", "ctx", "kwargs", "self"})
_HELP = "correct the description or the schema"


def check_tool(tool: Tool, options: Options) -> Iterator[Diagnostic]:
    reported = set()
    for described in described_parameters(tool):
        parameter = described.parameter
        if contradiction := _contradiction(described, tool):
            reported.add(parameter.node.path)
            yield Diagnostic(parameter.node.path, f"`{parameter.name}` {contradiction}", _HELP)
    for parameter in tool.parameters.own_parameters:
        if "default" not in parameter.node or parameter.node.path in reported:
            continue
        if _has_unreachable_default(parameter, tool):
            yield Diagnostic(
                parameter.node.path,
                f"`{parameter.name}` is required, so its default never applies",
                "take it out of `required`, or remove the default",
                severity="note",
            )
    yield from _undeclared_arguments(tool)


def _contradiction(described: DescribedParameter, tool: Tool) -> str | None:
    """Describe the first thing that the prose says of a parameter and its schema denies."""
    parameter, schema, lowered = described.parameter, tool.parameters, described.text.lower()
    if parameter.is_required:
        if "optional" in lowered and has(_SAYS_OPTIONAL, lowered) and _must_be_set(parameter, tool):
            return "is described as optional but is required, so a call without it is refused"
        if "default" in lowered and _has_unreachable_default(parameter, tool):
            return "is described with a default but is required, so a call without it is refused"
    elif "required" in lowered and _is_wrongly_optional(parameter, lowered, schema):
        return "is described as required but is not in `required`, so a model may leave it out"
    default = parameter.node.get("default")
    if default is not None and (stated := contradicted_default(described.text, default)):
        return f"defaults to {short_json(default)}, but its description says {stated}"
    refused = []
    if not _BOUNDS.isdisjoint(parameter.node):
        refused = _refused_numbers(lowered, parameter.node)
    elif not _MAY_HOLD_ENUM.isdisjoint(parameter.node):
        refused = _refused_words(described, schema)
    if refused:
        values = join_code(dict.fromkeys(map(str, refused)))
        return f"is described as taking {values}, which its schema refuses"
    return None


def _must_be_set(parameter: Parameter, tool: Tool) -> bool:
    """Whether a required parameter needs a real value. Strict mode writes "optional" as null."""
    return "null" not in kinds(parameter.node, tool.parameters.definitions)


def _has_unreachable_default(parameter: Parameter, tool: Tool) -> bool:
    """Whether a parameter has a default that never applies, because it is required."""
    if not parameter.is_required or parameter.node.get("default") is None:
        return False
    is_required_by_vendor = tool.input_format is not None and tool.strict
    is_discriminator = "const" in parameter.node or len(parameter.node.get("enum", ())) == 1
    return not is_required_by_vendor and not is_discriminator and _must_be_set(parameter, tool)


def _is_wrongly_optional(parameter: Parameter, lowered: str, schema: Schema) -> bool:
    if not has(_SAYS_REQUIRED, lowered) or has(_CONDITION, lowered.partition("required")[2][:12]):
        return False
    return parameter.name not in _required_anywhere(schema)


@lru_cache(maxsize=1)
def _required_anywhere(schema: Schema) -> set[str]:
    """Collect the names in every `required`, since a branch or a condition may ask for one."""
    return {name for node in schema.own_nodes for name in node.get("required", ())}


def _refused_numbers(lowered: str, node: Node) -> list[Json]:
    """Find the numbers that the prose offers, outside the schema's range."""
    numbers = [int(digits) for digits in compiled(r"-?\d{1,15}").findall(lowered)]
    if not numbers:
        return []
    least, most = node.get("minimum", min(numbers)), node.get("maximum", max(numbers))
    is_inclusive = "exclusiveMinimum" not in node and "exclusiveMaximum" not in node
    if is_inclusive and all(least <= number <= most for number in numbers):
        return []
    offered = [*special_values(lowered), *map(int, compiled(_TOLD_TO_SEND).findall(lowered))]
    if is_inclusive:  # prose seldom says whether the ends of "0 to 1" are included
        offered += stated_bounds(lowered).values()
    return [number for number in offered if not _is_in_range(number, node)]


def _is_in_range(number: float, node: Node) -> bool:
    is_within = node.get("minimum", number) <= number <= node.get("maximum", number)
    above, below = node.get("exclusiveMinimum", -inf), node.get("exclusiveMaximum", inf)
    return bool(is_within and above < number < below)


def _refused_words(described: DescribedParameter, schema: Schema) -> list[Json]:
    """Find the values that the prose lists but the `enum` lacks."""
    node, text = described.parameter.node, described.text
    if not any(map(text.lower().__contains__, _LIST_CLUES)):
        return []
    parts = [
        part for part in value_parts(schema, node) if part.get("type") not in ("null", "array")
    ]
    enums = [part["enum"] for part in parts if "enum" in part]
    if len(enums) != 1 or any("type" in part and "enum" not in part for part in parts):
        return []
    allowed = {str(value).lower() for value in enums[0]}
    lowered = text.lower()
    if sum(value in lowered for value in allowed) < 2:
        return []
    quoted = compiled(_QUOTED_WORD).findall(lowered)
    if allowed.issuperset(quoted) and (quoted or not any(cue in lowered for cue in _LIST_CUES)):
        return []
    for listing in listings(text):
        not_in_enum: list[Json] = [
            value for value in listing.values if value.lower() not in allowed
        ]
        is_explicit = listing.has_strong_cue or bool(quoted)
        # If most of the list is not in the enum, it is a list of something else.
        if is_explicit and len(not_in_enum) * 2 <= len(listing.values):
            return not_in_enum
    return []


def _undeclared_arguments(tool: Tool) -> Iterator[Diagnostic]:
    """Report the entries under `Args:` that name no parameter."""
    documented, schema = documented_arguments(tool.description or ""), tool.parameters
    if not documented or schema.root.get("additionalProperties"):
        return
    declared = {parameter.name for parameter in schema.own_parameters}
    unknown = [name for name in documented if name not in declared and _is_one_argument(name)]
    if unknown:
        declared.update(parameter.name for parameter in schema.parameters)
        unknown = [name for name in dict.fromkeys(unknown) if name not in declared]
    if unknown:
        yield Diagnostic(
            tool.path_of("description"),
            f"the description of `{tool.name}` documents {join_code(unknown)}, which the tool does "
            "not take",
            _HELP + did_you_mean(unknown[0], declared.difference(documented)),
            severity="note" if _FRAMEWORK_ARGUMENTS.issuperset(unknown) else None,
        )


def _is_one_argument(name: str) -> bool:
    """Rule out a remark ("Note:"), a path into an argument, and what is left of `filter_*`."""
    return name[0].islower() and "." not in name and not name.endswith(("_", "-"))


RULE = Rule(
    RuleName.DESCRIPTION_MISMATCH,
    summary=__doc__,
    severity="warning",
    is_about_wording=True,
    check_tool=check_tool,
)
