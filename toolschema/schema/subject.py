"""Naming a schema in a message."""

from toolschema.values import KeyPath

_HOLDS_NAMES = ("properties", "$defs", "definitions")
_PART_OF: dict[str | int, str] = {
    "items": "each item of ",
    "additionalProperties": "each value in ",
}


def subject(path: KeyPath) -> str:
    """Name the schema at `path` for a message, by the nearest property or definition."""
    found, index = "the root schema", 0
    # Scan forwards, since a property may itself be named `properties`.
    while index < len(path) - 1:
        if path[index] in _HOLDS_NAMES:
            below = path[index + 2] if index + 2 < len(path) else ""
            found = f"{_PART_OF.get(below, '')}`{path[index + 1]}`"
            index += 1
        index += 1
    return found
