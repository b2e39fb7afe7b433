import json

import pytest

from tests.files.parsed import error_of, value_of


@pytest.mark.parametrize(
    "text",
    [
        *("no", "on", "Yes", "12:30", "2026-01-01", "=", "1_000", "0b1", "1.2.3", "<<"),
        *("read:user", "https://a.b/c?d=1", "why?", "a\x85b\u2028c"),
    ],
)
def test_text_stays_text(text):
    assert value_of(f"a: {text}\nb: [{text}]\nc: {{d: {text}}}") == {
        "a": text,
        "b": [text],
        "c": {"d": text},
    }


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("[~, null, True, false, '1']", [None, None, True, False, "1"]),
        ("[010, 0o10, 0x10, -1, 1e3, .5]", [10, 8, 16, -1, 1000.0, 0.5]),
        ("!!map {!!str 1: !!str 2, b: !!int '3', c: ! 4}", {"1": "2", "b": 3, "c": "4"}),
        ("200: a\nnull: b\ntrue: c", {"200": "a", "null": "b", "true": "c"}),
        ("type: [string, null]\nenum: [null]", {"type": ["string", None], "enum": [None]}),
        ('{"a":1,"b":{"c":[]},"d":null}', {"a": 1, "b": {"c": []}, "d": None}),
        ('["\\ud83d\\ude00"]', ["😀"]),
        ("a: &user.id 1\nb: *user.id", {"a": 1, "b": 1}),
        ("&k a: 1\nb: {*k : *k}", {"a": 1, "b": {"a": "a"}}),
        ("a: &x [&x 1]\nb: *x", {"a": [1], "b": 1}),
        ("a: [1]\n\t\nb: 2", {"a": [1], "b": 2}),
        ("a: 10\xa0km\nb: |\n  \xa0c", {"a": "10\xa0km", "b": "\xa0c"}),
        ("$ref:  # to do\n'<<': 1", {"$ref": None, "<<": 1}),
    ],
)
def test_values(text, value):
    assert json.dumps(value_of(text)) == json.dumps(value)


def test_own_keys_win_over_merged_ones_and_earlier_sources_over_later():
    text = "- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {x: 3, <<: [*a, *b]}"
    assert value_of(text)[2] == {"x": 3, "y": 1, "z": 2}


def test_an_alias_is_a_copy():
    first, second, third = value_of("- &a {x: []}\n- *a\n- <<: *a")
    first["x"].append(1)
    assert second == third == {"x": []}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\n'a': 3", "3:1: duplicate key `a`"),
        ("<<: {}\n<<: {}", "2:1: duplicate key `<<`; merge several with"),
        ("a:\n\tb: 1", "2:1: a tab in the indentation"),
        ("a:\n  b: 1\n  \tc: 2", "3:3: a tab in the indentation"),
        ("a:\n\xa0\xa0b: 1", "2:1: a no-break space"),
        ("a:\xa01\nb: 2", "1:3: a no-break space"),
        ("é: .inf", "1:4: `.inf` is not a JSON number"),
        ("a: [-.Inf]", "1:5: `-.Inf` is not a JSON number"),
        ("a: .nan", "1:4: `.nan` is not a JSON number"),
        ("a: 1e999", "1:4: this number is too large"),
        ("$ref: #/$defs/Unit\n", "1:7: an unquoted `#` starts a comment"),
        ("a: {$ref: #/$defs/Unit}\nb: 1", "1:11: an unquoted `#` starts a comment"),
        ("a: Note: this", "1:8: a colon and a space inside unquoted text"),
        ("a: {type:string}", "1:5: `type:string` is read as a key with no value; put a space"),
        ("a: {b: Hot, cold}", "1:13: `cold` is read as a key with no value; quote text"),
        ("a: {{name}}", "1:5: a list or mapping cannot be a key"),
        ("a: **bold**", "1:5: text that starts with `*` must be quoted"),
        ("a: *b", "1:4: the alias `*b` has no anchor"),
        ("a: &a [*a]", "1:8: the alias `*a` is cyclic"),
        ("a: &a {<<: *a}", "1:12: the alias `*a` is cyclic"),
        ("<<: 1", "1:5: the merge key `<<` takes a mapping"),
        ("a: !include b.yaml", "1:4: the YAML tag `!include` has no JSON meaning"),
        ("a: !!set {b: 1}", "1:4: the YAML tag `!!set` has no JSON meaning"),
        ("a: !!int x", "1:4: `x` does not fit its tag `!!int`"),
        ("a: 'x\nb: 1", "1:4: this string has no closing quote"),
        ("a: 1\nb\nc: 2", "2:1: expected `key: value` here"),
        ("a: [1, 2", "1:9: expected a comma or a closing bracket"),
        ('a: "\\d"', "1:5: a backslash that starts no YAML escape"),
        ('a: "\\ud83d"', "1:4: half of a surrogate pair"),
        ('a: "\\U00110000"', "1:1: the next string escapes a character that Unicode lacks"),
        ('a: "\\ufdd1"', "1:5: U+FDD1 to U+FDD5 are not characters"),
        ("a: \ufdd1", "1:4: a control character, U+FDD1"),
        ("é: é\x1b[0m", "1:5: a control character, U+001B"),
        ("\ufeff\ufeffa: 1", "1:1: a second byte order mark"),
        ("```yaml\na: 1\n```", "1:1: a Markdown code fence"),
        ("%YAML 2.0\n---\na: 1", "1:1: invalid YAML: found incompatible"),
    ],
)
def test_error_names_cause_and_place(text, message):
    assert error_of(text).startswith(message)


@pytest.mark.parametrize(
    ("first", "step", "count"),
    [
        ("[]", "[*a, *a]", 60),
        ("{k: 1}", "{<<: *a, x: [*a], z: *a}", 40),
        ("x" * 10**6, "[*a, *a]", 6),
    ],
    ids=["lists", "merges", "text"],
)
def test_alias_budget(first, step, count):
    steps = (f"- &a{n + 1} {step.replace('*a', f'*a{n}')}\n" for n in range(count))
    assert "YAML aliases expand past the limit" in error_of(f"- &a0 {first}\n" + "".join(steps))


def test_depth_limit_holds_through_an_alias():
    deep = "[" * 99 + "]" * 99
    first, second = value_of(f"- &a {deep}\n- *a")
    assert first == second
    assert error_of(f"- &a {deep}\n- [*a]") == "2:4: nested more than the limit of 100 levels deep"
