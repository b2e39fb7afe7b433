"""What every importer gives."""

from typing import NamedTuple

from toolschema.values import Json


class Imported(NamedTuple):
    spec: dict[str, Json]
    notes: list[str]  # a line for each thing that was passed over or renamed
