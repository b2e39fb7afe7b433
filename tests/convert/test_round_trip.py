"""For each call that the source allows: `encode` fits what was sent, and `decode` undoes it."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import toolschema
from tests.convert.generate import FREE_VALUES, schemas, valid_calls
from tests.convert.wire import callable_with, refusals, sent_schema
from tests.support import tool
from toolschema.targets.catalogue import target_names

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)


def without_nulls(value):
    if isinstance(value, dict):
        return {k: without_nulls(v) for k, v in value.items() if v is not None}
    return [without_nulls(v) for v in value] if isinstance(value, list) else value


def same(first, second):
    return json.dumps(first, sort_keys=True) == json.dumps(second, sort_keys=True)


@pytest.mark.parametrize("reshape", [False, True])
@seeded
@given(schema=schemas, random=st.randoms(use_true_random=True))
def test_the_law(reshape, schema, random):
    toolset = toolschema.load([tool(parameters=schema)])
    calls = valid_calls(schema, random)
    # Under `default: null`, null and absent are one call.
    settled = without_nulls if '"default": null' in json.dumps(schema) else lambda call: call
    for target in target_names():
        try:
            conversion = toolset.convert(target, reshape=reshape)
        except toolschema.ConversionError as error:
            causes = {finding.rule for finding in error.findings if finding.severity == "error"}
            assert causes <= {"invalid-property-name", "unsatisfiable"}
            assert not (reshape and "invalid-property-name" in causes)
            assert not (calls and "unsatisfiable" in causes)
            continue
        assert refusals(conversion, target) == []
        wire = Draft202012Validator(callable_with(sent_schema(conversion.tools)))
        for call in calls:
            sent = conversion.encode("probe", call).arguments
            assert wire.is_valid(sent), (target, call, sent)
            assert reshape or same(without_nulls(sent), without_nulls(call))
            back = conversion.decode("probe", sent).arguments
            assert same(settled(back), settled(call)), (target, call, sent)


@seeded
@given(schema=schemas, random=st.randoms(use_true_random=True))
def test_decode_accepts_exactly_what_the_source_accepts(schema, random):
    conversion = toolschema.load([tool(parameters=schema)]).convert("mcp")
    source = Draft202012Validator(schema)
    for call in valid_calls(schema, random, tries=4):
        for name in [*call, "a"]:
            changed = {**call, name: random.choice(FREE_VALUES)}
            try:
                accepted = conversion.decode("probe", changed).arguments == changed
            except toolschema.InvalidCall:
                accepted = False
            assert accepted == source.is_valid(changed)
