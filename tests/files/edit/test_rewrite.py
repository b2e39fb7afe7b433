import pytest

from toolschema.files.edit import rewrite as rewrite_module
from toolschema.files.edit.rewrite import rewrite
from toolschema.files.read import document_from_data, parse_document
from toolschema.fix import Append, Fix, Put, Remove, Rename

NESTED = {"k": [{"x": 1, "z": ["p", "q"]}]}
LONG = ["a" * 40, "b" * 40]


def run(text, *edits, name="t.yaml"):
    """Each edit is a fix of its own. Returns the new text and the edits that were left out."""
    fixes = [edit if isinstance(edit, Fix) else Fix((edit,)) for edit in edits]
    new, applied = rewrite(parse_document(text.encode(), name), fixes)
    made = set(map(id, applied))
    return new, [edit for edit, fix in zip(edits, fixes, strict=True) if id(fix) not in made]


@pytest.mark.parametrize(
    ("before", "edits", "after"),
    [
        ("a: 1  # one\n", [Put(("a",), 2)], "a: 2  # one\n"),
        ("a:\nb:  # c\n", [Put(("a",), 1), Put(("b",), 2)], "a: 1\nb: 2  # c\n"),
        ("a: 'x'\nb: \"x\"\n", [Put(("a",), "it's"), Put(("b",), "y")], "a: 'it''s'\nb: \"y\"\n"),
        ("a: 1\n", [Put(("b",), False), Put(("c",), ["x", 1])], "a: 1\nb: false\nc: [x, 1]\n"),
        ("a: 1\r\n", [Put(("b",), {"c": 1})], "a: 1\r\nb:\r\n  c: 1\r\n"),
        ("a: &x  # c\n  []\n", [Append(("a",), 1)], "a: &x  # c\n  [1]\n"),
        ("a: 1", [Put(("b",), 2)], "a: 1\nb: 2"),
        ("a: 1\n", [Put(("a",), LONG)], f"a:\n  - {LONG[0]}\n  - {LONG[1]}\n"),
        ("a: 1  # c\n", [Put(("a",), {"b": 1})], "a:  # c\n  b: 1\n"),
        ("a: {b: 1}\n", [Put(("a",), {"c": {"d": 1}})], "a: {c: {d: 1}}\n"),
        ("a:  # c\n  b: 1\n", [Put(("a",), 1)], "a: 1  # c\n"),
        ("a:\n- b\n", [Put(("a",), ["c", "d"])], "a:\n- c\n- d\n"),
        ("- 1\n-\n", [Put((0,), {"a": 1, "b": 2}), Put((1,), 3)], "- a: 1\n  b: 2\n- 3\n"),
        (
            "a:\n    b:\n    - 1\n",
            [Put(("c",), NESTED)],
            "a:\n    b:\n    - 1\nc:\n    k:\n    - x: 1\n      z: [p, q]\n",
        ),
        (
            "a:\n  b: 1\n  # about b\n\n# the end\n",
            [Put(("c",), 3), Put(("a", "d"), 2)],
            "a:\n  b: 1\n  d: 2\n  # about b\nc: 3\n\n# the end\n",
        ),
        ("a: |+\n  x\n\n", [Put(("b",), 1)], "a: |+\n  x\n\nb: 1\n"),
        ("a: |\n  x", [Put(("b",), 1)], "a: |-\n  x\nb: 1"),
        ("a: |\n  x\nb: 1", [Remove(("b",))], "a: |\n  x\n"),
        ("a: >\n  x\u200b\n  y\n", [Put(("a",), "x y\n")], "a: >\n  x\n  y\n"),
        ("a: |\n  x # y\nb: 1\n", [Put(("a",), "x\ty")], 'a: "x\\ty"\nb: 1\n'),
        ("a:\n  - 'x'  # c\n", [Append(("a",), "z")], "a:\n  - 'x'  # c\n  - 'z'\n"),
        ("a: [x]\n", [Append(("a",), "null"), Append(("a",), "b,c")], 'a: [x, "null", "b,c"]\n'),
        ("a: []\nb: {}\n", [Append(("a",), "x"), Put(("b", "c"), 1)], "a: [x]\nb: {c: 1}\n"),
        ("a: { b: 1 }\n", [Put(("a", "c"), "no")], 'a: { b: 1, c: "no" }\n'),
        ("[\n  x  # c\n]\n", [Append((), "z")], "[\n  x,  # c\n  z\n]\n"),
        ("[\n  x,  # c\n]\n", [Append((), "z")], "[\n  x,  # c\n  z,\n]\n"),
        ("[x, z, w]\n", [Remove((0,)), Remove((2,))], "[z]\n"),
        ("a: 1\n# about b\nb:\n  c: 2\nd: 3\n", [Remove(("b",))], "a: 1\n# about b\nd: 3\n"),
        ("- a: 1\n  b: 2\n  c: 3\n", [Remove((0, "a")), Remove((0, "b"))], "- c: 3\n"),
        ("- a: 1\n  # c\n  b: 2\n", [Remove((0, "a"))], "- \n  # c\n  b: 2\n"),
        ("a:  # c\n  - x\nb: 1\n", [Remove(("a", 0))], "a: []  # c\nb: 1\n"),
        ("- a: 1\n", [Remove((0, "a"))], "- {}\n"),
        ("a:\n  b: 1\n", [Remove(("a", "b")), Put(("a", "c"), 2)], "a:\n  c: 2\n"),
        ("'a': 1  # c\n", [Rename(("a",), "b"), Put(("a",), 2)], "'b': 2  # c\n"),
        ("a: 1\n---\nb: 2\n", [Put((0, "c"), 3), Put((1, "b"), 4)], "a: 1\nc: 3\n---\nb: 4\n"),
        ('{"a": 1}', [Put(("b",), "x\x85")], '{"a": 1, "b": "x\\u0085"}'),
        ("a: &unused\n  b: 1\n", [Put(("a", "c"), 2)], "a: &unused\n  b: 1\n  c: 2\n"),
        ("a: &x [1]\nb: *x\n", [Put(("b",), 2), Rename(("a",), "c")], "c: &x [1]\nb: 2\n"),
        (
            "a: &x {k: 1}\nb:\n  <<: *x\n  j: 1\n",
            [Put(("b", "k"), 2), Remove(("b", "j"))],
            "a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n",
        ),
    ],
)
def test_yaml(before, edits, after):
    assert run(before, *edits) == (after, [])


