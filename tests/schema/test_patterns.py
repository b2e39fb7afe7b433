import pytest

from toolschema.schema import patterns
from toolschema.schema.patterns import SlowPattern, features, matches, why_invalid


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"^[a-z(?=\b]{1,64}(?:x)$", ""),
        (r"(?<!a)b", "lookaround"),
        (r"\b(a)\1", "backreference word-boundary"),
        (r"\\b", ""),
        (r"a{1,300}", "large-repeat"),
        (r"[\p{L}]", "non-python-regex unicode-property"),
    ],
)
def test_features(pattern, expected):
    assert features(pattern) == tuple(expected.split())


@pytest.mark.parametrize(
    ("pattern", "found", "not_found"),
    [
        (r"^\d+$", "12", "\u0663"),
        (r"^a$", "a", "a\n"),
        (r"^[\w[]$", "[", "é"),
        (r"^\p{L}$", "é", "1"),
        (r"^(?<x>a)\k<x>$", "aa", "ab"),
        (r"^\u{1F600}\cJ$", "\U0001f600\n", "u"),
        (r"^[^]$|[]", "\n", "ab"),
    ],
)
def test_patterns_are_read_as_ecmascript_reads_them(pattern, found, not_found):
    assert why_invalid(pattern) is None
    assert (matches(pattern, found), matches(pattern, not_found)) == (True, False)


def test_a_pattern_that_nobody_can_read():
    assert why_invalid("a(") == "missing ), unterminated subpattern at position 1"


def test_a_pattern_too_large_to_compile_is_valid_but_slow():
    pattern = r"((\p{L}{999}){999}){999}"
    assert why_invalid(pattern) is None
    with pytest.raises(SlowPattern):
        matches(pattern, "a")


def test_a_match_that_would_never_end_is_stopped(monkeypatch):
    monkeypatch.setattr(patterns, "_SECONDS", 0.01)
    with pytest.raises(SlowPattern, match="takes too long to match"):
        matches("^(a|aa)+$", "a" * 200 + "!")
