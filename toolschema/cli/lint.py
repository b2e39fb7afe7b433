"""`toolschema lint`."""

import sys

import click

from toolschema.cli import console
from toolschema.cli.inputs import config_options
from toolschema.cli.sweep import Reader
from toolschema.config.model import Config
from toolschema.lint.engine import lint_set
from toolschema.lint.settings import Settings
from toolschema.output import json_report, text
from toolschema.output.outcome import Outcome
from toolschema.targets.catalogue import DEFAULT_TARGETS


def _names(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for names in given for name in names.replace(",", " ").split())


@click.command("lint")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--target", "targets", multiple=True, callback=_names)
@click.option("--as-is", is_flag=True)
@click.option("--select", multiple=True, callback=_names)
@click.option("--ignore", multiple=True, callback=_names)
@click.option("--verbose", is_flag=True)
@click.option("--format", type=click.Choice(["text", "json"]), default="text")
@config_options
def command(paths, targets, as_is, select, ignore, verbose, format, config: Config) -> None:  # type: ignore[no-untyped-def]
    """Find what a model or a vendor will trip on."""
    settings = Settings(
        targets or DEFAULT_TARGETS, bool(targets), as_is, False, select or ("default",), ignore
    )
    _ = settings.rules, settings.profiles
    reader = Reader(config)
    specs = reader.given(paths)
    findings = [finding for spec in specs for finding in lint_set([spec], settings)]
    outcome = Outcome(findings, len(specs), sum(len(spec.tools) for spec in specs), reader.errors)
    for error in reader.errors:
        console.complain(error)
    paint = console.paint_for(sys.stdout)
    console.write(
        json_report.render(outcome) if format == "json" else text.render(outcome, paint, verbose)
    )
    sys.exit(2 if reader.errors else int(any(f.severity != "note" for f in findings)))
