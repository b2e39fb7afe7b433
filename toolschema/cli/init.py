"""`toolschema init`."""

import os
import shlex
from pathlib import Path

import click

from toolschema.cli import console
from toolschema.errors import InputError, UsageError
from toolschema.files.write import write_files
from toolschema.project import editor_schema
from toolschema.render.escape import printable
from toolschema.wording import join_words

_STARTER = Path(editor_schema.__file__).with_name("starter.yaml")
_SCHEMA_NAME = "toolschema.schema.json"  # as the starter's first line has it


@click.command("init")
@click.argument("file", type=Path, default="tools.yaml")
@click.option("--print-schema", is_flag=True, help="Only print the schema for editors.")
def command(file: Path, print_schema: bool) -> None:
    """Write a starter spec.

    FILE is tools.yaml unless given. A JSON Schema goes beside it, which gives completion in YAML
    editors. No file is ever overwritten.

    \b
    Examples:
      toolschema init
      toolschema init agents/support.tools.yaml
      toolschema init --print-schema > toolschema.schema.json
    """
    if print_schema:
        console.write(editor_schema.render())
        return
    if file.suffix.lower() not in (".yaml", ".yml"):
        raise UsageError(f"the starter is YAML, and `{file}` does not end in .yaml or .yml")
    if os.path.lexists(file):
        raise InputError("it exists already, and init overwrites nothing", str(file))
    contents = {file: _STARTER.read_text("utf-8").encode()}
    if not os.path.lexists(schema := file.with_name(_SCHEMA_NAME)):
        contents[schema] = editor_schema.render().encode()
    console.say(printable(f"Wrote {join_words(map(str, write_files(contents)))}."))
    name = printable(shlex.quote(str(file)))
    console.say(f"\nNext:\n  toolschema lint {name}\n  toolschema convert --to anthropic {name}")
