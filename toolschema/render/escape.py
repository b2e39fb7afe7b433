"""Users' text, made safe to show."""

import re

# Python calls these printable, but they draw nothing: fillers and variation selectors.
# U+FE0E and U+FE0F, which only choose an emoji's style, are left alone.
_BLANK = frozenset(
    map(
        chr,
        (0x34F, 0x115F, 0x1160, 0x3164, 0xFFA0, *range(0xFE00, 0xFE0E), *range(0xE0100, 0xE01F0)),
    )
)


def printable(text: str) -> str:
    """Put `text` on one line, with control and invisible characters written as escapes."""
    if text.isprintable() and (text.isascii() or _BLANK.isdisjoint(text)):
        return text
    text = re.sub("[\udc80-\udcff]+", _file_name, text)
    return "".join(
        [char if char.isprintable() and char not in _BLANK else ascii(char)[1:-1] for char in text]
    )


def _file_name(undecoded: re.Match[str]) -> str:
    """Decode the bytes of a file's name that Python keeps as surrogates in an ASCII locale."""
    return undecoded[0].encode(errors="surrogateescape").decode(errors="surrogateescape")
