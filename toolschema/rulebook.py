"""Where the `rules/` folder is: inside the package in a wheel, and beside it in a clone."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
RULEBOOK = _PACKAGE / "rules" if (_PACKAGE / "rules").is_dir() else _PACKAGE.parent / "rules"
