"""`toolschema report`."""

import shutil
import sys
from pathlib import Path

import click

from toolschema.cli import console
from toolschema.cli.inputs import (
    NAME_LIST,
    config_options,
    force_option,
    load_specs,
    output_option,
)
from toolschema.files.write import write_files
from toolschema.project.config.layers import Layers
from toolschema.project.config.model import Config, is_profile
from toolschema.project.discovery import files_behind
from toolschema.project.outputs import check_output
from toolschema.render.escape import printable
from toolschema.report.build import build_report
from toolschema.report.formats import html as report_html
from toolschema.report.formats import json as report_json
from toolschema.report.formats import markdown as report_markdown
from toolschema.report.formats import text as report_text
from toolschema.report.formats.earlier import is_report

_RENDERERS = {
    "text": report_text.render,
    "json": report_json.render,
    "markdown": report_markdown.render,
    "html": report_html.render,
}
_BY_SUFFIX = {".json": "json", ".md": "markdown", ".html": "html", ".htm": "html"}
_NO_TERMINAL = (report_text.WIDTH, 0)


@click.command("report")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--target", "targets", metavar="NAME", help="Report on these targets.", **NAME_LIST)
@click.option("--reshape/--no-reshape", default=None, help="Assume `convert --reshape`.")
@click.option(
    "--format", type=click.Choice(list(_RENDERERS)), help="By default as FILE's suffix, else text."
)
@output_option
@force_option
@config_options
def command(
    config: Config,
    paths: tuple[str, ...],
    targets: tuple[str, ...],
    reshape: bool | None,
    format: str | None,
    output: Path | None,
    force: bool,
) -> None:
    """Show what each vendor gets, and what it costs in tokens.

    For each tool and target: whether it is exact, reshaped, loosened, fell back or is refused, and
    an offline estimate of its tokens. A refused tool is part of the report, not a failure.

    \b
    Examples:
      toolschema report tools.yaml
      toolschema report --target anthropic-strict,gemini --reshape
      toolschema report -o report.html
      toolschema report --format markdown >> "$GITHUB_STEP_SUMMARY"
    """
    flags = {"targets": targets or None, "reshape": reshape}
    layers = Layers(config, {key: value for key, value in flags.items() if value is not None})
    specs = load_specs(paths, config)
    if output:
        inputs = [*files_behind(specs), *filter(is_profile, targets)]
        check_output(output, config, is_report, inputs=inputs, force=force)
    report = build_report(specs, layers.project, layers.settings_for)
    if output:
        format = format or _BY_SUFFIX.get(output.suffix.lower(), "text")
        write_files({output: _RENDERERS[format](report).encode()})
        console.say(printable(f"Wrote {output}, as {format}."))
    elif format in (None, "text"):
        width = shutil.get_terminal_size(_NO_TERMINAL).columns
        console.write(report_text.render(report, console.paint_for(sys.stdout), width))
    else:
        console.write(_RENDERERS[format](report))
