import pytest

from tests.support import findings_of, obj, tool


def limited(description, **keywords):
    return obj(limit={"type": "integer", "description": description, **keywords})


def found(description, **keywords):
    return findings_of("missing-range", tool(parameters=limited(description, **keywords)))


@pytest.mark.parametrize(
    ("description", "keywords", "added"),
    [
        ("Results (1-50)", {}, {"minimum": 1, "maximum": 50}),
        ("Results (1-50)", {"exclusiveMinimum": 0}, {"maximum": 50}),
        ("Must be between 1 and 100.", {}, {"minimum": 1, "maximum": 100}),
        ("Number of results, 1 to 100", {}, {"minimum": 1, "maximum": 100}),
        ("Number of results 1-100", {}, {"minimum": 1, "maximum": 100}),
        ("Forecast for 1-14 days.", {}, {"minimum": 1, "maximum": 14}),
        ("A rating from 1 to 5 stars.", {}, {"minimum": 1, "maximum": 5}),
        ("Tilt, from -1.5 to 1.5.", {"type": "number"}, {"minimum": -1.5, "maximum": 1.5}),
        ("Rows (default: 10, max: 1,000)", {}, {"maximum": 1000}),
        ("Page, at least 1.", {"type": ["integer", "null"]}, {"minimum": 1}),
        ("Rows (max 50). Typical: 5-10.", {}, {"maximum": 50}),
    ],
)
def test_the_fix_adds_the_bounds_that_are_missing(description, keywords, added):
    [finding] = found(description, **keywords)
    assert {edit.path[-1]: edit.value for edit in finding.diagnostic.fix.edits} == added
    assert not finding.diagnostic.fix.safe


@pytest.mark.parametrize(
    ("description", "keywords"),
    [
        ("Results (1-50)", {"minimum": 1, "maximum": 50}),
        ("Results (1-50)", {"type": "string"}),
        ("Results (1-50)", {"default": 0}),
        ("Results (1-50), or -1 for all.", {}),
        ("Results (1-50). 0 means no limit.", {}),
        ("Results, e.g. 5-10.", {}),
        ("Use 15-20 for a wide search.", {}),
        ("Milliseconds, at most 30 seconds.", {}),
        ("Milliseconds, between 1 and 30 seconds.", {}),
        ("Free plan: max 10. Paid plan: max 100.", {}),
        ("Seconds since the start of 1970-01-01.", {}),
        ("Season (2025-26)", {}),
        ("Floor. The lift stops at 3 and 7.", {}),
    ],
)
def test_a_number_that_is_not_a_firm_bound_passes(description, keywords):
    assert not found(description, **keywords)


def test_an_open_end_has_no_fix():
    [finding] = found("From 0 to 10 (exclusive).")
    assert finding.diagnostic.fix is None


def test_a_vendors_own_file_is_asked_only_for_what_the_vendor_takes():
    source = {"name": "list_rows", "input_schema": limited("Rows (1-50)")}
    assert findings_of("missing-range", [source])
    assert not findings_of("missing-range", [{**source, "strict": True}])
