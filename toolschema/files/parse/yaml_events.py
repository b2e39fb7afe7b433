"""Running the YAML parser, so that it reads YAML 1.2.

ruamel.yaml has two parsers, and neither reads all the YAML that people write. The C parser is
twenty times faster, so it is used, with three workarounds:

- It scans YAML 1.1, and so refuses `[read:user]` and `[why?]`. Both parsers take U+0085, U+2028
  and U+2029 for line breaks, and would change a description that has one. These five characters
  are masked by placeholders, one for one, which leaves every offset as it was.
- Both refuse a tab on a blank line, which editors leave behind. See `yaml_tabs`.
- It refuses `&user.id`, and an emoji escaped as in JSON. Those cannot be masked, as the same
  characters may be plain text. Only then is the text read again, by the pure Python parser.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias, TypeVar

from ruamel.yaml import YAML
from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.events import ScalarEvent
from ruamel.yaml.reader import ReaderError

from toolschema.files.limits import LONE_SURROGATE, ParseError
from toolschema.files.parse.yaml_errors import explain
from toolschema.files.parse.yaml_tabs import replace_ignorable_tabs

Event: TypeAlias = Any
T = TypeVar("T")

# Unicode sets these noncharacters aside for a program's internal use.
_PLACEHOLDERS = {
    ":": "\ufdd1",
    "?": "\ufdd2",
    "\x85": "\ufdd3",
    "\u2028": "\ufdd4",
    "\u2029": "\ufdd5",
}
_PLACEHOLDER_ESCAPE = r"\\(?:u|U0000)[fF][dD][dD][1-5]"
_COLON_IN_TEXT = r""":(?=[^ \t\r\n,\[\]{}])(?<!["'\]}]:)(?<!["'\]}] :)"""
_QUESTION_IN_TEXT = r"\?(?:(?=\S)|(?<=[^\s\[{,]\?)|(?<=\w \?))"
_CONTROL = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufdd1-\ufdd5\ufffe\uffff]"


def with_events(text: str, consume: Callable[[Callable[[], Event]], T]) -> T:
    """Call `consume` with a function that gives the parser's next event.

    `consume` must pass scalars through `unmasked`. It is called again if the C parser gives up.
    """
    masked = _masked(text)
    try:
        try:
            return consume(CParser(masked).get_event)
        except MarkedYAMLError as error:
            if not _needs_pure_parser(error, text):
                raise
        return consume(_pure_events(masked).__next__)
    except MarkedYAMLError as error:
        raise explain(error, text) from None
    except ReaderError:
        raise _control_character(text) from None


def unmasked(scalar: str) -> str:
    """Replace the placeholders in a scalar with the characters that they stand for."""
    for character, placeholder in _PLACEHOLDERS.items():
        scalar = scalar.replace(placeholder, character)
    return scalar


def _masked(text: str) -> str:
    if any(placeholder in text for placeholder in _PLACEHOLDERS.values()):
        raise _control_character(text)
    if escape := re.search(_PLACEHOLDER_ESCAPE, text):
        raise ParseError("U+FDD1 to U+FDD5 are not characters", escape.start())
    if text.startswith("\ufeff"):
        raise ParseError("a second byte order mark; remove it", 0)
    text = replace_ignorable_tabs(text)
    text = re.sub(_COLON_IN_TEXT, _PLACEHOLDERS[":"], text)
    text = re.sub(_QUESTION_IN_TEXT, _PLACEHOLDERS["?"], text)
    for character in "\x85\u2028\u2029":
        text = text.replace(character, _PLACEHOLDERS[character])
    return text


def _needs_pure_parser(error: MarkedYAMLError, text: str) -> bool:
    """Whether the C parser stopped in an anchor's name or at a `\\u` escape.

    Markdown's `*Required*` and `**bold**` look like aliases, but neither parser reads them, so they
    are not worth a second try.
    """
    stop = error.problem_mark.index
    token = text[error.context_mark.index : stop + 1] if error.context_mark else ""
    return bool(re.fullmatch(r"[&*][\w-]*[^\s*]", token)) or text.endswith(("\\u", "\\U"), 0, stop)


def _pure_events(text: str) -> Iterator[Event]:
    """Give the pure parser's events, with each surrogate pair joined into its character."""
    offset = 0
    try:
        for event in YAML(typ="safe", pure=True).parse(text):
            offset = event.start_mark.index
            if type(event) is ScalarEvent:
                event.value = event.value.encode("utf-16", "surrogatepass").decode("utf-16")
            yield event
    except UnicodeDecodeError:
        raise ParseError(LONE_SURROGATE, offset) from None
    except (ValueError, OverflowError):
        raise ParseError("the next string escapes a character that Unicode lacks", offset) from None


def _control_character(text: str) -> ParseError:
    found = next(re.finditer(_CONTROL, text))
    cause = f"a control character, U+{ord(found[0]):04X}; remove it, or escape it in double quotes"
    return ParseError(cause, found.start())
