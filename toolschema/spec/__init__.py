"""The data model: tools and tool files."""
