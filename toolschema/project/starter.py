"""Writing a new project's first spec."""

import os
from pathlib import Path

from toolschema.errors import InputError, UsageError
from toolschema.files.write import write_files
from toolschema.project import editor_schema

_STARTER = Path(__file__).with_name("starter.yaml")
_SCHEMA_NAME = "toolschema.schema.json"  # as the starter's first line has it


def write_starter(file: Path) -> list[Path]:
    """Write the starter spec, and the editors' schema if it is missing. List the new files."""
    if file.suffix.lower() not in (".yaml", ".yml"):
        raise UsageError(f"the starter is YAML, and `{file}` does not end in .yaml or .yml")
    if os.path.lexists(file):
        raise InputError("it exists already, and init overwrites nothing", str(file))
    contents = {file: _STARTER.read_text("utf-8").encode()}
    if not os.path.lexists(schema := file.with_name(_SCHEMA_NAME)):
        contents[schema] = editor_schema.render().encode()
    return write_files(contents)
