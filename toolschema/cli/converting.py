"""What `convert` and `build` share: converting with a report, and the bytes that are written."""

import sys
from collections.abc import Callable, Collection, Sequence

from toolschema.calls.conversion import Conversion, ConversionError, convert
from toolschema.cli import console, losses
from toolschema.findings import Finding
from toolschema.render.json_text import json_text
from toolschema.spec.model import ToolFile
from toolschema.targets.target import Target
from toolschema.values import Json


def convert_specs(
    specs: Sequence[ToolFile],
    target: Target,
    *,
    strict: bool = False,
    reshape: bool = False,
    only: Collection[str] = (),
    skip_invalid: bool = False,
    on_refusal: Callable[[Sequence[Finding]], None] | None = None,
) -> Conversion | None:
    """None if it is refused, once the causes have been printed, or given to `on_refusal`."""
    tools = [tool for spec in specs for tool in spec.tools]
    try:
        return convert(
            tools, target, strict=strict, reshape=reshape, only=only, skip_invalid=skip_invalid
        )
    except ConversionError as error:
        (on_refusal or say_errors)(error.findings)
        return None


def say_errors(findings: Sequence[Finding]) -> None:
    say_losses([finding for finding in findings if finding.severity == "error"])


def say_losses(findings: Sequence[Finding], verbose: bool = False) -> None:
    if lines := losses.render(findings, console.paint_for(sys.stderr), verbose):
        console.say("\n".join(lines))


def json_bytes(data: Json) -> bytes:
    return json_text(data).encode()
