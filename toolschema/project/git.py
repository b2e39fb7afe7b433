"""Running git."""

import os
import subprocess
from pathlib import Path

# Git sets these for a hook, and they would make it take `folder` for the top of the repository.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def run_git(
    folder: Path, *arguments: str, stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    """Run git in the repository that holds `folder`. Raises `OSError` if it cannot be started."""
    # A repository's own config can name a program as `core.fsmonitor`, and lint runs no code.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    environment = {key: value for key, value in os.environ.items() if key not in _HOOK_VARIABLES}
    return subprocess.run(command, cwd=folder, env=environment, input=stdin, capture_output=True)
