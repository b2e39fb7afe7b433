"""Recognising a report, so that a new one may replace it."""

import re

# How the text, JSON, Markdown and HTML formats open.
_OPENING = (
    r"[\d,]+ tools? in "
    r'|\{\s*"version": \d+,\s*"note": '
    r"|## Tool report\n"
    r"|<!doctype html>(?s:.){0,500}<title>Tool report: "
)


def is_report(text: str) -> bool:
    """Whether `text` is a report in one of the formats. Each says that tokens are estimates."""
    return bool(re.match(_OPENING, text) and re.search(r"Tokens\sare\soffline\sestimates", text))
