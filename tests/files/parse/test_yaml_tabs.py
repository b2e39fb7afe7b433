import pytest

from tests.files.parsed import value_of
from toolschema.errors import InputError

CLEAN = ["a:", "  b: 1", "  c: 'x'", "  d:", "    - [2]", "e: {f: 3,", "  g: 4}"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("idle", ["\t", " \t", "    \t\t ", "\t# why", "  \t # why"])
def test_a_tab_on_a_blank_or_comment_line_changes_nothing(idle, line_end):
    for index in range(len(CLEAN) + 1):
        text = line_end.join([*CLEAN[:index], idle, *CLEAN[index:]])
        assert value_of(text) == value_of("\n".join(CLEAN))


@pytest.mark.parametrize(
    ("block", "text"),
    [
        ("|\n  x\n  \t\n  \t# y\n", "x\n\t\n\t# y\n"),
        ("|- # why\n\t\n  x\n  \t# y\n", "\nx\n\t# y"),
        ("|1\n   x\n \t# y\n", "  x\n\t# y\n"),
        ("|1\n \t\n", "\t\n"),
        (">\n  x\n \t\n  y\n\t\n", "x\ny\n"),
        ("|\n\t\n", ""),
    ],
)
def test_block_text_keeps_the_tabs_past_its_margin(block, text):
    assert value_of(f"a: {block}b: 1\n\t# end") == {"a": text, "b": 1}


@pytest.mark.parametrize("line", ["\t\t\t# Heading or comment", "\t\t\t"])
def test_tabs_that_may_be_block_text_are_refused(line):
    with pytest.raises(InputError, match="3:1: a tab in the indentation"):
        value_of(f"a: |\n  x\n{line}\nb: 1")


@pytest.mark.parametrize("above", ["", "  z: |\n    x\n"])
@pytest.mark.parametrize("idle", ["\t\t\t", "\t# why"])
def test_a_comment_that_ends_in_a_bar_starts_no_block(above, idle):
    text = f"a:\n{above}  # | p | q |\n  b: 1\n{{}}\n  c: 2"
    assert value_of(text.format(idle)) == value_of(text.format(""))


def test_quoted_text_that_looks_like_a_comment_keeps_its_inner_tab():
    assert value_of("a: 'x\n  # y\tz'") == {"a": "x # y\tz"}
