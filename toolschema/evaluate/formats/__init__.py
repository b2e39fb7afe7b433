"""The reports of eval and probe: text, JSON, Markdown and HTML."""
