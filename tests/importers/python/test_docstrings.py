import pytest

from toolschema.importers.python.docstrings import read_docstring


@pytest.mark.parametrize(
    "sections",
    [
        "Args:\n    id: Its\n        number.\n\nReturns:\n    Nothing.\n\nWarning: It is final.",
        "Parameters\n----------\nid : int\n    Its number.\n\nWarning\n-------\nIt is final.",
        ":param id: Its\n    number.\n:returns: Nothing.\n\nWarning: It is final.",
        "Warning: It is final.\n\n@param id: Its number.",
    ],
)
def test_prose_around_the_sections_is_kept(sections):
    assert read_docstring(f"Delete an order.\n\n{sections}") == (
        "Delete an order.\n\nWarning: It is final.",
        {"id": "Its number."},
    )


def test_only_running_text_is_unwrapped():
    kept = "\n1. one\n2. two\n```\na\nb\n```"
    assert read_docstring(f"Run\n`this`:{kept}") == (f"Run `this`:{kept}", {})


def test_a_section_that_cannot_be_read_stays_in_the_prose():
    text = "Delete an order.\n\nArgs:\n    id - its number"
    assert read_docstring(text) == (text, {})
