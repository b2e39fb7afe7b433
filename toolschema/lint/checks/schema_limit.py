"""A schema that is deeper or larger than a vendor allows."""

from collections.abc import Iterator

from toolschema.findings.problem import Problem
from toolschema.spec.model import Tool
from toolschema.targets.limits import schema_excesses
from toolschema.targets.profile import Profile
from toolschema.targets.verdict import verdict

SEVERITY = "error"


def check_sent(tool: Tool, profile: Profile) -> Iterator[Problem]:
    schema = tool.parameters
    for excess in schema_excesses(schema.root, schema.definitions, profile):
        help = "make the schema smaller, or split the tool"
        yield from verdict(excess.status, schema.root.path, f"this schema has {excess}", help)
