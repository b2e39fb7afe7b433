"""Reading the default that a description states."""

from toolschema.lint.prose.bounds import NUMBER, to_number
from toolschema.lint.prose.regexes import compiled, has
from toolschema.values import Json

_CONDITION = r"\s*(?:for|when|with|on|in|unless|if(?!\ (?:not|omitted|unset)))\b"
_STATED = rf"""(?ix)\bdefaults?(?:\ value)?(?:\ (?:is|to|of)|\ ?[:=])?\s+
    (?:['"`](?P<quoted>[^'"`\n]+)['"`]
    |(?P<number>{NUMBER})(?![\d.,/:-]?\d)(?P<unit>(?!{_CONDITION})\ ?[a-z%]+)?
    |(?P<word>\w[\w./-]*\w)(?=\s*(?:[.,;)\]]|$)))
    (?P<condition>{_CONDITION})?"""
_SMALLEST_UNIT_RATIO = 24  # hours in a day


def contradicted_default(text: str, default: Json) -> str | None:
    """Give the default that `text` states, as written, if it clearly differs from `default`."""
    lowered = text.lower()
    if "default" not in lowered or not isinstance(default, str | int | float) or default == "":
        return None
    default_text = str(default).lower()
    if any(f"{cue}{default_text}{end}" in lowered for cue in ("default: ", "to ") for end in ")."):
        return None  # fast path: the text agrees
    statements = list(compiled(_STATED).finditer(text))
    if len(statements) != 1 or statements[0]["condition"]:
        return None
    [stated] = statements
    written = stated["quoted"] or stated["number"] or stated["word"]
    if isinstance(default, bool):
        differs = written.lower() == str(not default).lower()
    elif isinstance(default, str):
        # A plain word may only describe the value: "defaults to English".
        is_literal = stated["quoted"] or (stated["word"] and has(r"[._\d]", written))
        differs = bool(is_literal) and written.lower() != default_text
    else:
        differs = bool(stated["number"]) and _is_other_number(written, default, stated["unit"])
    return written if differs else None


def _is_other_number(written: str, default: float, unit: str | None) -> bool:
    """Whether two numbers really differ. "30 seconds" and 30000 may differ only in their unit."""
    smaller, larger = sorted((abs(to_number(written)), abs(default)))
    may_be_converted = unit is not None and larger >= smaller * _SMALLEST_UNIT_RATIO
    return to_number(written) != default and not may_be_converted
