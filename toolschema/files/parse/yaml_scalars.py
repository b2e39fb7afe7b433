"""What an unquoted YAML scalar means, by the core schema of YAML 1.2."""

import re

from toolschema.files.limits import ParseError, finite_float, finite_int, quoted
from toolschema.values import Json

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]++)"
    r"|(?P<based>0o[0-7]++|0x[0-9a-fA-F]++)"
    r"|(?P<float>[-+]?(?:\.[0-9]++|[0-9]++(?:\.[0-9]*+)?)(?:[eE][-+]?[0-9]++)?)"
    r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
)
_CORE = "tag:yaml.org,2002:"
_TAGGED_TYPES = {"null": (type(None),), "bool": (bool,), "int": (int,), "float": (float, int)}


def plain_value(text: str) -> Json:
    """Read an unquoted scalar as null, a boolean, a number or else text."""
    if text in _WORDS:
        return _WORDS[text]
    # No number starts with a character after "9", so most words skip the regex.
    if text[0] > "9" or not (number := _NUMBER.fullmatch(text)):
        return text
    if number["float"]:
        return finite_float(text)
    if number.lastgroup:
        return finite_int(text, 10 if number["decimal"] else 0)
    raise ParseError(
        f"`{text}` is not a JSON number; leave the limit out, or quote it if it is text"
    )


def tagged_value(text: str, tag: str) -> Json:
    """Read a scalar that has a tag, such as `!!str 1`."""
    if tag in ("!", _CORE + "str"):
        return text
    types = _TAGGED_TYPES.get(tag.removeprefix(_CORE))
    if types is None:
        raise _unknown_tag_error(tag)
    if type(value := plain_value(text)) not in types:
        raise ParseError(f"{quoted(text)} does not fit its tag {_short_tag(tag)}")
    return value


def check_tag(tag: str, *known: str) -> None:
    """Refuse a tag on a key or a container, unless it is one of `known`, such as `!!map`."""
    if tag != "!" and tag.removeprefix(_CORE) not in known:
        raise _unknown_tag_error(tag)


def _unknown_tag_error(tag: str) -> ParseError:
    return ParseError(
        f"the YAML tag {_short_tag(tag)} has no JSON meaning here; quote it if it is text"
    )


def _short_tag(tag: str) -> str:
    return quoted(tag.replace(_CORE, "!!"))
