"""Where a finding stands, as editors and terminals link it."""

from toolschema.findings import Finding, Related
from toolschema.render.escape import printable


def format_location(found: Finding | Related) -> str:
    """Give `file:line:column`, or only the file for parsed data."""
    return printable(f"{found.file}:{found.line}:{found.column}" if found.line else found.file)
