"""Reading a tool's description as a docstring: its summary, and its entry for each argument."""

from collections.abc import Container, Iterator

from toolschema.lint.prose.regexes import compiled, has

# `name (str): text`, `- **name** - text`, `:param str name: text` and NumPy's `name : str`.
_ENTRY = r"""(?x)(?:(?P<tag>[:@](?:param|arg)\ (?:[^\s:]+\ (?=\w+:))?(?:\{[^{}]*\}\ )?)
    |(?:[-*+•]|\d+[.)])\ +)?
    (?!"\w+":)  # a key in a sample call
    [`*"']{0,3}(?P<name>[\w$][\w.$-]*)\??[`*"']{0,3}
    (?:\ ?(?:\((?:[^()]|\([^()]*\))*\)))?\*{0,2}
    (?:\ *:\*{0,2}(?=\s|$)|\ +[-\u2013\u2014]{1,2}\ |(?(tag)\ |(?!)))"""
_ARGUMENT_HEADINGS = frozenset({"args", "arguments", "input", "inputs", "parameters", "params"})
_RESULT_HEADINGS = frozenset(
    """example examples output outputs raises response return returns rtype yield
    yields""".split()  # noqa: SIM905
)
_ENDS_IN_ARGUMENTS = r"(?i)\b(?:arg|param|input|option)\w*[*:]*$"
_MAY_LIST_ARGUMENTS = r"\n[ \t#*:@]*+(?:arg|input|param|type)"
_ARGUMENT_TAGS = (":param", ":arg", ":type", "@param", "@arg")


def argument_entries(description: str, names: Container[str]) -> dict[str, str]:
    """Find the text of the entry for each of `names` that has one, with its line breaks.

    Google, Sphinx, NumPy and JSDoc entries count, and so do bullet lists, under any heading
    but one about results or examples.
    """
    entries: dict[str, list[str]] = {}
    current_entry: list[str] | None = None
    depth, is_about_arguments = 0, True
    match_entry = compiled(_ENTRY).match
    for indent, line in _lines(description):
        if current_entry is not None and indent > depth:
            current_entry.append(line)
            continue
        current_entry = None
        entry = match_entry(line)
        if entry and entry["name"] in names and entry["name"] not in entries:
            if is_about_arguments or entry["tag"]:
                current_entry = entries[entry["name"]] = [line[entry.end() :]]
                depth = indent
        elif _is_result_heading(line):
            is_about_arguments = False
        elif not is_about_arguments:
            is_about_arguments = has(_ENDS_IN_ARGUMENTS, line)
    return {name: text for name, lines in entries.items() if (text := "\n".join(lines).strip())}


def split_arguments(description: str) -> tuple[str, list[str]]:
    """Split off `Args:` blocks and `:param` lines. Give the rest, and the names they list."""
    rest, names = [], []
    heading_indent: int | None = None  # within a block
    entry_indent: int | None = None  # after its first entry
    for indent, line in _lines(description):
        if line.strip("#*: ").lower() in _ARGUMENT_HEADINGS:
            heading_indent, entry_indent = indent, None
            continue
        if entry_indent is not None and indent > entry_indent:
            continue
        is_tag = line.startswith(_ARGUMENT_TAGS)
        is_in_block = heading_indent is not None and entry_indent in (None, indent)
        entry = compiled(_ENTRY).match(line) if is_tag or is_in_block else None
        if entry and not _is_result_heading(entry["name"]):
            names.append(entry["name"])
            entry_indent = indent
        elif not is_tag and line.strip("-"):  # NumPy underlines its headings
            rest.append(line)
            heading_indent = entry_indent = None
    return "\n".join(rest), names


def documented_arguments(description: str) -> list[str]:
    """List the names under `Args:` and after `:param`."""
    may_list = "\n" in description and has(_MAY_LIST_ARGUMENTS, "\n" + description.lower())
    return split_arguments(description)[1] if may_list else []


def split_results(description: str) -> tuple[str, str]:
    """Cut a description at its first heading about results, such as `Returns:`."""
    lines = description.splitlines()
    for number, line in enumerate(lines[1:], start=1):
        if _is_result_heading(line.lstrip(":@").partition(":")[0]):
            return "\n".join(lines[:number]), "\n".join(lines[number:])
    return description, ""


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the indent and the stripped text of each line that is not blank."""
    for line in text.splitlines():
        if stripped := line.strip():
            yield len(line) - len(line.lstrip()), stripped


def _is_result_heading(line: str) -> bool:
    words = line.strip("#*: ").lower().split(maxsplit=2)
    return 0 < len(words) < 3 and words[0] in _RESULT_HEADINGS
