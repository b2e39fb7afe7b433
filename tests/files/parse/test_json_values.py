import pytest

from toolschema.errors import InputError
from toolschema.files.read import parse_document


@pytest.mark.parametrize("name", ["t.json", "t.jsonc", "<stdin>"])
def test_comments_and_trailing_commas(name):
    text = '// "tools"\n{\n  /* [[\n */ "a": ["//b", "/*", ",]", /* c */ ], // it\'s\n  "d": 1,\n}'
    document = parse_document(text.encode(), name)
    assert document.value == {"a": ["//b", "/*", ",]"], "d": 1}
    assert [document.position(path) for path in (("a", 1), ("d",))] == [(4, 18), (5, 3)]


def test_escapes():
    text = rb'["\ud83d\ude00", "\\ud83d", "\/", 1e2]'
    assert parse_document(text, "t.json").value == ["😀", "\\ud83d", "/", 100.0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": {"b": 1},\n "b": 1, "\\u0061": 2}', "2:10: duplicate key `a`"),
        ("[1,, ]", "1:4: expected a JSON value, found `,`"),
        ("[ ,]", "1:3: expected a JSON value, found `,`"),
        ("# note\n{}", "1:1: a comment in JSON starts with `//`"),
        ('{"a": 1, /* note "b": 2}', "1:10: this comment has no closing `*/`"),
        ('/* a\nb */ {"a": 1, // "\n"a": 2}', "3:1: duplicate key `a`"),
        ('{"a": True}', "1:7: `True` is Python; JSON spells it `true`"),
        ("{'a': 1}", "1:2: JSON strings take double quotes"),
        ("{“a”: 1}", "1:2: a curly quote"),
        ("```json\n{}\n```", "1:1: a Markdown code fence"),
        ("[1, NaN]", "1:5: `NaN` is not a JSON number"),
        ("[-Infinity]", "1:2: `-Infinity` is not a JSON number"),
        ("[.inf]", "1:2: expected a JSON value, found `.inf`"),
        ('["x", 1e999]', "1:7: this number is too large"),
        (f"[{'9' * 5000}]", "1:2: this number is too large"),
        ('["\\ud83d"]', "1:3: half of a surrogate pair"),
        ('{"a": 1', "1:8: the JSON ends too early"),
        ('{"a": 1 "b": 2}', "1:9: expected a comma"),
        ("{a: 1}", "1:2: expected a key in double quotes"),
        ('{"a":\xa01}', "1:6: an invisible character, U+00A0"),
        ('["a\nb"]', "1:4: a raw line break"),
        ('["\\d"]', "1:3: a backslash that starts no JSON escape"),
        ('{"a": 1}\n{"a": }', "2:7: expected a JSON value, found `}`"),
    ],
    ids=lambda text: text[:30],
)
def test_error_names_cause_and_place(text, message):
    with pytest.raises(InputError) as raised:
        parse_document(text.encode(), "t.json")
    assert str(raised.value).startswith(f"t.json:{message}")
