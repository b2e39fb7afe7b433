"""Asking git which files it ignores."""

import os
from pathlib import Path

_LIST_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


def ignored_under(folder: Path) -> set[Path]:
    """List the untracked files and folders under `folder` that git ignores.

    The set is empty outside a repository and without git. It is also empty where all of `folder`
    is ignored, since someone who asks for such a folder means what is in it.
    """
    real = folder.resolve()
    if not any(os.path.lexists(parent / ".git") for parent in (real, *real.parents)):
        return set()
    from toolschema.project.git import run_git

    try:
        listing = run_git(folder, *_LIST_IGNORED).stdout  # empty if git fails
    except OSError:
        return set()
    ignored = {folder / os.fsdecode(name) for name in listing.split(b"\0") if name}
    return set() if folder in ignored else ignored
