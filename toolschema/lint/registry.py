"""The list of all rules."""

from toolschema.errors import UsageError
from toolschema.lint.checks.descriptions import (
    ambiguous_parameter,
    description_mismatch,
    invisible_characters,
    missing_description,
    missing_enum,
    missing_examples,
    missing_format,
    missing_range,
    missing_usage,
    overlapping_tools,
    unknown_tool_mention,
    vague_description,
)
from toolschema.lint.checks.design import (
    destructive_read_only,
    house_rules,
    injected_instructions,
    missing_returns,
    mixed_naming,
    secret_parameter,
    token_budget,
    too_many_parameters,
    too_many_tools,
    unmarked_destructive,
)
from toolschema.lint.checks.schema import (
    builtin_tool,
    dangling_ref,
    duplicate_name,
    invalid_ignore,
    invalid_schema,
    invalid_value,
    malformed_tool,
    undeclared_required,
    unknown_keyword,
    unsatisfiable,
    unused_definition,
    unused_ignore,
)
from toolschema.lint.checks.vendor import (
    ambiguous_union,
    array_without_items,
    free_form_object,
    implicit_strict,
    invalid_field,
    invalid_name,
    invalid_property_name,
    request_limit,
    root_shape,
    schema_limit,
    strict_additional_properties,
    strict_required,
    unsupported_enum,
    unsupported_format,
    unsupported_keyword,
    unsupported_pattern,
    unsupported_ref,
    untyped_value,
)
from toolschema.lint.rule import Rule
from toolschema.wording import did_you_mean

_RULES = (
    ambiguous_parameter.RULE,
    ambiguous_union.RULE,
    array_without_items.RULE,
    builtin_tool.RULE,
    dangling_ref.RULE,
    description_mismatch.RULE,
    destructive_read_only.RULE,
    duplicate_name.RULE,
    free_form_object.RULE,
    house_rules.RULE,
    implicit_strict.RULE,
    injected_instructions.RULE,
    invalid_field.RULE,
    invalid_ignore.RULE,
    invalid_name.RULE,
    invalid_property_name.RULE,
    invalid_schema.RULE,
    invalid_value.RULE,
    invisible_characters.RULE,
    malformed_tool.RULE,
    missing_description.RULE,
    missing_enum.RULE,
    missing_examples.RULE,
    missing_format.RULE,
    missing_range.RULE,
    missing_returns.RULE,
    missing_usage.RULE,
    mixed_naming.RULE,
    overlapping_tools.RULE,
    request_limit.RULE,
    root_shape.RULE,
    schema_limit.RULE,
    secret_parameter.RULE,
    strict_additional_properties.RULE,
    strict_required.RULE,
    token_budget.RULE,
    too_many_parameters.RULE,
    too_many_tools.RULE,
    undeclared_required.RULE,
    unknown_keyword.RULE,
    unknown_tool_mention.RULE,
    unmarked_destructive.RULE,
    unsatisfiable.RULE,
    unsupported_enum.RULE,
    unsupported_format.RULE,
    unsupported_keyword.RULE,
    unsupported_pattern.RULE,
    unsupported_ref.RULE,
    untyped_value.RULE,
    unused_definition.RULE,
    unused_ignore.RULE,
    vague_description.RULE,
)
RULES: dict[str, Rule] = {rule.name.value: rule for rule in _RULES}


def find_rule(name: str) -> Rule:
    """Look a rule up by name. Raises `UsageError`, with a suggestion, if there is none."""
    if name not in RULES:
        hint = did_you_mean(name, RULES) or "; `toolschema rules` lists them"
        raise UsageError(f"unknown rule `{name}`{hint}")
    return RULES[name]
