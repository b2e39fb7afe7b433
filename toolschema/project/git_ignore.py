"""Asking git which files it ignores."""

import os
from pathlib import Path

# Git sets these for a hook, and they would make it take `folder` for the top of the repository.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
# A repository's own config can name a program as `core.fsmonitor`, and lint runs no code.
_LIST_IGNORED = (
    *("git", "-c", "core.fsmonitor=false", "ls-files", "-z"),
    *("--others", "--ignored", "--exclude-standard", "--directory"),
)


def ignored_under(folder: Path) -> set[Path]:
    """List the untracked files and folders under `folder` that git ignores.

    The set is empty outside a repository and without git. It is also empty where all of `folder`
    is ignored, since someone who asks for such a folder means what is in it.
    """
    real = folder.resolve()
    if not any(os.path.lexists(parent / ".git") for parent in (real, *real.parents)):
        return set()
    import subprocess

    environment = {key: value for key, value in os.environ.items() if key not in _HOOK_VARIABLES}
    try:
        listing = subprocess.run(
            _LIST_IGNORED, cwd=folder, env=environment, capture_output=True, check=True
        ).stdout
    except (OSError, subprocess.CalledProcessError):
        return set()
    ignored = {folder / os.fsdecode(name) for name in listing.split(b"\0") if name}
    return set() if folder in ignored else ignored
