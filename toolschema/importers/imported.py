"""The result of an import."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from toolschema.values import Json


class Definition(NamedTuple):
    """Where a Python tool is defined."""

    file: str  # relative to the base folder, with forward slashes
    function: str  # the qualified name of the function or class, such as `Shop.search`


@dataclass(frozen=True)
class Imported:
    """A spec as plain data, and what its importer has to say about it."""

    spec: dict[str, Json]
    # One line for each thing that was passed over, left out or renamed.
    notes: list[str]
    # By tool name. A tool from an installed package, or from outside Python, has none.
    definitions: dict[str, Definition] = field(default_factory=dict)
    # The local files that were read, where that is known.
    files: list[Path] = field(default_factory=list)
