"""Opening the files that a `$ref` names, and only those inside the project."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from toolschema.errors import InputError
from toolschema.files.document import Document
from toolschema.files.read import read_document
from toolschema.values import KeyPath

_EXTENSIONS = (".json", ".yaml", ".yml")


class LinkedFile(str):
    """The name of a file that a `$ref` points to, with its parsed `document`.

    It is a `str` so that it can be the first step of a `KeyPath` into that file.
    """

    document: Document


def locate(document: Document, path: KeyPath) -> tuple[Document, KeyPath]:
    """Give the file that a path of `document` leads into, and the path within that file."""
    if path and isinstance(path[0], LinkedFile):
        return path[0].document, path[1:]
    return document, path


class LinkedFiles:
    """The files that the file at `path` may refer to. Each is read once.

    `root` is the project's folder: by default the git root, or else the folder of `path`.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        root: Path | None = None,
        read: Callable[[str], Document] = read_document,
    ) -> None:
        self._path = Path(path)
        self._given_root = root
        self._read = read
        self.opened: dict[Path, LinkedFile] = {}  # by real path
        self._paths: dict[LinkedFile, Path] = {}

    def open(self, name: str, referrer: LinkedFile | None = None) -> LinkedFile:
        """Read the file that `referrer`, or else the first file, calls `name`.

        Raises `InputError` if it is outside the project or cannot be read.
        """
        if Path(name).is_absolute() or "\0" in name:
            raise InputError("it is not a relative path, so it counts as outside the project", name)
        referrer_path = self._path if referrer is None else self._paths[referrer]
        path = referrer_path.parent / name
        real = Path(os.path.realpath(path))
        if real not in self.opened:
            display_path = os.path.normpath(path)
            if not real.is_relative_to(self.root):
                raise InputError("it is outside the project", display_path)
            if real.suffix.lower() not in _EXTENSIONS or real.is_fifo():
                raise InputError("it is not a JSON or YAML file", display_path)
            # `normpath` drops `link/..`, which changes the meaning if `link` is a symlink.
            is_same = Path(os.path.realpath(display_path)) == real
            document = self._read(display_path if is_same else str(real))
            self.opened[real] = LinkedFile(document.name)
            self.opened[real].document = document
            self._paths[self.opened[real]] = path
        return self.opened[real]

    @cached_property
    def root(self) -> Path:
        """The project's folder, with links resolved."""
        if self._given_root:
            return self._given_root.resolve()
        folder = self._path.parent.resolve()
        return next((up for up in (folder, *folder.parents) if (up / ".git").exists()), folder)
