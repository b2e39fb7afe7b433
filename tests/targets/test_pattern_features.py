"""Which features a pattern uses, and writing it without escapes."""

import pytest

from toolschema.schema.patterns import matches
from toolschema.targets.patterns import pattern_features, without_escapes


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"^[a-z(?=]{1,64}(?:x|y)\.$", ""),
        (r"^[\x2d\u00e9]$", ""),
        (r"^a$|^b$", "unusual-pattern"),
        (r"^a|b$", "unanchored-pattern"),
        (r"^\(|b$", "unanchored-pattern"),
        (r"^(?<!a)b$", "lookaround"),
        (r"^(?i:a)$", "inline-flags"),
        (r"^\b(a)\1$", "backreference pattern-escape word-boundary"),
        (r"^\d$", "pattern-escape"),
        (r"^a{1,300}$", "large-repeat"),
        (r"^a+?$", "unusual-pattern"),
        (r"^(?P<name>a)$", "unusual-pattern"),
        (r"^[\p{L}]$", "non-python-regex pattern-escape unicode-property"),
    ],
)
def test_features(pattern, expected):
    assert pattern_features(pattern) == tuple(expected.split())


@pytest.mark.parametrize(
    "pattern", [r"^\d\w$", r"^[\w-.]+$", r"^[a\-z]+$", r"^[\^a]+$", r"^a\/\-\.$", r"^[\d\.]+$"]
)
def test_escapes_are_written_out_with_the_same_meaning(pattern):
    plain = without_escapes(pattern)
    assert pattern_features(plain) == ()
    texts = ["1a", "a1", "a-z", "m", "^", "a/-.", "a/-x", "1.5", "_.-", "é"]
    matched = [text for text in texts if matches(pattern, text)]
    assert matched
    assert [text for text in texts if matches(plain, text)] == matched
