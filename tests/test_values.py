import pytest

from toolschema.values import compact, hash_key, json_type, to_pointer


def test_kinds_are_the_narrowest():
    values = [None, True, 3, 3.0, 2.5, "", [], {}]
    kinds = "null boolean integer integer number string array object"
    assert [*map(json_type, values)] == kinds.split()


@pytest.mark.parametrize(
    ("first", "second", "equal"),
    [
        (1, 1.0, True),
        (1, True, False),
        ([0], [False], False),
        ([], {}, False),
        ([1, 2], [2, 1], False),
        ({"a": 1, "b": [2]}, {"b": [2.0], "a": 1}, True),
    ],
)
def test_identity_is_json_equality(first, second, equal):
    assert (len({hash_key(first), hash_key(second)}) == 1) is equal


def test_pointers_escape_their_steps():
    assert [to_pointer(()), to_pointer(("a/b", 0, "~1"))] == ["", "/a~1b/0/~01"]


def test_compact_text_keeps_letters():
    assert compact({"é": [1, None]}) == '{"é":[1,null]}'
