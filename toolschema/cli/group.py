"""The `toolschema` command, and how any of its commands ends."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

import click

from toolschema import __version__
from toolschema.cli import console
from toolschema.errors import Error

# Each is the `command` of the module of its name, which is imported only when it is needed.
_COMMANDS_BY_GROUP = {
    "Check and convert": ("lint", "convert", "build", "decode"),
    "Bring tools in": ("init", "import", "sync"),
    "Compare and measure": ("diff", "report", "eval", "probe"),
    "Look up": ("rules", "explain", "targets"),
}
_COMMANDS = [name for names in _COMMANDS_BY_GROUP.values() for name in names]
# What a shell reports for SIGINT and SIGPIPE.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _import_command(cmd_name) if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        for group, names in _COMMANDS_BY_GROUP.items():
            with formatter.section(group):
                formatter.write_dl(
                    [(n.ljust(width), _import_command(n).get_short_help_str(100)) for n in names]
                )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _exit_on_error(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _exit_on_error(ctx):
            return super().invoke(ctx)


def _import_command(name: str) -> click.Command:
    module = "import_" if name == "import" else name
    command: click.Command = import_module(f"toolschema.cli.{module}").command
    return command


@contextmanager
def _exit_on_error(ctx: click.Context) -> Iterator[None]:
    """Print an error as one line, and turn it, Ctrl-C or a closed pipe into an exit code."""
    try:
        yield
    except Error as error:
        console.say_error(error)
        ctx.exit(2)
    except click.exceptions.NoArgsIsHelpError:
        raise  # click prints the help
    except click.UsageError as error:
        command = (error.ctx or ctx).command_path
        console.say_error(f"{error.format_message()} See `{command} --help`.")
        ctx.exit(2)
    except KeyboardInterrupt:
        ctx.exit(_INTERRUPTED)
    except BrokenPipeError:
        # Python flushes standard output once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        ctx.exit(_PIPE_CLOSED)


@click.group(
    cls=_Commands,
    # Stand-ins, from which click suggests a name for a mistyped command.
    commands=[click.Command(name) for name in _COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="toolschema")
def toolschema() -> None:
    """Lint LLM tool definitions, and convert them for each vendor.

    \b
    Examples:
      toolschema init
      toolschema lint tools.yaml
      toolschema convert --to gemini tools.yaml
    """
