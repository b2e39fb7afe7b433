"""One difference between two versions of a set of tools."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal, TypeAlias

from toolschema.values import Json

Kind: TypeAlias = Literal["breaking", "unknown", "behavioural", "safe"]
KINDS: tuple[Kind, ...] = ("breaking", "unknown", "behavioural", "safe")  # worst first
Part: TypeAlias = Literal["tool", "parameters", "returns"]


class _Absent(Enum):
    ABSENT = "absent"


ABSENT = _Absent.ABSENT  # null is a value, as in `default: null`


@dataclass(frozen=True, slots=True)
class Change:
    """One difference, as it is reported.

    The place is in the new version or, for what was removed, in the old one.
    """

    kind: Kind
    tool: str
    part: Part
    path: str  # within the part, such as `filter.tags[]`
    message: str
    old: Json
    new: Json
    file: str
    line: int | None
    column: int | None

    def to_dict(self) -> dict[str, Json]:
        fields = {name: getattr(self, name) for name in self.__slots__}
        return {name: value for name, value in fields.items() if value is not ABSENT}
