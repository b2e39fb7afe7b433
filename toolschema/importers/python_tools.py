"""The old name of `python.tools.read_python`, until `api.py` calls that."""

from toolschema.importers.python.tools import read_python
from toolschema.values import Json


def tools_of(source: object) -> list[Json]:
    return read_python(source).tools
