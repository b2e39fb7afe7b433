import datetime
import ipaddress
import itertools

import pytest

from toolschema.schema.formats import FORMATS, has_format


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_takes_its_example_and_no_plain_word(name):
    assert has_format(FORMATS[name].example, name)
    assert not has_format("tomorrow", name)
    assert not has_format("", name)


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("date", "2024-02-29", "2026-03-01\n"),
        ("date", "2026-03-01", "2026-03-01T09:30:00Z"),
        ("date-time", "2026-03-01T09:30:00", "2026-03-01"),
        ("date-time", "2026-03-01 09:30:00.25+0200", "2026-03-01T24:00:00Z"),
        ("time", "09:30", "9:30"),
        ("time", "23:59:60-08:00", "09:60"),
        ("uuid", "123E4567-E89B-12D3-A456-426614174000", "123e4567e89b12d3a456426614174000"),
        ("email", "zoë+tag@localhost", "Ann <ann@example.com>"),
        ("email", '"ann lee"@example.com', "a@example.com,b@example.com"),
        ("ipv4", "255.0.0.1", "192.0.2.256"),
        ("uri", "https://example.com/a b", "example.com/a"),
        ("uri", "mailto:ann@example.com", "/a:b"),
    ],
)
def test_formats_as_people_use_them(name, good, bad):
    assert (has_format(good, name), has_format(bad, name)) == (True, False)


def test_an_unknown_format_takes_anything():
    assert has_format("tomorrow", "shelf-mark")


def parses(parse, text):
    try:
        parse(text)
    except ValueError:
        return False
    return True


def test_a_date_is_a_day_of_the_calendar():
    for year, month, day in itertools.product((1900, 2000, 2024, 2026), range(14), range(33)):
        text = f"{year}-{month:02}-{day:02}"
        assert has_format(text, "date") == parses(datetime.date.fromisoformat, text), text


def test_ipv6_agrees_with_the_standard_library():
    for before, gap, after, last in itertools.product(
        range(9), (":", "::"), range(9), ([], ["192.0.2.1"])
    ):
        text = ":".join(["a1"] * before) + gap + ":".join(["0"] * after + last)
        assert has_format(text, "ipv6") == parses(ipaddress.IPv6Address, text), text
