"""What a tool's description says of each argument, as a docstring or a list would put it."""

import re
from collections.abc import Container

# `name (str): text`, `- **name** - text`, `:param str name: text` and NumPy's `name : str`.
_ENTRY = re.compile(
    r"""(?:(?P<tag>[:@](?:param|arg)\ (?:[^\s:]+\ (?=\w+:))?(?:\{[^{}]*\}\ )?)
    |(?:[-*+•]|\d+[.)])\ +)?
    [`*"']{0,3}(?P<name>[\w$][\w.$-]*)\??[`*"']{0,3}
    (?:\ ?(?:\((?:[^()]|\([^()]*\))*\)))?\*{0,2}
    (?:\ *:\*{0,2}(?=\s|$)|\ +[-\u2013\u2014]{1,2}\ |(?(tag)\ |(?!)))""",
    re.VERBOSE,
)
_OTHER_SECTION = re.compile(
    r"[#* ]*(?:returns?|yields?|raises|outputs?|response|examples?)(?: \w+)?[*:]*", re.IGNORECASE
)
_ARGUMENT_SECTION = re.compile(r"\b(?:arg|param|input|option)\w*[*:]*$", re.IGNORECASE)


def argument_notes(description: str, names: Container[str]) -> dict[str, str]:
    """The text of the entry for each of `names` that has one, with its line breaks.

    Google, Sphinx, NumPy and JSDoc entries count, and so do bullet lists, under any heading
    but one about results or examples.
    """
    notes: dict[str, list[str]] = {}
    open_note: list[str] | None = None
    depth, wanted = 0, True
    for line in description.splitlines():
        text = line.strip()
        indent = len(line) - len(line.lstrip())
        entry = _ENTRY.match(text)
        name = entry["name"] if entry and entry["name"] in names else None
        if open_note is not None and text and indent > depth:
            open_note.append(text)
        elif entry and name and name not in notes and (wanted or entry["tag"]):
            open_note = notes[name] = [text[entry.end() :].strip()]
            depth = indent
        elif text:
            open_note = None
            if _OTHER_SECTION.fullmatch(text):
                wanted = False
            elif not wanted:
                wanted = bool(_ARGUMENT_SECTION.search(text))
    return {name: note for name, lines in notes.items() if (note := "\n".join(lines).strip())}
