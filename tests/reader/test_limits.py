import pytest

from tests.support import obj, spec_of
from toolschema.errors import InputError
from toolschema.reader import limits


def named(*names):
    return [{"name": name, "parameters": {"type": "object"}} for name in names]


@pytest.mark.parametrize(
    ("limit", "fits", "too_large"),
    [
        ("MAX_TOOLS", named(*"abcd"), named(*"abcde")),
        (
            "MAX_MAPPINGS",
            {"tools": [{"name": "a", "parameters": obj(p={})}], "other": [{}, {}]},
            {"tools": [{"name": "a", "parameters": {"anyOf": [{}]}}], "$defs": {"b": {}}},
        ),
        (
            "MAX_TOOL_USES",
            [{"model": "m", "tools": named(*names)} for names in ("ab", "ab", "ba")],
            [{"model": "m", "tools": named(*names)} for names in ("ab", "a", "ba")],
        ),
    ],
)
def test_limits(monkeypatch, limit, fits, too_large):
    monkeypatch.setattr(limits, limit, 4)
    assert spec_of(fits).tools
    with pytest.raises(InputError, match="more than the limit of 4 "):
        spec_of(too_large)
