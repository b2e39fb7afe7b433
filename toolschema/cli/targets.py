"""`toolschema targets`."""

import sys

import click

from toolschema.cli import console
from toolschema.cli import target_tables as profiles
from toolschema.cli.inputs import config_options, resolve_target
from toolschema.project.config.model import Config
from toolschema.targets.catalogue import load_target, target_names


@click.command("targets")
@click.argument("name", required=False)
@config_options
def command(name: str | None, config: Config) -> None:
    """List the targets, or what is known about one.

    Each fact has a status, a source, a date and a confidence. The facts come from vendors' docs,
    SDKs and public error reports, not from live calls.

    \b
    Examples:
      toolschema targets
      toolschema targets gemini
    """
    if name:
        console.write(profiles.facts(resolve_target(name, config), console.paint_for(sys.stdout)))
        return
    names = [*target_names(), *dict.fromkeys(config.profiles.values())]
    console.write(profiles.overview([load_target(target) for target in names], console.width()))
    console.say("\n`toolschema targets NAME` lists one target's facts and their sources.")
