"""A tool call: a valid one, or one that cannot be carried out."""

from dataclasses import dataclass
from typing import Any

from toolschema.errors import Error


@dataclass(frozen=True, slots=True)
class Call:
    """`id` is the vendor's, where it gives one."""

    name: str
    arguments: dict[str, Any]
    id: str | int | None = None


class InvalidCall(Error):
    """A call that cannot be carried out. Its text is written for the model, to try again.

    `name`, `arguments` and `id` are as they came.
    """

    def __init__(
        self, message: str, name: str = "", arguments: Any = None, id: str | int | None = None
    ) -> None:
        super().__init__(message, name, arguments, id)
        self.message = message
        self.name = name
        self.arguments = arguments
        self.id = id

    def __str__(self) -> str:
        return self.message
