"""`toolschema explain`."""

import sys

import click

from toolschema.cli import console
from toolschema.lint.registry import find_rule


@click.command("explain")
@click.argument("rule")
def command(rule: str) -> None:
    """Say why a rule exists, with a bad and a good example.

    \b
    Example:
      toolschema explain missing-enum
    """
    paint, in_code, lines = console.paint_for(sys.stdout), False, []
    for line in find_rule(rule).page().splitlines():
        if line.startswith("```"):
            in_code = not in_code
            lines.append(paint(line, "faint"))
        else:
            lines.append(paint(line, "strong") if line.startswith("#") and not in_code else line)
    console.write("\n".join(lines) + "\n")
