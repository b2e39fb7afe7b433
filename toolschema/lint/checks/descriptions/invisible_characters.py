"""Characters in a name, a description or an enum value that a reader cannot see."""

import re
import unicodedata
from collections.abc import Iterator

from toolschema.diagnostics import Diagnostic
from toolschema.fix import Fix, Put
from toolschema.lint.rule import Options, Rule
from toolschema.rule_names import RuleName
from toolschema.schema.kinds import enum_values
from toolschema.spec.model import Tool
from toolschema.values import KeyPath
from toolschema.wording import join_words, short_json

_INVISIBLE = (
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f"
    r"\u2028-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\U000e0000-\U000e0fff]"
)
_EMOJI = r"[\xa9\xae\u203c\u2049\u2100-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
_JOINING_SCRIPT = r"[\u0600-\u0dff\u1000-\u109f\u1780-\u18af]"
_UNSPACED_SCRIPT = r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"
_LEGITIMATE_USES = "|".join(
    (
        rf"(?<={_EMOJI})[\ufe00-\ufe0f]?(?:\u200d(?={_EMOJI}))?",
        r"(?<=[\d#*])\ufe0f(?=\u20e3)",  # a keycap
        r"\U0001f3f4[\U000e0030-\U000e007a]{3,6}\U000e007f",  # the flag of a region
        rf"(?<={_JOINING_SCRIPT})[\u200c\u200d\u180e]",
        rf"(?<={_UNSPACED_SCRIPT})\u200b",
        r"(?<=[^\W\x00-\u052f])[\ufe00-\ufe0f\U000e0100-\U000e01ef]",  # a variant of an ideograph
    )
)
_RIGHT_TO_LEFT_LETTER = r"[\u05d0-\u05ea\u0620-\u07b1]"
_DIRECTION_MARKS = r"[\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]"
# Editors and web pages leave these behind. Others may mean something, so they get no fix.
_SAFE_TO_REMOVE = frozenset("\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")
_TAGS = range(0xE0020, 0xE007F)  # Unicode's invisible copies of the ASCII characters
_PRINTABLE_ASCII = bytes(range(0x20, 0x7F)) + b"\t\n\r"


def check_tool(tool: Tool, options: Options) -> Iterator[Diagnostic]:
    if not _may_have_any(tool):
        return
    for path, text, is_prose in _texts(tool):
        if text.isascii() and text.isprintable():
            continue
        hidden = _hidden_characters(text)
        if not is_prose:
            hidden += [c for c in text if c.isspace() and not c.isascii()]
        if not hidden:
            continue
        found = join_words(map(_label, dict.fromkeys(hidden)), most=3)
        if tag_text := "".join(chr(ord(c) - 0xE0000) for c in hidden if ord(c) in _TAGS):
            message = (
                f"invisible characters here spell {short_json(tag_text)}, which a model may obey"
            )
        elif is_prose:
            message = f"this text holds {found}, which a model reads and a reviewer cannot see"
        else:
            message = f"{text!a} holds {found}, so a model that writes what it looks like misses it"
        fix = None
        # Offer no fix if the same character is also part of an emoji or a script in this text.
        if is_prose and _SAFE_TO_REMOVE.issuperset(hidden):
            cleaned = text.translate(dict.fromkeys(map(ord, hidden)))
            if len(cleaned) + len(hidden) == len(text):
                fix = Fix((Put(path, cleaned),))
        yield Diagnostic(path, message, "retype it without the invisible characters", fix)


def _may_have_any(tool: Tool) -> bool:
    """Rule out most tools quickly, by looking at all of their text at once."""
    texts = [tool.name, tool.description or ""]
    for schema in tool.schemas:
        for node in schema.own_nodes:
            if "description" in node:
                texts.append(node["description"])
            if "properties" in node:
                texts += node["properties"]
            if "enum" in node or "const" in node:
                texts += map(str, enum_values(node) or ())
    unusual = "".join(texts).encode(errors="replace").translate(None, _PRINTABLE_ASCII).decode()
    return bool(unusual and (not unusual.isprintable() or re.search(_INVISIBLE, unusual)))


def _texts(tool: Tool) -> Iterator[tuple[KeyPath, str, bool]]:
    """Yield each text with its path, and whether it is prose rather than a name or a value."""
    yield tool.path_of("name"), tool.name, False
    yield tool.path_of("description"), tool.description or "", True
    for node in (node for schema in tool.schemas for node in schema.own_nodes):
        if "description" in node:
            yield node.path_of("description"), node["description"], True
        for name, member in node.get("properties", {}).items():
            yield member.path, name, False
        for value in enum_values(node) or ():
            if isinstance(value, str):
                yield node.path_of("const" if "const" in node else "enum"), value, False


def _hidden_characters(text: str) -> list[str]:
    """Find the invisible characters that are no part of an emoji or of a script's spelling."""
    if not re.search(_INVISIBLE, text):
        return []
    rest = re.sub(_LEGITIMATE_USES, "", text)
    if re.search(_RIGHT_TO_LEFT_LETTER, rest):
        rest = re.sub(_DIRECTION_MARKS, "", rest)
    return re.findall(_INVISIBLE, rest)


def _label(character: str) -> str:
    return f"U+{ord(character):04X} ({unicodedata.name(character, 'control character').lower()})"


RULE = Rule(
    RuleName.INVISIBLE_CHARACTERS,
    summary=__doc__,
    severity="warning",
    can_fix=True,
    check_tool=check_tool,
)
