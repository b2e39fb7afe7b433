"""Where the project's `rules/` folder is, in a wheel and in an editable install alike."""

from importlib import import_module
from pathlib import Path

RULEBOOK = Path(import_module("toolschema.rules").__path__[0])
