"""The schemas that a vendor is sent, as its codecs need them."""

from functools import cached_property

from toolschema.schema.node import ROOT_REF, Keywords
from toolschema.schema.validate import Validator


class WireSchemas:
    """The lowered definitions by `$ref`, the root among them. They fill up during lowering."""

    def __init__(self) -> None:
        self.definitions: dict[str, Keywords] = {}

    @cached_property
    def validator(self) -> Validator:
        """For use once the lowering is complete."""
        return Validator(self.definitions[ROOT_REF], self.definitions)
