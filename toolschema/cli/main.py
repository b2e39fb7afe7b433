"""The `toolschema` command, and how any of its commands ends."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import click

from toolschema import __version__
from toolschema.cli import console
from toolschema.cli.usage_errors import reworded, unknown_command
from toolschema.errors import Error

# Each is the `command` of the module of its name, which is imported only when it is needed.
_COMMANDS = (
    *("lint", "convert", "build", "decode", "import", "diff", "report"),
    *("init", "rules", "explain", "targets"),
)
# What a shell reports for SIGINT and SIGPIPE.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            raise unknown_command(cmd_name, _COMMANDS)
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = import_module(f"toolschema.cli.{module}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _ending(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _ending(ctx):
            return super().invoke(ctx)


@contextmanager
def _ending(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except (Error, click.UsageError) as error:
        console.complain(error if isinstance(error, Error) else reworded(error, ctx))
        ctx.exit(2)
    except KeyboardInterrupt:
        ctx.exit(_INTERRUPTED)
    except BrokenPipeError:
        # Python flushes standard output once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        ctx.exit(_PIPE_CLOSED)


@click.group(
    cls=_Commands,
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


def main() -> None:
    # A run builds many small objects and keeps them all, so frequent collection is wasted.
    gc.set_threshold(2_000_000)
    atexit.register(gc.freeze)  # and so is the one on the way out
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # the caller closed it, as `>&-` does
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    toolschema(prog_name="toolschema")
