"""Tabs on blank and comment lines, which YAML 1.2 allows and both parsers refuse.

Such a tab becomes a space, except within the text of a `|` or `>` block, where it is content.
"""

import re

# Comments are matched whole, so that a `|` at the end of one starts no block.
_BLANK_OR_COMMENT_LINE = r"(?<![^\r\n]) (?=[ ]*+[\t\#]) [ \t]*+ (?:\#[^\r\n]*+)? (?![^\r\n])"
_BLANK_WITH_TAB = r"(?<=[\r\n]) *+\t[ \t]*+(?![^\r\n])"
_BLOCK_SCALAR = r"""
    (?<!\S) [|>] (?P<sized>[-+]?\d)? [-+]? [ \t]*+ (?:\#[^\r\n]*+)? (?![^\r\n])  # the header
    (?: (?: \t[ \t]*+ | [ ]*+ ) [\r\n] )*+                # blank lines before the text
    (?:
        (?= (?P<margin> (?(sized) [ ] | [ ]++ ) ) )       # the first line sets the margin
        (?: (?P=margin) [^\r\n]*+ | [ \t]*+ [\r\n] )*+    # lines that keep to it, or are blank
    )?
    (?: [ \t]*+ \#[^\r\n]*+ )?  # a comment or a Markdown heading: ambiguous, so its tab is refused
"""


def replace_ignorable_tabs(text: str) -> str:
    """Replace each tab that is not content with a space, so that no offset changes."""
    if "\t" not in text:
        return text
    return re.sub(
        f"(?x) (?P<block>{_BLOCK_SCALAR}) | {_BLANK_OR_COMMENT_LINE}", _tabs_to_spaces, text
    )


def _tabs_to_spaces(found: re.Match[str]) -> str:
    if not found["block"]:
        return found[0].lstrip(" \t").rjust(len(found[0]))
    margin = found["margin"]

    def spaced(blank: re.Match[str]) -> str:
        # Past a block's margin, tabs and spaces alike are part of its text.
        return blank[0] if margin and len(blank[0]) > len(margin) else " " * len(blank[0])

    return re.sub(_BLANK_WITH_TAB, spaced, found[0])
