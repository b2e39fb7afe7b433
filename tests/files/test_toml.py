import pytest

from toolschema.errors import InputError
from toolschema.files.toml import parse_toml, read_toml

TEXT = """\
# to = "a comment"
targets = ["gemini", "to", 3]

[[build]]
to = "gemini"

[[build]]
output = "café"
"to" = "openai"
"""


@pytest.mark.parametrize(
    ("path", "position"),
    [
        (("targets",), (2, 1)),
        (("targets", 1), (2, 23)),
        (("targets", 2), (2, 1)),
        (("build", 0, "to"), (5, 1)),
        (("build", 1), (8, 1)),
        (("build", 1, "to"), (9, 2)),
        (("build", 1, "missing"), (8, 1)),
        (("missing",), None),
    ],
)
def test_position(path, position):
    assert parse_toml(TEXT, "t.toml").position(path) == position


def test_an_error_has_the_place_of_its_path():
    error = parse_toml(TEXT, "t.toml").error("no such target", ("build", 0, "to"))
    assert str(error) == "t.toml:5:1: no such target"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    file = tmp_path / "t.toml"
    file.write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    toml = read_toml(file)
    assert toml.table["build"][1] == {"output": "café", "to": "openai"}
    assert toml.position(("build", 1)) == (8, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a = 1\nb = True", "t.toml:2:5: not valid TOML: `true` and `false` are in lower case"),
        ("a = \u201cb\u201d", 't.toml:1:5: not valid TOML: a curly quote; write `"`'),
        (
            "a = 1\rb = 2",
            "t.toml:1:6: not valid TOML: lines end in CR alone; save the file with LF or CRLF",
        ),
        ("a = 1\na = 2\n", "t.toml:2:6: not valid TOML: cannot overwrite a value"),
        ("a = [", "t.toml: not valid TOML: invalid value (at end of document)"),
        ("a = " + "[" * 5000, "t.toml: nested more than the limit of 100 levels deep"),
    ],
)
def test_syntax_errors(text, message):
    with pytest.raises(InputError) as raised:
        parse_toml(text, "t.toml")
    assert str(raised.value) == message
