"""Tools with each outcome, for the tests of the report and its formats."""

from tests.support import obj, spec_of, tool
from toolschema.lint.settings import Settings
from toolschema.report.build import build_report

TAGS = {"type": "array", "items": {"type": "string"}, "uniqueItems": True, "description": "Labels."}
MAP = {"type": "object", "additionalProperties": {"type": "string"}, "description": "By site."}
EXACT = tool("measure_well", "Depth of the water in the well, in metres.")
LOOSENED = tool("label_pump", "Mark the pump for routing and reports.", obj(["tags"], tags=TAGS))
FALLS_BACK = tool("store_notes", "Keep remarks for the next shift.", obj(["notes"], notes=MAP))
REFUSED = tool("open_valve", "Let water into the tank.", obj(valve={"$ref": "#/$defs/Valve"}))
MIXED = [EXACT, LOOSENED, FALLS_BACK, REFUSED]

MARKUP = '</code></pre><script>alert("x")</script> | [a](http://b) @c \x1b[31m\u202e\n# d'
FULL_OF_MARKUP = tool(MARKUP, MARKUP, obj(**{MARKUP: {**MAP, "description": MARKUP}}))


def report_of(source, *targets, name="tools.yaml", **settings):
    if targets:
        settings |= {"targets": targets, "targets_from": "caller"}
    return build_report([spec_of(source, name)], Settings(**settings))


def with_optional(*counts):
    """A tool for each count, with that many optional parameters."""
    return [
        tool(
            f"probe_{number}", parameters=obj(**{f"p{n}": {"type": "string"} for n in range(count)})
        )
        for number, count in enumerate(counts)
    ]
