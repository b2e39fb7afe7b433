"""What fixes would change, as a unified diff."""

import difflib
import io
from pathlib import Path

from toolschema.output.colour import Paint, Role
from toolschema.output.escape import printable
from toolschema.source.document import Document

_ROLES: dict[str, Role] = {"+": "good", "-": "error", "@": "note"}


def render(old: Document, new: Document, terminal: Paint | None = None) -> str:
    """A patch that `git apply` takes, or for a terminal one with colours and no control codes."""
    name = printable(Path(old.name).as_posix())
    lines = difflib.unified_diff(_lines(old), _lines(new), f"a/{name}", f"b/{name}")
    if terminal:
        return "".join(_shown(line, terminal) for line in lines)
    return "".join(
        line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in lines
    )


def _lines(document: Document) -> list[str]:
    # `str.splitlines` would also split at U+2028 and a lone CR, which git does not.
    return io.StringIO("\ufeff" * document.bom + document.text, newline="\n").readlines()


def _shown(line: str, paint: Paint) -> str:
    text = printable(line.rstrip("\r\n").expandtabs(4))
    return (paint(text, _ROLES[line[0]]) if line[0] in _ROLES else text) + "\n"
