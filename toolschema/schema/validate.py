"""Whether a value fits a schema and, if not, why. The formats in `formats.py` are checked."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from toolschema.schema.fast_validator import FastValidator, Undecided
from toolschema.schema.node import Definitions, Keywords
from toolschema.schema.validation_scope import validation_scope
from toolschema.values import Json, KeyPath

if TYPE_CHECKING:
    from toolschema.schema.full_validator import FullValidator
    from toolschema.schema.places import Place


class Violation(NamedTuple):
    """One thing wrong with a value. `message` follows its name: "must be at most 9, not 12"."""

    path: KeyPath
    message: str

    def sentence(self, whole: str) -> str:
        """Return the message after the value's path, or after `whole` where the path is empty."""
        steps = "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in self.path)
        subject = f"`{steps.removeprefix('.')}`" if self.path else whole
        return f"{subject} {self.message}"


class Validator:
    """Checks values against a root schema or any schema in it. May raise `SlowPattern`."""

    def __init__(self, root: Keywords, definitions: Definitions) -> None:
        self._root = root
        self._definitions = definitions
        self._fast = FastValidator(definitions)

    def fits(self, schema: Keywords, value: Json) -> bool:
        try:
            return self._fast.fits(schema, value)
        except Undecided:
            return self._full.fits(schema, value)

    def violations(self, schema: Keywords, value: Json) -> list[Violation]:
        """List the first few reasons why `value` does not fit. Empty if it fits."""
        if self.fits(schema, value):
            return []
        with validation_scope():
            return [Violation(*found) for found in self._full.explain(schema, value)]

    def argument_violations(self, arguments: Json) -> list[Violation]:
        """List what is wrong with a call's arguments: undeclared keys, then other violations."""
        found = [Violation(*key) for key in self.root_place.undeclared_keys(arguments)]
        undeclared = {violation.path for violation in found}
        refused = self.violations(self._root, arguments)
        return found + [violation for violation in refused if violation.path not in undeclared]

    @cached_property
    def root_place(self) -> "Place":
        from toolschema.schema.places import root_place

        return root_place(self._root, self._definitions)

    @cached_property
    def _full(self) -> "FullValidator":
        from toolschema.schema.full_validator import FullValidator

        return FullValidator(self._definitions)
