"""`toolschema build`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click

from toolschema.calls.conversion import Conversion
from toolschema.cli import console, losses
from toolschema.cli.converting import convert_specs, json_bytes, say_errors, say_losses
from toolschema.cli.inputs import config_options, force_option, resolve_target
from toolschema.errors import InputError, UsageError
from toolschema.files.write import write_files
from toolschema.findings import Finding
from toolschema.project.config.model import Build, Config
from toolschema.project.discovery import Reader
from toolschema.project.outputs import check_output, is_converted
from toolschema.render.escape import printable
from toolschema.render.location import format_location
from toolschema.spec.model import ToolFile
from toolschema.wording import join_words, pluralize


class _Output(NamedTuple):
    build: Build
    conversion: Conversion
    data: bytes


@click.command("build")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if an output is out of date.")
@click.option("--hook", is_flag=True, help="Exit 1 after writing, so that a commit stops.")
@force_option
@config_options
def command(config: Config, check: bool, hook: bool, force: bool) -> None:
    """Write every output that the config names.

    If one is refused, none is written. A file that is up to date is not touched.

    \b
    Examples:
      toolschema build
      toolschema build --check

    \b
    In pyproject.toml:
      [[tool.toolschema.build]]
      to = "gemini"
      output = "generated/gemini.json"
    """
    if not config.builds:
        lack = f"{config.file} has no `build` entry" if config.file else "there is no config"
        raise UsageError(f"{lack}; `toolschema build --help` shows how to name an output")
    outputs = _outputs(config, force or check)
    changed = [output for output in outputs if not _holds(output.build.output, output.data)]
    if not changed:
        console.say(f"{pluralize(len(outputs), 'output')} up to date.")
    elif check:
        for path in (output.build.output for output in changed):
            console.say(printable(f"{'stale' if path.exists() else 'missing'}: {path}"))
        console.say("Run `toolschema build`, and commit what it writes.")
    else:
        write_files({output.build.output: output.data for output in changed})
        for build, conversion, _ in changed:
            say_losses([f for f in conversion.findings if f.severity != "note"])
            summary = losses.summary(conversion.outcomes, Path(build.to).stem)
            console.say(f"Wrote {printable(str(build.output))}. {summary}")
    sys.exit(int(bool(changed) and (check or hook)))


def _inputs(config: Config, force: bool) -> list[tuple[Build, list[ToolFile]]]:
    """Each entry with its specs, once it is sure that no output takes another file's place."""
    # A sweep passes over outputs. Here one that it meets may be a source, and must be seen.
    reader = Reader(replace(config, builds=[]))
    inputs = [
        (build, reader.matching(build.files) if build.files else reader.given(()))
        for build in config.builds
    ]
    console.say_skipped(reader.skipped)
    if reader.errors:
        raise reader.errors[0]
    taken = set()
    for output in (build.output for build in config.builds):
        if any(reader.would_sweep_up(output, build.files) for build in config.builds):
            raise UsageError(
                f"`{output}` is also an input; choose another output, or narrow `files`"
            )
        names = [spec.document.name for _, specs in inputs for spec in specs]
        check_output(output, config, is_converted, inputs=names, force=force)
        if output.resolve() in taken:
            raise UsageError(f"`{output}` is the output of two entries; choose another output")
        taken.add(output.resolve())
    return inputs


def _outputs(config: Config, force: bool) -> list[_Output]:
    """Exits if any is refused. A cause that several share is printed once."""
    outputs, refused = [], []
    causes: list[Finding] = []
    for build, specs in _inputs(config, force):
        conversion = convert_specs(
            specs,
            resolve_target(build.to, config),
            strict=build.strict,
            reshape=build.reshape,
            only=build.only,
            skip_invalid=build.skip_invalid,
            on_refusal=causes.extend,
        )
        if conversion is None:
            refused.append(str(build.output))
        else:
            outputs.append(_Output(build, conversion, json_bytes(conversion.tools)))
    if refused:
        say_errors(list({(format_location(f), f.tool, f.message): f for f in causes}.values()))
        console.say(
            printable(f"Nothing was written, since {join_words(refused)} would be refused.")
        )
        sys.exit(1)
    return outputs


def _holds(path: Path, data: bytes) -> bool:
    try:
        # On Windows, git may check the file out with CRLF.
        return path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == data
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", str(path)) from None
