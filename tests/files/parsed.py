"""What the reader makes of a text."""

import pytest

from toolschema.errors import InputError
from toolschema.files.read import parse_document


def value_of(text, name="t.yaml"):
    return parse_document(text.encode(), name).value


def error_of(text, name="t.yaml"):
    with pytest.raises(InputError) as raised:
        value_of(text, name)
    return str(raised.value).removeprefix(f"{name}:")
