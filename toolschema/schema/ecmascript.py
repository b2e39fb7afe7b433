"""Translating ECMAScript regular expressions, so that Python and JavaScript match alike.

JSON Schema's patterns are ECMAScript's. A pattern is read as under the `u` flag. Syntax which that
flag refuses is read as without it, so `{id}` and `[\\w-_]` are literal characters. Syntax that is
clearly from another language, such as `(?i)`, `(?P<name>` and `\\A`, keeps its meaning there.
"""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

_HEX = "[0-9A-Fa-f]"
_ESCAPE = (
    rf"\\(?:u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}"  # a surrogate pair
    rf"|[ux]\{{{_HEX}{{1,6}}\}}|U{_HEX}{{8}}|u{_HEX}{{4}}|x{_HEX}{{2}}"
    r"|[pP](?:\{[^}]{1,60}\}|[CLMNPSZ])|k<[\w$]{1,60}>|c[A-Za-z]|[0-9]{1,3}|.)"
)
_GROUP = r"\(\?(?:<?[=!]|P?<[\w$]{1,60}>|P=\w{1,60}\)|#[^)]*\)|[a-zA-Z-]*[:)]|.)"
_OUTSIDE_CLASS = rf"{_ESCAPE}|\[\^?\]|\[\^?|{_GROUP}|\{{[0-9]{{1,9}}(?:,[0-9]{{0,9}})?\}}|."
_INSIDE_CLASS = rf"\\c[0-9_]|{_ESCAPE}|."

_LAST_CODE_POINT = "\U0010ffff"
_WORD = "0-9A-Z_a-z"
_LINE_BREAK = r"\n\r\u2028\u2029"
_ANY = r"[\s\S]"
_END = rf"(?!{_ANY})"
# What each shorthand stands for between brackets.
_SETS = {
    r"\d": "0-9",
    r"\D": rf"\x00-\x2f\x3a-{_LAST_CODE_POINT}",
    r"\w": _WORD,
    r"\W": rf"\x00-\x2f\x3a-\x40\x5b-\x5e\x60\x7b-{_LAST_CODE_POINT}",
    r"\s": r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff",
    r"\S": (
        r"\x00-\x08\x0e-\x1f\x21-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e"
        rf"\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-{_LAST_CODE_POINT}"
    ),
}
LOOKAROUND = ("(?=", "(?!", "(?<=", "(?<!")
_ASSERTIONS = (*LOOKAROUND, "^", "$", r"\A", r"\Z", r"\z")
_SPECIAL = {
    ".": f"[^{_LINE_BREAK}]",
    "$": _END,
    "[^]": _ANY,
    "[]": r"[^\s\S]",
    r"\b": f"(?:(?<=[{_WORD}])(?![{_WORD}])|(?<![{_WORD}])(?=[{_WORD}]))",
    r"\B": f"(?:(?<=[{_WORD}])(?=[{_WORD}])|(?<![{_WORD}])(?![{_WORD}]))",
    r"\A": "^",
    r"\Z": _END,
    r"\z": _END,
    **{token: token for token in ("^", "|", ")", "*", "+", "?", "(?:")},
    **{token: token for token in LOOKAROUND},
}
_SPECIAL_UNDER_FLAG = {
    "s": {".": _ANY},
    "m": {"^": f"(?<![^{_LINE_BREAK}])", "$": f"(?![^{_LINE_BREAK}])"},
}
_CONTROLS = {r"\b": "\b", r"\f": "\f", r"\n": "\n", r"\r": "\r", r"\t": "\t", r"\v": "\v"}


class Rewritten(NamedTuple):
    """A pattern for the `regex` package, and for `RegExp` with the `u` flag if it has one."""

    python: str
    javascript: str | None
    ignores_case: bool


def tokens(pattern: str) -> Iterator[tuple[str, bool]]:
    """Split a pattern. Each token comes with whether it stands inside a character class."""
    scanners = re.compile(_OUTSIDE_CLASS, re.DOTALL), re.compile(_INSIDE_CLASS, re.DOTALL)
    position, inside = 0, False
    while match := scanners[inside].match(pattern, position):
        token, position = match.group(), match.end()
        yield token, inside
        inside = token != "]" if inside else token in ("[", "[^")


def is_counted_repeat(token: str) -> bool:
    return token.startswith("{") and len(token) > 1


def rewrite(pattern: str) -> Rewritten:
    """Rewrite a pattern, expanding each token that the two languages read differently."""
    leading = re.match(r"\(\?([imsu]+)\)", pattern)
    flags = leading[1] if leading else ""
    found = list(tokens(pattern[leading.end() :] if leading else pattern))
    special = dict(_SPECIAL)
    for flag in flags:
        special |= _SPECIAL_UNDER_FLAG.get(flag, {})
    outside = [token for token, inside in found if not inside]
    groups = [token for token in outside if _is_capture(token)]
    if any(_needs_python(token, special) for token in outside):
        return Rewritten(pattern, None, ignores_case=False)
    python, javascript = [], []
    for token, members in _group_classes(found):
        if members is None and (number := _group_number(token, groups)):
            # In JavaScript, a reference to a group that has not matched is empty.
            python.append(rf"(?({number})\g<{number}>|)")
            javascript.append(rf"(?:\{number})")
            continue
        piece = _rewrite_token(token, special) if members is None else token + _class_body(members)
        python.append(piece)
        javascript.append(piece)
    source = None if _has_non_javascript_repeat(outside) else "".join(javascript)
    return Rewritten("".join(python), source, ignores_case="i" in flags)


