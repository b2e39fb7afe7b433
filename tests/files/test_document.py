import json

import pytest

from toolschema.files.read import document_from_data, parse_document

YAML = """\
base: &base
  type: string
tools:
  - name: 😀
    list: [😀, {a: 1}]
    alias: *base
    merged:
      <<: [{first: 1}, *base]
      own: 1
"""
JSON = '{\n  "a": ["😀,]", {"\\u0062": 1}],\n  "c": 2\n}'


@pytest.mark.parametrize(
    ("name", "text", "path", "position"),
    [
        ("t.yaml", YAML, (), (1, 1)),
        ("t.yaml", YAML, ("tools", 0), (4, 5)),
        ("t.yaml", YAML, ("tools", 0, "list", 1, "a"), (5, 16)),
        ("t.yaml", YAML, ("tools", 0, "list", 9, "a"), (5, 5)),
        ("t.yaml", YAML, ("tools", 0, "name", "a"), (4, 5)),
        ("t.yaml", YAML, ("tools", 0, "alias", "type"), (2, 3)),
        ("t.yaml", YAML, ("tools", 0, "merged", "type"), (2, 3)),
        ("t.yaml", YAML, ("tools", 0, "merged", "first"), (8, 13)),
        ("t.yaml", YAML, ("tools", 0, "merged", "own"), (9, 7)),
        ("t.yaml", "a: 1\n---\n---\nb: 2", (1, "b"), (4, 1)),
        ("t.yaml", "", ("a",), (1, 1)),
        ("t.json", JSON, ("a", 1, "b"), (2, 17)),
        ("t.json", JSON, ("c", "none"), (3, 3)),
        ("t.json", JSON, ("a", 2), (2, 3)),
        ("t.json", "", ("a",), (1, 1)),
        ("t.jsonl", '{"a": 1}\r\n{"b": 2}\r\n', (1, "b"), (2, 2)),
    ],
)
def test_position(name, text, path, position):
    assert parse_document(text.encode(), name).position(path) == position


def test_positions_far_into_a_file_and_in_any_order():
    document = parse_document(json.dumps(list(range(2000)), indent=1).encode(), "t.json")
    assert [document.position((n,)) for n in (1999, 3, 700)] == [(2001, 2), (5, 2), (702, 2)]


def test_position_through_a_long_chain_of_merges():
    text = "- &a0 {k: 1}\n" + "".join(f"- &a{n + 1} {{<<: *a{n}}}\n" for n in range(2000))
    assert parse_document(text.encode(), "t.yaml").position((2000, "k")) == (1, 8)


def test_excerpt_underlines_a_key_or_an_item():
    document = parse_document(b"key: [one, three]\r\nlist:\r\n  - a: 1\r\n    b: 2\r\n", "t.yaml")
    assert document.excerpt(("key",)) == ("key: [one, three]", 1, 3)
    assert document.excerpt(("key", 1)) == ("key: [one, three]", 12, 5)
    assert document.excerpt(("list", 0)) == ("  - a: 1", 5, 4)
    assert parse_document(b"a: 1\n---\nb: 2", "t.yaml").excerpt(()) == ("a: 1", 1, 4)


def test_excerpt_is_a_window_on_a_long_line():
    text = json.dumps({"a": "x" * 500, "key": "y" * 500})
    line, column, width = parse_document(text.encode(), "t.json").excerpt(("key",))
    assert line[column - 1 :][:width] == '"key"'
    assert (line[:4], line[-4:], len(line)) == ("...x", "y...", 166)


def test_parsed_data_has_no_positions():
    document = document_from_data({"a": 1})
    assert (document.position(("a",)), document.excerpt(("a",))) == (None, None)
