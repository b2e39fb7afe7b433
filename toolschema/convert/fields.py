"""Converting a tool's optional fields: annotations, examples, `returns` and vendors' own."""

from toolschema.convert.dialect import to_dialect
from toolschema.convert.lowering.root import LoweredSchema, SharedLowerings, lower_schema
from toolschema.diagnostics import Diagnostic
from toolschema.rule_names import RuleName
from toolschema.schema.kinds import kinds
from toolschema.schema.model import Schema
from toolschema.schema.patterns import SlowPattern
from toolschema.schema.validate import Validator
from toolschema.spec.model import Tool
from toolschema.targets.constructs import Construct
from toolschema.targets.fields import fields_for
from toolschema.targets.target import Target
from toolschema.values import Json


def optional_fields(
    tool: Tool, schema: LoweredSchema, target: Target, cache: SharedLowerings
) -> tuple[dict[str, Json], list[Diagnostic]]:
    """Give the fields that `target` has, and a warning for each value that it would refuse."""
    fields = fields_for(tool, target)
    warnings: list[Diagnostic] = []
    if tool.annotations and target.fields["annotations"] == "accepted":
        fields["annotations"] = {k: v for k, v in tool.annotations.items() if v is not None}
    if tool.examples and target.fields["examples"] == "accepted":
        examples, warnings = _examples(tool, schema, target)
        if examples:
            fields["examples"] = examples
    if tool.returns and target.fields["returns"] == "accepted":
        if warning := _returns_warning(tool.returns, target):
            warnings.append(warning)
        else:
            lowered = lower_schema(tool.returns, target, checks_names=False, cache=cache)
            fields["returns"] = to_dialect(lowered.root, lowered.definitions, target)
    return fields, warnings


def _examples(
    tool: Tool, schema: LoweredSchema, target: Target
) -> tuple[list[Json], list[Diagnostic]]:
    """Encode each example as the model would send it, or warn that it does not fit."""
    source, wire = tool.parameters, Validator(schema.root, schema.definitions)
    examples, warnings = [], []
    for index, example in enumerate(tool.examples):
        try:
            sent = schema.codec.encode(example)
            is_valid = source.validator.fits(source.root, example) and wire.fits(schema.root, sent)
        except SlowPattern:
            is_valid = False
        if is_valid:
            examples.append(sent)
            continue
        path = (*tool.path_of("examples"), index)
        message = (
            f"this example does not fit the schema that {target.vendor} will get; it is left out"
        )
        warnings.append(
            Diagnostic(path, message, "correct it", None, RuleName.INVALID_VALUE, "warning")
        )
    return examples, warnings


def _returns_warning(returns: Schema, target: Target) -> Diagnostic | None:
    if any(diagnostic.is_error for diagnostic in returns.diagnostics):
        cause, help = "is not a valid schema", "`toolschema lint` says why"
    elif Construct.NON_OBJECT_RETURNS in target.unsupported and not _is_object(returns):
        cause = f"is not an object, which {target.vendor} may refuse"
        help = "wrap the result in an object"
    else:
        return None
    message = f"the output schema {cause}; it is left out"
    return Diagnostic(returns.root.path, message, help, None, RuleName.INVALID_FIELD, "warning")


def _is_object(returns: Schema) -> bool:
    allowed = kinds(returns.root, returns.definitions)
    return allowed == {"object"} or ("properties" in returns.root and "type" not in returns.root)
