"""Regular expressions that are compiled on first use.

Compiling all of the prose rules' patterns takes longer than linting a small file, and most runs
need few of them. `re`'s own cache is slower, and is shared with users' patterns.
"""

import re
from functools import cache


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def has(pattern: str, text: str) -> bool:
    """Whether `pattern` matches anywhere in `text`."""
    return compiled(pattern).search(text) is not None
