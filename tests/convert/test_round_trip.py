"""For each call that the source allows: `encode` fits what was sent, and `decode` undoes it."""

import json

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import toolschema
from tests.convert.generate import FREE_VALUES, LEAVES, schemas, valid_calls
from tests.convert.wire import callable_with, refusals, sent_schema
from tests.support import obj, tool
from toolschema.diagnostics import Effect
from toolschema.targets.catalogue import target_names

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    phases=[Phase.generate],  # shrinking a failure takes minutes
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
def test_decode_undoes_encode(reshape, schema, random):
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
def test_decode_accepts_what_the_source_accepts_but_for_undeclared_keys(schema, random):
    conversion = toolschema.load([tool(parameters=schema)]).convert("mcp")
    source = Draft202012Validator(schema)
    for call in valid_calls(schema, random, tries=4):
        for name in [*call, "a"]:
            changed = {**call, name: random.choice(FREE_VALUES)}
            try:
                accepted = conversion.decode("probe", changed).arguments == changed
            except toolschema.InvalidCall as error:
                if "is not a known key" in str(error) and has_new_key(changed, call):
                    continue
                accepted = False
            assert accepted == source.is_valid(changed)


def has_new_key(changed, call):
    return changed.keys() != call.keys() or {"a": {"b": None}} in changed.values()


# Just past each bound that the generated schemas have.
NEAR_MISSES = [*FREE_VALUES, 0, 3, 6, 8, "", "x"]


def one_change(value):
    """Every value that differs from `value` in one place."""
    yield from NEAR_MISSES
    if isinstance(value, dict):
        for key, member in value.items():
            yield {other: kept for other, kept in value.items() if other != key}
            yield from ({**value, key: changed} for changed in one_change(member))
    elif isinstance(value, list):
        yield [*value, *value[-1:]]
        for index, item in enumerate(value):
            yield from ([*value[:index], new, *value[index + 1 :]] for new in one_change(item))


def check_exact_targets(schema, calls):
    """Where conversion claims to be exact, what the source rejects cannot be sent. Counts those."""
    toolset, source = toolschema.load([tool(parameters=schema)]), Draft202012Validator(schema)
    invalid = [call for call in calls if isinstance(call, dict) and not source.is_valid(call)]
    checked = 0
    for target in ("openai-strict", "anthropic-strict", "gemini", "gemini-json-schema"):
        try:
            conversion = toolset.convert(target)
        except toolschema.ConversionError:
            continue
        (plan,) = conversion.result.plans
        if plan.outcome != Effect.EXACT:
            continue
        wire = Draft202012Validator(callable_with(sent_schema(conversion.tools)))
        for call in invalid:
            sent = plan.schema.codec.encode(call)
            # A null that the source rejects may be how the strict form leaves a key out.
            if wire.is_valid(sent):
                assert source.is_valid(conversion.decode("probe", sent).arguments), (target, sent)
            checked += 1
    return checked


def test_an_exact_schema_rejects_what_its_source_rejects_at_each_bound():
    calls = [{"v": value} for value in NEAR_MISSES]
    assert sum(check_exact_targets(obj(["v"], v=leaf), calls) for leaf in LEAVES) > 300


@seeded
@given(schema=schemas, random=st.randoms(use_true_random=True))
def test_an_exact_schema_rejects_what_its_source_rejects(schema, random):
    changed = [call for valid in valid_calls(schema, random, tries=2) for call in one_change(valid)]
    check_exact_targets(schema, random.sample(changed, min(len(changed), 40)))
