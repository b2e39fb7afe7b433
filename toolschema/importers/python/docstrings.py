"""What a docstring tells a model."""

import inspect
import re

import docstring_parser
from docstring_parser import DocstringStyle

_TITLE = "(?:Args|Arguments|Parameters|Params|Attributes|Returns|Yields|Raises|Exceptions)"
_INDENTED = r"(?:\n+[ \t].*)*"
_UNDERLINE = r" *\n-{3,} *$"
# The parser keeps only the prose before the first section, and a warning often comes after it.
_SECTION = {
    DocstringStyle.GOOGLE: rf"^{_TITLE}: *${_INDENTED}",
    DocstringStyle.NUMPYDOC: rf"^(?:Other )?{_TITLE}{_UNDERLINE}(?:\n(?!.+{_UNDERLINE}).*)*",
    DocstringStyle.REST: rf"^:\w[^:\n]*:(?!`).*{_INDENTED}",
    DocstringStyle.EPYDOC: rf"^@\w[^:\n]*:.*{_INDENTED}",
}


def read_docstring(text: str | None) -> tuple[str, dict[str, str]]:
    """Its prose, and what it says of each parameter or attribute."""
    prose = inspect.cleandoc(text or "")
    parsed = docstring_parser.parse(text or "")
    if parsed.meta and parsed.style:
        prose = re.sub(_SECTION[parsed.style], "", prose, flags=re.MULTILINE)
        prose = re.sub(rf"(?<=\w){_UNDERLINE}", ":", prose, flags=re.MULTILINE)
    described = {p.arg_name: _unwrapped(p.description) for p in parsed.params if p.description}
    return _unwrapped(re.sub(r"\n{3,}", "\n\n", prose)), described


def _unwrapped(text: str) -> str:
    """Without the line breaks that only kept the source narrow. Lists and code keep theirs."""
    pieces = text.strip().split("```")
    pieces[::2] = (re.sub(r"(?<=\S)\n(?![\s>|]|[-*+] |\d+[.)] |\Z)", " ", p) for p in pieces[::2])
    return "```".join(pieces)
