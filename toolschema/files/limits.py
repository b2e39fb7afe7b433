"""Limits on the size, depth and numbers of parsed input, and the error for invalid input."""

import json
import math
import sys

from toolschema.values import Json, compact

MAX_BYTES = 50 * 1024 * 1024
MAX_DEPTH = 100
MAX_NODES = 4_000_000  # keys and values; parsing takes up to 260 bytes of memory for each
MAX_REPEATED_VALUES = 1_000_000

TOO_LARGE = "the file is larger than the limit of 50 MB"
TOO_MANY_NODES = f"the file holds more than the limit of {MAX_NODES:,} keys and values"
TOO_DEEP = f"nested more than the limit of {MAX_DEPTH} levels deep"
FENCE = "a Markdown code fence; keep only what is inside it"
HUGE_NUMBER = "this number is too large for JSON; quote it if it is text"
LONE_SURROGATE = "half of a surrogate pair is not a character; write the whole pair or remove it"


class ParseError(Exception):
    """Invalid input, with the offset in its text if that is known."""

    def __init__(self, cause: str, offset: int | None = None) -> None:
        super().__init__(cause, offset)
        self.cause = cause
        self.offset = offset


def quoted(token: str, longest: int = 40) -> str:
    """Show a piece of the input in backticks, on one short line."""
    printable = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in token[:longest])
    return f"`{printable}...`" if len(token) > longest else f"`{printable}`"


def finite_float(token: str) -> float:
    """Parse a float, and refuse one that overflows."""
    if math.isinf(number := float(token)):
        raise ParseError(HUGE_NUMBER)
    return number


def finite_int(token: str, base: int = 10) -> int:
    """Parse an integer that fits in a float, since validators and vendors turn it into one."""
    if len(token) > 400 or abs(number := int(token, base)) > sys.float_info.max:
        raise ParseError(HUGE_NUMBER)
    return number


class RepeatCounter:
    """Limits the size that repeated values would have once expanded, without expanding them.

    A few lines of YAML aliases, or of shared Python lists, can stand for billions of values.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._values = 0
        self._characters = 0
        # Each container is held with its size, so that its id is not reused.
        self._sizes: dict[int, tuple[Json, tuple[int, int, int]]] = {}

    def add(self, value: Json, depth: int) -> None:
        """Count one more use of `value`, inside `depth` containers."""
        values, characters, height = self._size(value)
        self._values += values
        self._characters += characters
        if depth + height > MAX_DEPTH:
            raise ParseError(TOO_DEEP)
        if self._values > MAX_REPEATED_VALUES or self._characters > MAX_BYTES:
            raise ParseError(
                f"{self._name} expand past the limit of {MAX_REPEATED_VALUES:,} values "
                "or 50 MB; share schemas with `$defs` and `$ref`"
            )

    def expanded(self, value: Json) -> Json:
        """Give a copy of `value` in which no container is shared, or `value` itself if none is."""
        return json.loads(compact(value)) if self._sizes else value

    def _size(self, value: Json) -> tuple[int, int, int]:
        """Count the values, the characters and the levels of `value`."""
        if not isinstance(value, dict | list):
            return 1, len(value) if isinstance(value, str) else 0, 0
        if id(value) not in self._sizes:
            keys, members = (value, value.values()) if isinstance(value, dict) else ((), value)
            own = 1, sum(map(len, keys)), 0
            values, characters, heights = zip(own, *map(self._size, members), strict=True)
            self._sizes[id(value)] = value, (sum(values), sum(characters), max(heights) + 1)
        return self._sizes[id(value)][1]