@pytest.mark.parametrize(
    ("before", "edits", "after"),
    [
        ('{"a":1}', [Put(("b",), NESTED)], '{"a":1,"b":{"k":[{"x":1,"z":["p","q"]}]}}'),
        (
            '{\r\n\t"a": 1\r\n}',
            [Put(("b",), {"c": [1, 2]})],
            '{\r\n\t"a": 1,\r\n\t"b": {\r\n\t\t"c": [1, 2]\r\n\t}\r\n}',
        ),
        ('{\n "a" : {}\n}', [Put(("a", "b"), 1)], '{\n "a" : {\n  "b" : 1\n }\n}'),
        ('{\n  "a": {"b": 1}\n}', [Put(("a",), {"c": 2})], '{\n  "a": {"c": 2}\n}'),
        ('{\n  "a": 1.0,\n  "b": 2\n}', [Remove(("b",))], '{\n  "a": 1.0\n}'),
        ('{\n  "a": [\n    1\n  ]\n}', [Remove(("a", 0))], '{\n  "a": []\n}'),
        ('{"a": 1}\n{"a": 2}\n', [Rename((1, "a"), "é")], '{"a": 1}\n{"é": 2}\n'),
        ('["\\u00e9"]', [Append((), "ü")], '["\\u00e9", "\\u00fc"]'),
    ],
)
def test_json(before, edits, after):
    assert run(before, *edits, name="t.json") == (after, [])


SHARED = "a: &x\n  k: {i: 1}\nb: *x\nc:\n  <<: *x\nd:\n  <<: [*x]\n  k: 2\n"


