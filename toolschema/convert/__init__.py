"""Converting tools for one target: plan each tool, lower its schema, emit the JSON."""
