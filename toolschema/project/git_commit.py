"""The files of one commit, read through `git` without touching the working tree."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from toolschema.errors import InputError, UsageError
from toolschema.files.limits import MAX_BYTES, TOO_LARGE
from toolschema.project.git import run_git
from toolschema.wording import did_you_mean, join_code

_REGULAR_FILE = b"100"  # the start of its mode


class Commit:
    """The commit that `ref` names, in the repository that holds `path`."""

    def __init__(self, ref: str, path: Path) -> None:
        self._ref = ref
        path = path.resolve()
        self.root = next(folder for folder in (path, *path.parents) if folder.is_dir())
        self.root = Path(self._line("rev-parse", "--show-toplevel")).resolve()
        # No ref starts with a dash, and git would read one that did as an option.
        found = "" if ref.startswith("-") else self._resolved(ref)
        commit = found and self._resolved(found + "^{commit}")
        if not commit or commit.startswith("^"):
            raise UsageError(f"unknown git ref `{ref}`{self._why_unknown(ref)}")
        self._blobs: dict[Path, tuple[bytes, int]] = {}
        for entry in self._git("ls-tree", "-r", "-l", "-z", commit).split(b"\0"):
            if entry.startswith(_REGULAR_FILE):
                facts, _, name = entry.partition(b"\t")
                _, _, blob, size = facts.split()
                self._blobs[self.root / os.fsdecode(name)] = blob, int(size)

    @property
    def files(self) -> list[Path]:
        """Where each file would be in the working tree."""
        return list(self._blobs)

    def name_of(self, file: Path) -> str:
        """Name a file as `git show` takes it."""
        return f"{self._ref}:{file.relative_to(self.root).as_posix()}"

    def read(self, files: Sequence[Path]) -> Iterator[tuple[Path, bytes | InputError]]:
        """Yield each file's content in the commit, or the error that reading it gives."""
        small = [file for file in files if self._blobs[file][1] <= MAX_BYTES]
        wanted = b"".join(self._blobs[file][0] + b"\n" for file in small)
        output, end = self._git("cat-file", "--batch", stdin=wanted), -1
        for file in files:
            if (size := self._blobs[file][1]) > MAX_BYTES:
                yield file, InputError(TOO_LARGE, self.name_of(file))
            else:
                start = output.index(b"\n", end + 1) + 1
                end = start + size
                yield file, output[start:end]

    def _why_unknown(self, ref: str) -> str:
        if self._line("rev-parse", "--is-shallow-repository") == "true":
            return "; this clone is shallow, so fetch it first"
        known = self._line("for-each-ref", "--format=%(refname:short)").splitlines()
        if not known:
            return "" if self._resolved("HEAD") else "; this repository has no commit yet"
        if f"origin/{ref}" in known:
            return f"; did you mean `origin/{ref}`?"
        return did_you_mean(ref, known) or f"; the repository has {join_code(known)}"

    def _resolved(self, name: str) -> str:
        try:
            return self._line("rev-parse", "--verify", "--quiet", name)
        except UsageError:
            return ""

    def _line(self, *arguments: str) -> str:
        return os.fsdecode(self._git(*arguments)).removesuffix("\n")

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        try:
            run = run_git(self.root, *arguments, stdin=stdin)
        except OSError as error:
            raise UsageError(
                f"--against needs git, which cannot be run: {error.strerror}"
            ) from None
        if run.returncode:
            cause = run.stderr.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ")
            raise UsageError(f"git failed in {self.root}: {cause}")
        return run.stdout
