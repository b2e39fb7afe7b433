"""The string formats that are validated, a little more leniently than their RFCs ask.

Any other format is only an annotation.
"""

import re
from typing import NamedTuple


class Format(NamedTuple):
    """`pattern` must match the whole string, and means the same in Python and JavaScript."""

    pattern: str
    noun: str
    example: str


_LEAP_YEAR = "(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)"
_MONTH_AND_DAY = (
    "(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])"
    "|(?:0[13-9]|1[0-2])-(?:29|30)"
    "|(?:0[13578]|1[02])-31)"
)
_DATE = f"(?:[0-9]{{4}}-{_MONTH_AND_DAY}|{_LEAP_YEAR}-02-29)"
_HOUR = "(?:[01][0-9]|2[0-3])"
_MINUTE = "[0-5][0-9]"
_SECONDS = r"(?::(?:[0-5][0-9]|60)(?:\.[0-9]+)?)"
_OFFSET = f"(?:[Zz]|[+-]{_HOUR}(?::?{_MINUTE})?)"

_HEX = "[0-9A-Fa-f]"
_BYTE = "(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])"
_IPV4 = rf"{_BYTE}(?:\.{_BYTE}){{3}}"
_NO_SPACE_OR_AT = r"[^\x00-\x20@]+"


def _ipv6() -> str:
    """Build RFC 3986's grammar: eight groups, or at most seven around one `::`."""
    group = f"{_HEX}{{1,4}}"
    last_two = f"(?:{group}:{group}|{_IPV4})"
    tails = ["", group, *(f"(?:{group}:){{{count}}}{last_two}" for count in range(7))]
    forms = [tails[8], f"::{tails[7]}"]
    forms += [f"(?:(?:{group}:){{0,{6 - after}}}{group})?::{tails[after]}" for after in range(7)]
    return "|".join(forms)


FORMATS = {
    "date": Format(_DATE, "a date", "2026-03-01"),
    "date-time": Format(
        f"{_DATE}[Tt ]{_HOUR}:{_MINUTE}{_SECONDS}{_OFFSET}?",
        "a date and time",
        "2026-03-01T09:30:00Z",
    ),
    "time": Format(f"{_HOUR}:{_MINUTE}{_SECONDS}?{_OFFSET}?", "a time", "09:30:00"),
    "uuid": Format(
        f"{_HEX}{{8}}(?:-{_HEX}{{4}}){{3}}-{_HEX}{{12}}",
        "a UUID",
        "123e4567-e89b-12d3-a456-426614174000",
    ),
    "email": Format(
        f'(?:"[^"]+"|{_NO_SPACE_OR_AT})@{_NO_SPACE_OR_AT}', "an email address", "ann@example.com"
    ),
    "ipv4": Format(_IPV4, "an IPv4 address", "192.0.2.1"),
    "ipv6": Format(_ipv6(), "an IPv6 address", "2001:db8::1"),
    "uri": Format(r"[A-Za-z][A-Za-z0-9+.-]*:[\s\S]*", "a URI", "https://example.com/page"),
}


def has_format(text: str, name: str) -> bool:
    """Whether `text` is in the format `name`. Any text is in a format that is not checked."""
    return name not in FORMATS or re.fullmatch(FORMATS[name].pattern, text) is not None
