"""A conversion as one TypeScript module: types and data from here, then the fixed `runtime.ts`."""

from collections.abc import Iterable
from importlib.resources import files
from textwrap import indent

from toolschema.calls.conversion import Conversion
from toolschema.codegen import MODULE_HEADER
from toolschema.codegen.argument_types import ArgumentTypes
from toolschema.codegen.literals import literal
from toolschema.codegen.tables import DecoderTables
from toolschema.errors import UsageError
from toolschema.files.limits import MAX_DEPTH
from toolschema.schema.formats import FORMATS
from toolschema.schema.patterns import to_javascript

_MODULE = """\
{header}: change the tools' spec, and generate it again.
/* eslint-disable */
import {{ Ajv2020, type ErrorObject }} from "ajv/dist/2020.js";

/** The arguments of each tool, as `decode` returns them. */
export interface ToolArguments {{
{members}
}}
{aliases}
const TOOLS = {tools} as const;

/** The tools, as the vendor's SDK takes them. */
export const tools = TOOLS as unknown as Sendable<typeof TOOLS>;

const DECODERS = new Map<string, Decoder>([{decoders}]);
const PATTERNS = new Map<string, RegExp>([{patterns}]);
const FORMATS: [name: string, pattern: string][] = [{formats}];
const MAX_DEPTH = {max_depth};

{runtime}"""


def typescript_module(conversion: Conversion) -> str:
    """Write the module. Raises `UsageError` for a tool that JavaScript cannot check."""
    types = ArgumentTypes()
    members, decoders = [], []
    patterns: dict[str, str] = {}
    for plan in conversion.result.plans:
        if plan.schema is None:
            continue
        tool = plan.tool
        try:
            tables = DecoderTables(tool.parameters, plan.schema.codec)
            patterns |= {pattern: _pattern_entry(pattern) for pattern in tables.patterns}
        except UsageError as error:
            raise UsageError(f"cannot write `{tool.name}` in TypeScript: {error}") from None
        members.append(types.member(tool.name, tool.description, tool.parameters))
        decoder = {"schemas": tables.schemas, "places": tables.places, "codecs": tables.codecs}
        decoders.append(literal([plan.name, {"name": tool.name, **decoder}]))
    return _MODULE.format(
        header=MODULE_HEADER,
        members=indent("\n".join(members), "  "),
        aliases="".join(f"\n{alias}\n" for alias in types.aliases()),
        tools=literal(conversion.tools, indent=2),
        decoders=_rows(decoders),
        patterns=_rows(patterns.values()),
        formats=_rows(literal([name, known.pattern]) for name, known in FORMATS.items()),
        max_depth=MAX_DEPTH,
        runtime=files(__package__).joinpath("runtime.ts").read_text("utf-8"),
    )


def _pattern_entry(pattern: str) -> str:
    translated = to_javascript(pattern)
    if translated is None:
        raise UsageError(f"JavaScript has no equivalent of the pattern `{pattern}`")
    source, flags = translated
    return f"[{literal(pattern)}, new RegExp({literal(source)}, {literal(flags)})]"


def _rows(rows: Iterable[str]) -> str:
    return "".join(f"\n  {row}," for row in rows) + "\n"
