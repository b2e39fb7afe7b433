"""The formats by name, and how to recognise a report in any of them."""

import re

from toolschema.evaluate.formats import html, json, markdown, text

RENDERERS = {
    "text": text.render,
    "json": json.render,
    "markdown": markdown.render,
    "html": html.render,
}
SEARCH_RENDERERS = {
    "text": text.render_search,
    "json": json.render_search,
    "markdown": markdown.render_search,
}

_SIGNATURES = (
    rf"\A{markdown.MARKER}",
    r'\A<!doctype html>[\s\S]{,200}<meta name="generator" content="toolschema eval">',
    r'\A\{\s*"runs": \[\s*\{\s*"model":',
    r'\A\{\s*"k": \d+,\s*"recall_at_1":',
    # Text ends with its verdict.
    r": [\d,]+ of [\d,]+ attempts? passed.*(?:\n.+)*\Z",
    r"Search recall is \d+% at 1.*\Z",
)


def is_report(content: str) -> bool:
    """Whether `eval` could have written a file with this stripped content."""
    return any(re.search(signature, content) for signature in _SIGNATURES)
