"""Terminal colours, named for what they mark."""

from collections.abc import Callable
from typing import Literal, TypeAlias

Role: TypeAlias = Literal["error", "warning", "note", "good", "strong", "faint"]
Paint: TypeAlias = Callable[[str, Role], str]

_CODES: dict[Role, str] = {
    "error": "1;31",
    "warning": "1;33",
    "note": "1;36",
    "good": "32",
    "strong": "1",
    "faint": "2",
}


def coloured(text: str, role: Role) -> str:
    """The `Paint` that writes ANSI colour codes."""
    return f"\x1b[{_CODES[role]}m{text}\x1b[0m"


def plain(text: str, role: Role) -> str:
    """The `Paint` for output without colour."""
    return text