@pytest.mark.parametrize(
    ("text", "edit"),
    [
        (SHARED, Put(("a", "j"), 1)),
        (SHARED, Put(("a", "k", "i"), 2)),
        (SHARED, Put(("a",), 1)),
        (SHARED, Remove(("a",))),
        (SHARED, Put(("b", "j"), 1)),
        (SHARED, Put(("c", "k", "i"), 2)),
        (SHARED, Remove(("c", "k"))),
        (SHARED, Remove(("c", "<<"))),
        (SHARED, Remove(("d", "k"))),
        (SHARED, Rename(("d", "k"), "j")),
        ("a: 1  # c\nb: 2\n", Remove(("a",))),
        ("a:\n  # c\n  b: 2\n", Remove(("a",))),
        ("a:\n  b: 2  # c\n", Put(("a",), 1)),
        ("a: |  # c\n  x\n", Put(("a",), 1)),
        ("[x,  # c\n z]", Remove((0,))),
        ("a: 1\nb: 2\n", Rename(("a",), "b")),
        ("a: 1\n", Remove(("b",))),
        ("a: 1\n", Put(("b", "c"), 1)),
        ("a: 1\n", Put(("a", "c"), 1)),
        ("a: 1\n", Append((), 1)),
        ("a: 1\n", Put((), 1)),
        ("a: 1\n", Put(("a",), float("inf"))),
        ("a: 1\n", Fix(())),
        ("[1]", Put((1,), 1)),
        ("[1]", Rename((0,), "a")),
        ("a: 1\n---\nb: 2\n", Remove((0,))),
        ("a: 1  # c\nb: 2\n", Fix((Put(("b",), 3), Remove(("a",))))),
        ("a: {b: 1}\n", Fix((Put(("a", "b"), 3), Remove(("a",))))),
    ],
)
def test_fix_is_left_out(text, edit):
    assert run(text, edit) == (text, [edit])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (Put(("a",), 1), Put(("a",), 2)),
        (Put(("c",), 1), Put(("c",), 2)),
        (Remove(("a",)), Append(("a", "b"), 2)),
        (Append(("a", "b"), 2), Put(("a",), 1)),
        (Append(("a", "b"), 2), Append(("a", "b"), 2)),
        (Rename(("a",), "c"), Put(("c",), 1)),
        (Rename(("a",), "c"), Rename(("a",), "d")),
        (Rename(("a",), "c"), Remove(("a",))),
    ],
)
def test_the_earlier_of_two_overlapping_fixes_wins(first, second):
    text = "a:\n  b: [1]\n"
    alone, _ = run(text, first)
    assert alone != text
    assert run(text, first, second) == (alone, [second])


def test_only_the_fix_that_fails_verification_is_left_out():
    # A pair in a flow list has no braces, so a second key would become a second item.
    bad = Put(("a", 0, "j"), 2)
    good = [Put((key,), 1) for key in "bcde"]
    after = "a: [k: 1]\nb: 1\nc: 1\nd: 1\ne: 1\n"
    assert run("a: [k: 1]\n", *good[:2], bad, *good[2:]) == (after, [bad])


def test_a_fix_that_would_break_the_syntax_is_left_out():
    bad = Append((), float("nan"))
    assert run("[1]", bad, name="t.json") == ("[1]", [bad])


def test_thousands_of_fixes_are_verified_by_one_parse(monkeypatch):
    readings = []

    def counted(data, name):
        readings.append(name)
        return parse_document(data, name)

    monkeypatch.setattr(rewrite_module, "parse_document", counted)
    new, left_out = run("- a: 1\n" * 2000, *(Put((index, "b"), 2) for index in range(2000)))
    assert (new, left_out, len(readings)) == ("- a: 1\n  b: 2\n" * 2000, [], 1)


def test_parsed_data_has_no_text_to_fix():
    assert rewrite(document_from_data({"a": 1}), [Fix((Put(("a",), 2),))]) == ("", [])


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ('{"a": 1, /* c */ "b": 2,}', Put(("b",), 3), '{"a": 1, /* c */ "b": 3,}'),
        ('{"a": "//", "b": 2,}', Remove(("b",)), '{"a": "//",}'),
        ('[\n  "x" // c\n]', Append((), "z"), '[\n  "x", // c\n  "z"\n]'),
        ('[\n  "x", // c\n]', Append((), "z"), '[\n  "x", // c\n  "z",\n]'),
        ('{"a": 1, /* c */ "b": 2}', Remove(("b",)), '{"a": 1, /* c */ "b": 2}'),
        ('{"a": [1 /* c */]}', Put(("a",), 2), '{"a": [1 /* c */]}'),
    ],
)
def test_json_keeps_its_comments(before, edit, after):
    assert run(before, edit, name="t.jsonc")[0] == after
