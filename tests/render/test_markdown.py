import pytest

from toolschema.render import markdown


@pytest.mark.parametrize(
    ("words", "written"),
    [
        ("plain words, 3.5 of them", "plain words, 3.5 of them"),
        ("<b>*x*</b> &amp; [a](b)", r"\<b\>\*x\*\</b\> \&amp; \[a\](b)"),
        ("- one\n\n# two", r"\- one \# two"),
        (
            "ask @team about #12 at https://a.example",
            "ask `@team` about `#12` at `https://a.example`",
        ),
        (":tada:", r"\:tada:"),
        ("\x1b", r"\\x1b"),
    ],
)
def test_text_stays_text(words, written):
    assert markdown.text(words) == written


def test_nothing_ends_a_code_span():
    assert markdown.code("a``b\n\n<i>`") == "``` a``b <i>` ```"
    assert markdown.code("") == ""


def test_a_message_keeps_its_names_as_code():
    assert markdown.message("`a_b` is *not* `<c>`") == r"`a_b` is \*not\* `<c>`"
    assert markdown.message("Not `a`. Against `main`.") == "Not `a`. Against `main`."
    assert markdown.message("`a`<i>`b`") == r"\`a\`\<i\>\`b\`"


def test_a_bar_does_not_end_a_cell():
    assert markdown.table(["A"], [[markdown.code("x|y")]]) == "| A |\n| --- |\n| `x\\|y` |"
