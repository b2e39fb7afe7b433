"""HTML pages from Jinja2 templates, in which users' text stays text.

A page's template extends `page.html.jinja`. Import this module only where a page is written:
Jinja2 is slow to load.
"""

import html
import json
import re
from collections.abc import Iterator

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from toolschema import __version__
from toolschema.render.escape import printable
from toolschema.values import Json
from toolschema.wording import pluralize

_SHORT_LINE = 28  # fits the narrowest pane, so it never wraps
_MAX_FLAT_LIST_LENGTH = 60

_to_json = json.JSONEncoder(ensure_ascii=False).encode


def render_page(package: str, template: str, /, **values: object) -> str:
    """Render a template that stands in the folder of `package`, with `values` as its variables."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package, "."), PackageLoader("toolschema.render", ".")]),
        autoescape=True,
        finalize=_show_invisible,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "percent": "{:.1%}".format,
        "pluralize": pluralize,
        "message": message,
        "identifier": identifier,
        "json_listing": json_listing,
    }
    return environment.get_template(template).render(values, version=__version__)


def message(words: str) -> Markup:
    """Format one of our messages, whose names in backticks become code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(printable(words))))


def identifier(name: str) -> Markup:
    """Format a name as code. A long one wraps between its words."""
    return Markup("<code>" + html.escape(printable(name)).replace("_", "_<wbr>") + "</code>")


def json_listing(value: Json) -> Markup:
    """Format a value as indented JSON, in which a long line wraps under its own start."""
    return Markup("<pre>" + "\n".join(_json_lines(value, 0, "", "")) + "</pre>")


def _show_invisible(value: object) -> object:
    """Write control and invisible characters as escapes, in all that a template prints."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _json_lines(value: Json, indent: int, key: str, comma: str) -> Iterator[str]:
    """Indent as `json.dumps` does, but keep a short list of plain values on its line."""
    if isinstance(value, dict) and value:
        opener, closer = "{}"
        members = [(_to_json(name), member) for name, member in value.items()]
    elif isinstance(value, list) and not _is_flat(value):
        opener, closer = "[]"
        members = [("", item) for item in value]
    else:
        yield _json_line(indent, key, _to_json(value) + comma)
        return
    yield _json_line(indent, key, opener)
    for number, (name, member) in enumerate(members, 1):
        yield from _json_lines(member, indent + 2, name, "," if number < len(members) else "")
    yield _json_line(indent, "", closer + comma)


def _is_flat(items: list[Json]) -> bool:
    has_containers = any(isinstance(item, dict | list) for item in items)
    return not has_containers and len(_to_json(items)) <= _MAX_FLAT_LIST_LENGTH


def _json_line(indent: int, key: str, rest: str) -> str:
    if key:
        rest = f": {rest}"
    shown = " " * indent + (f"<i>{_text(key)}</i>" if key else "") + _text(rest)
    if indent + len(key) + len(rest) <= _SHORT_LINE:
        return shown
    return f'<span style="--in:{indent}ch">{shown}</span>'


def _text(words: str) -> str:
    """Escape text outside an attribute, where JSON's many quotes can stay as they are."""
    return html.escape(printable(words), quote=False)