def _is_capture(token: str) -> bool:
    return token == "(" or (token.startswith(("(?<", "(?P<")) and token.endswith(">"))


def _needs_python(token: str, special: dict[str, str]) -> bool:
    """Whether a token opens a group that JavaScript lacks, such as `(?x)` or `(?>`."""
    is_known = token in special or _is_capture(token) or token.startswith(("(?#", "(?P="))
    return token.startswith("(?") and not is_known


def _has_non_javascript_repeat(outside: list[str]) -> bool:
    """Whether some repeat is one that the `u` flag refuses: possessive, or of an assertion."""
    openers, previous = [], ""
    for token in outside:
        is_possessive = token == "+" and _is_repeat(previous)
        if is_possessive or (_is_repeat(token) and previous in _ASSERTIONS):
            return True
        if token.startswith("(") and not token.endswith(")"):
            openers.append(token)
        # A repeat after a group applies to the whole of it.
        previous = openers.pop() if token == ")" and openers else token
    return False


def _is_repeat(token: str) -> bool:
    return token in ("*", "+", "?") or is_counted_repeat(token)


def _group_classes(found: list[tuple[str, bool]]) -> list[tuple[str, list[str] | None]]:
    """Pair each token outside a class with None, and each `[` with the tokens up to its `]`."""
    grouped: list[tuple[str, list[str] | None]] = []
    members: list[str] = []
    for token, inside in found:
        if inside:
            members.append(token)
        elif token in ("[", "[^"):
            members = []
            grouped.append((token, members))
        else:
            grouped.append((token, None))
    return grouped


def _group_number(token: str, groups: list[str]) -> int | None:
    """Return the number of the group that `token` refers to, if it is a backreference."""
    if token.startswith("\\") and re.fullmatch("[1-9][0-9]*", token[1:]):
        return int(token[1:]) if int(token[1:]) <= len(groups) else None
    if token.startswith((r"\k<", "(?P=")):
        name = token.removeprefix("(?P=").removeprefix(r"\k<")[:-1]
        return next((n for n, group in enumerate(groups, 1) if group.endswith(f"<{name}>")), None)
    return None


def _rewrite_token(token: str, special: dict[str, str]) -> str:
    """Rewrite one token that is outside a character class."""
    if token in special:
        return special[token]
    if is_counted_repeat(token):
        return token
    if _is_capture(token):
        return "("
    if token.startswith("(?#"):
        return ""
    if members := _class_members(token):
        return f"[{members}]"
    return "".join(map(_escaped, _characters(token)))


def _class_body(members: list[str]) -> str:
    """Rewrite the inside of a class and its `]`. A dash next to a shorthand is literal."""
    *inner, closing = members or [""]
    # Each is its text, and whether it is one character.
    atoms: list[tuple[str, bool]] = []
    for token in inner:
        if found := _class_members(token):
            atoms.append((found, False))
        elif token == "-":
            atoms.append(("-", True))
        else:
            atoms += [(_escaped(character), True) for character in _characters(token)]
    pieces, index = [], 0
    while index < len(atoms):
        is_range = index + 2 < len(atoms) and atoms[index + 1][0] == "-"
        taken = atoms[index : index + 3] if is_range else atoms[index : index + 1]
        texts = [_escaped("-") if text == "-" else text for text, _ in taken]
        if is_range and all(is_character for _, is_character in taken):
            texts[1] = "-"
        pieces += texts
        index += len(taken)
    return "".join(pieces) + closing


def _class_members(token: str) -> str | None:
    """Expand a shorthand or a Unicode property for use inside a class. None for other tokens."""
    if token.startswith((r"\p", r"\P")) and len(token) > 2:
        return f"{token[:2]}{{{token[2:].strip('{}')}}}"
    return _SETS.get(token)


def with_properties_as_ranges(javascript: str) -> str:
    """Spell out the Unicode properties of a rewritten pattern, but for categories such as `Lu`.

    JavaScript knows fewer names than `regex` does, and a name that it lacks is a syntax error.
    """
    import regex

    def ranges(found: re.Match[str]) -> str:
        everything = "".join(map(chr, range(sys.maxunicode + 1)))
        runs = regex.finditer(f"{found[0]}+", everything)
        return "".join(rf"\u{{{run.start():x}}}-\u{{{run.end() - 1:x}}}" for run in runs)

    return re.sub(r"\\[pP]\{(?![CLMNPSZ][a-z]?\})[^}]+\}", ranges, javascript)


def _characters(token: str) -> str:
    """Return the text that a literal or an escape matches."""
    if not token.startswith("\\") or token in ("\\", r"\c"):
        return token
    kind, rest = token[1], token[2:]
    if kind in "uUx" and rest:
        units = "".join(
            chr(min(int(n, 16), ord(_LAST_CODE_POINT))) for n in re.findall(f"{_HEX}+", rest)
        )
        return units.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    if kind == "c":
        return chr(ord(rest) % 32)
    if octal := re.match("[0-3][0-7]{0,2}|[4-7][0-7]?", token[1:]):
        return chr(int(octal[0], 8)) + token[1 + octal.end() :]
    return _CONTROLS.get(token, token[1:])


def _escaped(character: str) -> str:
    """Escape a character so that it is literal, both inside and outside a class."""
    if character.isascii() and not character.isalnum():
        return rf"\x{ord(character):02x}"
    return character
