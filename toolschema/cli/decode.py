"""`toolschema decode`."""

import sys
from collections.abc import Iterator

import click

from toolschema.calls.call import Call, InvalidCall
from toolschema.cli import console
from toolschema.cli.converting import convert_specs, say_errors
from toolschema.cli.inputs import config_options, load_specs, resolve_target
from toolschema.errors import InputError, UsageError
from toolschema.files.document import Document
from toolschema.files.read import read_document
from toolschema.project.config.model import Config
from toolschema.render.json_text import json_text
from toolschema.values import Json, KeyPath
from toolschema.wording import pluralize


@click.command("decode")
@click.argument("spec")
@click.argument("response")
@click.option("--from", "target", required=True, metavar="TARGET", help="What the model was sent.")
@click.option("--strict", is_flag=True, help="The tools were converted with --strict.")
@click.option("--reshape/--no-reshape", default=None, help="They were converted with --reshape.")
@click.option("--only", multiple=True, metavar="NAME", help="They were converted with this --only.")
@config_options
def command(
    config: Config,
    spec: str,
    response: str,
    target: str,
    strict: bool,
    reshape: bool | None,
    only: tuple[str, ...],
) -> None:
    """Check the calls in recorded responses against the spec.

    RESPONSE holds one response, a list of them, or one on each line; - is standard input. Each call
    is printed as a line of JSON, with `error` if it is invalid. Any invalid call makes it exit 1.

    \b
    Examples:
      toolschema decode --from openai-strict tools.yaml response.json
      toolschema decode --from gemini --reshape tools.yaml recorded.jsonl
    """
    profile = resolve_target(target, config)
    if spec == response == "-":
        raise UsageError("only one of SPEC and RESPONSE can be standard input")
    conversion = convert_specs(
        load_specs([spec], config),
        profile,
        strict=strict,
        reshape=config.reshape if reshape is None else reshape,
        only=only,
        skip_invalid=True,
    )
    if conversion is None:
        sys.exit(1)
    say_errors(conversion.findings)  # calls to these tools will be to unknown ones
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


def _responses(document: Document) -> Iterator[tuple[KeyPath, Json]]:
    if isinstance(document.value, list):
        yield from (((index,), value) for index, value in enumerate(document.value))
    else:
        yield (), document.value


def _record(call: Call | InvalidCall, line: int | None) -> Json:
    record = {"id": call.id, "name": call.name, "arguments": call.arguments}
    return record if isinstance(call, Call) else {**record, "error": call.message, "line": line}
