"""A planned tool, with its description and vendor fields, ready for its envelope."""

from collections.abc import Iterator

from toolschema.convert.dialect import spell
from toolschema.convert.hints import with_sentences
from toolschema.convert.plan import Planned
from toolschema.convert.root import LoweredSchema, lower_schema
from toolschema.findings.problem import VENDOR, Problem
from toolschema.schema.kinds import kinds
from toolschema.schema.model import Schema
from toolschema.schema.patterns import SlowPattern
from toolschema.schema.validate import Validator
from toolschema.targets.envelopes.shapes import Sent
from toolschema.targets.fields import fields_for
from toolschema.targets.profile import Profile
from toolschema.values import Json


def prepare(planned: Planned, schema: LoweredSchema, target: Profile) -> Sent:
    """A field that the vendor would refuse is left out, with a warning on `planned`."""
    tool, form = planned.tool, planned.form
    parameters: Json = spell(schema.root, schema.definitions, form)
    said = schema.sentences
    if "empty-root" in form.lacks and not parameters["properties"]:
        parameters, said = None, [*filter(None, [parameters.get("description")]), *said]
    description = with_sentences(tool.description, said) if said else tool.description
    if not description:
        description = "" if "no-description" in form.lacks else None
    fields = fields_for(tool, form)
    if form.fields["annotations"] == "accepted" and tool.annotations:
        fields["annotations"] = {k: v for k, v in tool.annotations.items() if v is not None}
    if form.fields["examples"] == "accepted" and (calls := [*_examples(planned, schema, target)]):
        fields["examples"] = calls
    if form.fields["returns"] == "accepted" and (returns := _returns(planned, target)):
        fields["returns"] = returns
    return Sent(planned.name, description, parameters, form, fields)


def _examples(planned: Planned, schema: LoweredSchema, target: Profile) -> Iterator[Json]:
    source, wire = planned.tool.parameters, Validator(schema.root, schema.definitions)
    for index, example in enumerate(planned.tool.examples):
        try:
            sent = schema.codec.encode(example)
            is_valid = source.validator.fits(source.root, example) and wire.fits(schema.root, sent)
        except SlowPattern:
            is_valid = False
        if is_valid:
            yield sent
        else:
            path = (*planned.tool.place("examples"), index)
            message = f"this example does not fit the schema that {VENDOR} will get; it is left out"
            problem = Problem(path, message, "correct it", severity="warning", rule="invalid-value")
            planned.report(problem, target)


def _returns(planned: Planned, target: Profile) -> Json:
    returns, form = planned.tool.returns, planned.form
    if returns is None:
        return None
    if any(fault.is_fatal for fault in returns.faults):
        cause, help = "is not a valid schema", "`toolschema lint` says why"
    elif "non-object-returns" in form.lacks and not _is_object(returns):
        cause, help = f"is not an object, which {VENDOR} may refuse", "wrap the result in an object"
    else:
        lowered = lower_schema(returns, form, checks_names=False)
        return spell(lowered.root, lowered.definitions, form)
    message = f"the output schema {cause}; it is left out"
    problem = Problem(returns.root.path, message, help, severity="warning", rule="invalid-field")
    planned.report(problem, target)
    return None


def _is_object(returns: Schema) -> bool:
    allowed = kinds(returns.root, returns.definitions)
    return allowed == {"object"} or ("properties" in returns.root and "type" not in returns.root)
