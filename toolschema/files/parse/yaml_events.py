"""YAML 1.2 text as parser events.

The C parser is twenty times faster than the pure one, but it scans YAML 1.1: it refuses
`[read:user]` and `[why?]`, and takes U+0085, U+2028 and U+2029 for line breaks. So it is given
stand-ins for those characters, one for one, which leaves every offset as it was.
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
from toolschema.files.parse.yaml_tabs import without_idle_tabs

Event: TypeAlias = Any
T = TypeVar("T")

# Unicode sets these noncharacters aside for a program's internal use.
_STAND_INS = {
    ":": "\ufdd1",
    "?": "\ufdd2",
    "\x85": "\ufdd3",
    "\u2028": "\ufdd4",
    "\u2029": "\ufdd5",
}
_STAND_IN_ESCAPE = re.compile(r"\\(?:u|U0000)[fF][dD][dD][1-5]")
_COLON_IN_TEXT = re.compile(r""":(?=[^ \t\r\n,\[\]{}])(?<!["'\]}]:)(?<!["'\]}] :)""")
_QUESTION_IN_TEXT = re.compile(r"\?(?:(?=\S)|(?<=[^\s\[{,]\?)|(?<=\w \?))")
_CONTROL = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufdd1-\ufdd5\ufffe\uffff]"

# Valid YAML that only the pure parser reads: `&user.id`, and an emoji escaped as in JSON.
_NEEDS_PURE_PARSER = "scanning an (anchor|alias)|invalid Unicode character escape"


def with_events(text: str, consume: Callable[[Callable[[], Event]], T]) -> T:
    """Call `consume` with a function that gives the next event. Scalars need `restored`."""
    masked = _masked(text)
    try:
        try:
            return consume(CParser(masked).get_event)
        except MarkedYAMLError as error:
            if not re.search(_NEEDS_PURE_PARSER, f"{error.context} {error.problem}"):
                raise
            if not _is_name_or_escape(text, error.problem_mark.index):
                raise
        return consume(_pure_events(masked).__next__)
    except MarkedYAMLError as error:
        raise explain(error, text) from None
    except ReaderError:
        raise _control_character(text) from None


def restored(scalar: str) -> str:
    """A scalar with its own characters in place of the stand-ins. Only needed if not ASCII."""
    for character, stand_in in _STAND_INS.items():
        scalar = scalar.replace(stand_in, character)
    return scalar


def _masked(text: str) -> str:
    if any(stand_in in text for stand_in in _STAND_INS.values()):
        raise _control_character(text)
    if escape := _STAND_IN_ESCAPE.search(text):
        raise ParseError("U+FDD1 to U+FDD5 are not characters", escape.start())
    if text.startswith("\ufeff"):
        raise ParseError("a second byte order mark; remove it", 0)
    text = without_idle_tabs(text)
    text = _COLON_IN_TEXT.sub(_STAND_INS[":"], text)
    text = _QUESTION_IN_TEXT.sub(_STAND_INS["?"], text)
    for character in "\x85\u2028\u2029":
        text = text.replace(character, _STAND_INS[character])
    return text


def _is_name_or_escape(text: str, offset: int) -> bool:
    """False for `*Required* ...` and `**bold**`, which no parser reads, and so fail fast."""
    return text[offset : offset + 1] not in "* \r\n"


def _pure_events(text: str) -> Iterator[Event]:
    """The pure parser's events, with each surrogate pair joined into its character."""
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
