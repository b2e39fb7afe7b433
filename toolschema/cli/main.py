"""The process that runs the `toolschema` command: how it starts and how it exits."""

import atexit
import gc
import os
import sys
from pathlib import Path


def main() -> None:
    """Run the command line in this process."""
    # A run builds many small objects and keeps them all, so frequent collection is wasted.
    gc.set_threshold(2_000_000)
    atexit.register(gc.freeze)  # and so is the one on the way out
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # the caller closed it, as `>&-` does
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    from toolschema.cli.group import toolschema  # after the threshold, which speeds up imports too

    toolschema(prog_name="toolschema")


def script() -> None:
    """The installed command. Unlike `python -m toolschema`, it ends a lint run at once."""
    try:
        main()
    except SystemExit as end:
        # Shutting Python down takes 4% of a lint run, which leaves nothing to flush or clean up.
        if sys.argv[1:2] == ["lint"] and isinstance(end.code, int):
            os._exit(end.code)
        raise
