"""The `toolschema` command."""

from importlib import import_module

import click

from toolschema import __version__

# Each is the `command` of the module of its name, which is imported only when it is needed.
_COMMANDS = (
    *("lint", "convert", "build", "decode", "import", "diff", "report"),
    *("init", "rules", "explain", "targets"),
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = import_module(f"toolschema.cli.{module}").command
        return command


@click.group(cls=_Commands)
@click.version_option(__version__, prog_name="toolschema")
def toolschema() -> None:
    """Lint LLM tool definitions, and convert them for each vendor."""


def main() -> None:
    toolschema(prog_name="toolschema")
