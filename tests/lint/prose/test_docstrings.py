import pytest

from toolschema.lint.prose.docstrings import argument_entries


@pytest.mark.parametrize(
    ("block", "note"),
    [
        ("Args:\n    unit: Metres\n        or feet.\n    other: No.", "Metres\nor feet."),
        ("Args:\n    unit (tuple(str), optional): Metres.", "Metres."),
        ("Returns:\n    A depth.\n:param str unit: Metres.", "Metres."),
        ("@param {string} unit Metres.", "Metres."),
        ("Parameters\n----------\nunit : str\n    Metres.", "str\nMetres."),
        ("- `unit` (optional) - Metres.", "Metres."),
        ("1. **unit:** Metres.\nThat is all.", "Metres."),
        ("Returns:\n  unit: Feet.\nA remark.\nArguments:\n  unit: Metres.", "Metres."),
    ],
)
def test_each_style(block, note):
    assert argument_entries(f"Measure a well.\n\n{block}", {"unit"}) == {"unit": note}


@pytest.mark.parametrize(
    "text", ["Returns:\n  unit: Metres.", "## Example\nunit: m", "unit is metres", "Args:\n  unit:"]
)
def test_what_is_not_an_entry(text):
    assert argument_entries(text, {"unit"}) == {}
