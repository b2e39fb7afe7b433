"""A mistyped command line, as one line that says what to type."""

import os
import re
from collections.abc import Collection

import click

from toolschema.errors import UsageError
from toolschema.wording import closest, did_you_mean

_OTHER_WORDS_FOR_LINT = ("check", "validate", "fix")
_OPTIONS_FOR_A_TARGET = {"to", "from", "target"}


def unknown_command(word: str, commands: Collection[str]) -> UsageError:
    if word in _OTHER_WORDS_FOR_LINT:
        hint = "; did you mean `lint`?"
    elif os.path.exists(word):  # noqa: PTH110  (Path.exists raises for a name that is too long)
        hint = f"; did you mean `toolschema lint {word}`?"
    else:
        hint = did_you_mean(word, commands) or "; `toolschema --help` lists them"
    return UsageError(f"unknown command `{word}`{hint}")


def reworded(error: click.UsageError, outer: click.Context) -> UsageError:
    """One of click's errors, in the form that ours have."""
    ctx = error.ctx or outer
    see_help = f"; see `{ctx.command_path} --help`"
    if isinstance(error, click.NoSuchOption):
        hint = _instead_of(error.option_name, ctx) or see_help
        return UsageError(f"unknown option `{error.option_name}`{hint}")
    cause = re.sub(r"'([^']*)'", r"`\1`", error.format_message()).removesuffix(".")
    return UsageError(f"{cause[:1].lower()}{cause[1:]}{see_help}")


def _instead_of(option: str, ctx: click.Context) -> str:
    # Without their dashes, which would make any two options look alike.
    known = [
        name.removeprefix("--")
        for parameter in ctx.command.get_params(ctx)
        for name in (*parameter.opts, *parameter.secondary_opts)
        if name.startswith("--")
    ]
    word = option.lstrip("-")
    synonyms = (name for name in known if {word, name} <= _OPTIONS_FOR_A_TARGET)
    if meant := next(synonyms, None) or closest(word, known):
        return f"; did you mean `--{meant}`?"
    if "stdio" in known:
        return '; if it is the server\'s, write --stdio "COMMAND ARGUMENTS"'
    return ""
