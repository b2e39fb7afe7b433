"""Schemas that fall back or are reshaped."""

import json

import toolschema
from tests.recorded import FIXTURES


def hard_conversion(target, reshape, strict=False):
    cases = json.loads((FIXTURES / "cases/hard-schemas.json").read_bytes())
    return toolschema.load(cases).convert(target, strict=strict, reshape=reshape, skip_invalid=True)
