"""missing-usage, missing-returns and missing-examples."""

import pytest

from tests.support import findings_of, obj, tool
from toolschema.lint.settings import Settings

NESTED = obj(well=obj(depth={"type": "number"}))


@pytest.mark.parametrize("rule", ["missing-usage", "missing-returns", "missing-examples"])
def test_advice_is_opt_in(rule):
    assert rule not in Settings().rules
    assert len(findings_of(rule, tool(parameters=NESTED))) == 1


@pytest.mark.parametrize(
    ("rule", "fields"),
    [
        ("missing-usage", {"description": "Measure a well. Call this before drilling."}),
        ("missing-usage", {"description": None}),
        ("missing-returns", {"description": "Measure a well. Returns metres."}),
        ("missing-returns", {"returns": obj()}),
        ("missing-examples", {"examples": [{"well": {"depth": 3}}]}),
        ("missing-examples", {"description": "Measure a well. Example: {well: {depth: 3}}"}),
        ("missing-examples", {"parameters": {**NESTED, "examples": [{}]}}),
    ],
)
def test_advice_that_is_followed_passes(rule, fields):
    assert not findings_of(rule, tool(**{"parameters": NESTED, **fields}))


def test_flat_tools_need_examples_only_on_request():
    flat = tool(parameters=obj(depth={"type": "number"}))
    assert not findings_of("missing-examples", flat)
    assert findings_of("missing-examples", flat, {"nested-only": False})
    assert not findings_of("missing-examples", tool(), {"nested-only": False})
