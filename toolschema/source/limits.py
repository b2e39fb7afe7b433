"""What a value may be, and how large and deep it may get."""

import math
import re
import sys
from collections.abc import Mapping

from toolschema.values import Json

MAX_BYTES = 50 * 1024 * 1024
MAX_DEPTH = 100
MAX_REPEATED_VALUES = 1_000_000

TOO_LARGE = "the file is larger than the limit of 50 MB"
TOO_DEEP = f"nested more than the limit of {MAX_DEPTH} levels deep"
HUGE_NUMBER = "this number is too large for JSON; quote it if it is text"
LONE_SURROGATE = "half of a surrogate pair is not a character; write the whole pair or remove it"

_SURROGATE = re.compile("[\ud800-\udfff]")


class Refusal(Exception):
    """Why input is not read, and the offset in its text where that is known."""

    def __init__(self, cause: str, offset: int | None = None) -> None:
        super().__init__(cause, offset)
        self.cause = cause
        self.offset = offset


def quoted(token: str, longest: int = 40) -> str:
    """A piece of the input in backticks, on one short line."""
    printable = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in token[:longest])
    return f"`{printable}{'...' * (len(token) > longest)}`"


def finite_float(token: str) -> float:
    if math.isinf(number := float(token)):
        raise Refusal(HUGE_NUMBER)
    return number


def finite_int(token: str, base: int = 10) -> int:
    """Validators and vendors turn integers into floats, so an integer must fit in one."""
    if len(token) > 400 or abs(number := int(token, base)) > sys.float_info.max:
        raise Refusal(HUGE_NUMBER)
    return number


class Copier:
    """Makes plain JSON copies, and keeps count of what is copied more than once.

    A few lines of YAML aliases, or of shared Python lists, can stand for billions of values.
    """

    def __init__(self, repeats: str) -> None:
        self.path: list[str | int] = []  # after a refusal, where it happened
        self._repeats = repeats
        self._values = 0
        self._characters = 0
        self._seen: dict[int, object] = {}  # holds each object, so that its id is not reused
        self._open: set[int] = set()

    def copy(self, value: object, depth: int = 0, repeated: bool = False) -> Json:
        """A copy of `value` to stand inside `depth` containers."""
        if repeated:
            self._spend(1, len(value) if isinstance(value, str) else 0)
        if isinstance(value, str):
            return _text(value)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int | float):
            return _number(value)
        if not isinstance(value, dict | list | tuple | Mapping):
            raise Refusal(f"a value of type {type(value).__name__} is not JSON")
        if id(value) in self._open:
            raise Refusal("the data contains itself; use `$ref` for a recursive schema")
        if depth >= MAX_DEPTH:
            raise Refusal(TOO_DEEP)
        repeated = repeated or id(value) in self._seen
        self._seen[id(value)] = value
        self._open.add(id(value))
        if isinstance(value, list | tuple):
            result: Json = [self._member(*pair, depth, repeated) for pair in enumerate(value)]
        else:
            result = self._mapping(value, depth, repeated)
        self._open.remove(id(value))
        return result

    def _mapping(self, value: Mapping[object, object], depth: int, repeated: bool) -> Json:
        result = {}
        for key, member in value.items():
            name = _key(key)
            if name in result:
                raise Refusal(f"duplicate key {quoted(name)}")
            if repeated:
                self._spend(0, len(name))
            result[name] = self._member(name, member, depth, repeated)
        return result

    def _member(self, step: str | int, value: object, depth: int, repeated: bool) -> Json:
        self.path.append(step)
        result = self.copy(value, depth + 1, repeated)
        self.path.pop()
        return result

    def _spend(self, values: int, characters: int) -> None:
        self._values += values
        self._characters += characters
        if self._values > MAX_REPEATED_VALUES or self._characters > MAX_BYTES:
            raise Refusal(
                f"{self._repeats} expand past the limit of {MAX_REPEATED_VALUES:,} values "
                "or 50 MB; share schemas with `$defs` and `$ref`"
            )


def _text(value: str) -> str:
    if not value.isascii() and _SURROGATE.search(value):
        raise Refusal(LONE_SURROGATE)
    return str.__str__(value)  # str() would give an enum member's name


def _number(value: int | float) -> int | float:
    if isinstance(value, int):
        if abs(value) > sys.float_info.max:
            raise Refusal(HUGE_NUMBER)
        return int(value)
    if not math.isfinite(value):
        raise Refusal(f"`{value}` is not a JSON number")
    return float(value)


def _key(key: object) -> str:
    if isinstance(key, str):
        return _text(key)
    if isinstance(key, int) and not isinstance(key, bool):
        return str(_number(key))  # such as an HTTP status
    raise Refusal(f"a key of type {type(key).__name__} is not JSON")
