"""The formats by name, and how to recognise a report in any of them."""

import re

from toolschema.report.formats import html, json, markdown, text

RENDERERS = {
    "text": text.render,
    "json": json.render,
    "markdown": markdown.render,
    "html": html.render,
}
# How the text, JSON, Markdown and HTML formats open.
_OPENING = (
    r"[\d,]+ tools? in "
    r'|\{\s*"version": \d+,\s*"note": '
    r"|## Tool report\n"
    r"|<!doctype html>(?s:.){0,500}<title>Tool report: "
)


def is_report(content: str) -> bool:
    """Whether `content` is a report in one of the formats. Each says that tokens are estimates."""
    return bool(
        re.match(_OPENING, content) and re.search(r"Tokens\sare\soffline\sestimates", content)
    )
