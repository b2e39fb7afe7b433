"""Tabs on blank and comment lines, which YAML 1.2 allows and both parsers refuse."""

import re

# Comments are matched whole, so that a `|` at the end of one starts no block.
_IDLE_LINE = r"(?<![^\r\n]) (?=[ ]*+[\t\#]) [ \t]*+ (?:\#[^\r\n]*+)? (?![^\r\n])"
_BLANK_WITH_TAB = r"(?<=[\r\n]) *+\t[ \t]*+(?![^\r\n])"
_BLOCK_SCALAR = r"""
    (?<!\S) [|>] (?P<sized>[-+]?\d)? [-+]? [ \t]*+ (?:\#[^\r\n]*+)? (?![^\r\n])
    (?: (?: \t[ \t]*+ | [ ]*+ ) [\r\n] )*+
    (?:
        (?= (?P<margin> (?(sized) [ ] | [ ]++ ) ) )
        (?: (?P=margin) [^\r\n]*+ | [ \t]*+ [\r\n] )*+
    )?
    (?: [ \t]*+ \#[^\r\n]*+ )?  # A comment, or a heading in the text? Its tab stays, to be refused.
"""


def without_idle_tabs(text: str) -> str:
    """The text with a space for each tab that means nothing, so that every offset stays."""
    if "\t" not in text:
        return text
    return re.sub(f"(?x) (?P<block>{_BLOCK_SCALAR}) | {_IDLE_LINE}", _upgrade_and_check, text)


def _upgrade_and_check(found: re.Match[str]) -> str:
    if not found["block"]:
        return found[0].lstrip(" \t").rjust(len(found[0]))
    margin = found["margin"]

    def spaced(blank: re.Match[str]) -> str:
        # Past a block's margin, tabs and spaces alike are part of its text.
        return blank[0] if margin and len(blank[0]) > len(margin) else " " * len(blank[0])

    return re.sub(_BLANK_WITH_TAB, spaced, found[0])
