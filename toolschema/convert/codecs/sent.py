"""The schemas that a vendor is sent, as its codecs need them."""

from functools import cached_property

from toolschema.schema.node import ROOT_REF, Keywords
from toolschema.schema.validate import Validator


class SentSchemas:
    """The lowered definitions by `$ref`, including the root. Lowering adds them one by one."""

    def __init__(self) -> None:
        self.definitions: dict[str, Keywords] = {}

    @cached_property
    def validator(self) -> Validator:
        """A validator for the sent schemas. Use it only after lowering is complete."""
        return Validator(self.definitions[ROOT_REF], self.definitions)
