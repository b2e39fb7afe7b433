"""Whether a value fits a schema and, if not, why. `format` is an annotation."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from toolschema.schema.fast_validator import FastValidator
from toolschema.schema.node import Definitions, Keywords
from toolschema.values import Json, KeyPath

if TYPE_CHECKING:
    from toolschema.schema.validator import FullValidator


class Violation(NamedTuple):
    """`complaint` follows the name of the value at `path`: "must be at most 9, not 12"."""

    path: KeyPath
    message: str

    def sentence(self, whole: str) -> str:
        """With `whole` as the name of the value that was checked."""
        steps = "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in self.path)
        subject = f"`{steps.removeprefix('.')}`" if self.path else whole
        return f"{subject} {self.message}"


class Validator:
    """Checks values against a root schema or any schema in it. May raise `SlowPattern`."""

    def __init__(self, root: Keywords, definitions: Definitions) -> None:
        self._root = root
        self._definitions = definitions

    def fits(self, schema: Keywords, value: Json) -> bool:
        return self._plainly_fits(schema, value) or self._full.fits(schema, value)

    def violations(self, schema: Keywords, value: Json) -> list[Violation]:
        if self._plainly_fits(schema, value):
            return []
        return [Violation(*found) for found in self._full.complaints(schema, value)]

    def _plainly_fits(self, schema: Keywords, value: Json) -> bool:
        return FastValidator(self._definitions).fits(schema, value)

    @cached_property
    def _full(self) -> "FullValidator":
        from toolschema.schema.validator import FullValidator

        return FullValidator(self._root, self._definitions)
