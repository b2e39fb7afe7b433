"""`toolschema decode`."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from toolschema.calls.call import Call, InvalidCall
from toolschema.calls.conversion import Conversion, ConversionError
from toolschema.cli import console, losses
from toolschema.cli.inputs import config_options
from toolschema.errors import InputError, UsageError
from toolschema.files.document import Document
from toolschema.files.read import read_document
from toolschema.project.build import convert_entry
from toolschema.project.config.model import Config
from toolschema.project.discovery import FileFinder
from toolschema.project.sent_tools import SentTools, find_sent_tools
from toolschema.render.escape import printable
from toolschema.render.json_text import json_text
from toolschema.values import Json, KeyPath
from toolschema.wording import pluralize


@click.command("decode")
@click.argument("paths", nargs=-1, required=True, metavar="[SPEC] RESPONSE")
@click.option("--from", "target", metavar="TARGET", help="What the tools were converted for.")
@click.option("--build", type=Path, metavar="OUTPUT", help="The model was sent this build output.")
@click.option("--strict", is_flag=True, help="The tools were converted with --strict.")
@click.option("--reshape/--no-reshape", default=None, help="They were converted with --reshape.")
@click.option("--only", multiple=True, metavar="NAME", help="They were converted with this --only.")
@config_options
def command(
    config: Config,
    paths: tuple[str, ...],
    target: str | None,
    build: Path | None,
    strict: bool,
    reshape: bool | None,
    only: tuple[str, ...],
) -> None:
    """Check the calls in recorded responses against the spec.

    RESPONSE holds one response, a list of them, or one on each line; - is standard input. Each call
    is printed as a line of JSON, with `error` if it is invalid. Any invalid call makes it exit 1.
    Options that are not given come from the project's build entry for the target.

    \b
    Examples:
      toolschema decode --from openai-strict tools.yaml response.json
      toolschema decode --from gemini --reshape tools.yaml recorded.jsonl
      toolschema decode --build generated/gemini.json response.json
    """
    if len(paths) > 2:
        raise UsageError("decode takes one SPEC, which may be a folder, and one RESPONSE")
    spec, response = paths if len(paths) == 2 else (None, paths[0])
    if spec == response == "-":
        raise UsageError("only one of SPEC and RESPONSE can be standard input")
    given = {"strict": strict or None, "reshape": reshape, "only": only or None}
    flags = {name: value for name, value in given.items() if value is not None}
    finder = FileFinder(config)
    sent = find_sent_tools(finder, spec, target, build, flags)
    console.say_skipped(finder.skipped)
    conversion = _convert(sent, config)
    document = read_document(response)
    valid = total = unread = 0
    for path, recorded in _responses(document):
        line, column = document.position(path) or (None, None)
        try:
            calls = conversion.calls(recorded)
        except InputError as error:
            console.complain(InputError(error.cause, document.name, line, column))
            unread += 1
            continue
        console.write("".join(json_text(_record(call, line), None) for call in calls))
        valid, total = valid + sum(isinstance(call, Call) for call in calls), total + len(calls)
    if total:
        # Rounded down, so that 100% means all.
        console.say(f"{valid:,} of {pluralize(total, 'call')} valid ({100 * valid // total}%).")
    elif not unread:
        console.say("No calls.")
    sys.exit(2 if unread else int(valid < total))


def _convert(sent: SentTools, config: Config) -> Conversion:
    """Convert the tools again as they were sent. Exits if all of them are refused."""
    if sent.is_from_build:
        console.say(printable(f"Decoding as for the build entry of {sent.entry.output}."))
    try:
        conversion = convert_entry(sent.entry._replace(skip_invalid=True), sent.specs, config)
    except ConversionError as error:
        losses.say_errors(error.findings)
        sys.exit(1)
    losses.say_errors(conversion.findings)  # calls to these tools will be to unknown ones
    return conversion


def _responses(document: Document) -> Iterator[tuple[KeyPath, Json]]:
    if isinstance(document.value, list):
        yield from (((index,), value) for index, value in enumerate(document.value))
    else:
        yield (), document.value


def _record(call: Call | InvalidCall, line: int | None) -> Json:
    record = {"id": call.id, "name": call.name, "arguments": call.arguments}
    return record if isinstance(call, Call) else {**record, "error": call.message, "line": line}
