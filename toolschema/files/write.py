"""Writing several files, all or none."""

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from toolschema.errors import InputError


def write_files(contents: Mapping[Path, bytes]) -> list[Path]:
    """Write the files whose bytes differ, and return them. A failure leaves the old ones alone."""
    staged: dict[Path, tuple[Path, Path, bytes | None]] = {}
    streams = []
    with ExitStack() as undo:
        for path, data in contents.items():
            with _wrap_os_error(path):
                if _is_stream(path):
                    streams.append(path)
                    continue
                target = Path(os.path.realpath(path))
                old = target.read_bytes() if target.exists() else None
                if old != data:
                    staged[path] = _stage(target, data, undo), target, old
        for path in streams:
            # Appending keeps what a shell's `>>` has already put behind /dev/stdout.
            with _wrap_os_error(path), path.open("ab") as stream:
                stream.write(contents[path])
        for path, (temporary, target, old) in staged.items():
            with _wrap_os_error(path):
                undo.callback(_restore, temporary, target, old)
                temporary.replace(target)
        undo.pop_all()
    return [path for path in contents if path in staged or path in streams]


@contextmanager
def _wrap_os_error(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has had enough, which is no fault of the file
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", str(path)) from None


def _is_stream(path: Path) -> bool:
    """Whether `path` is a device, a pipe or an open descriptor, which must not be replaced."""
    if path.as_posix().startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/")):
        return True
    try:
        return not stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        return False


def _stage(target: Path, data: bytes, undo: ExitStack) -> Path:
    """Write `data` to a new file beside `target`, with the mode that `target` should have."""
    for folder in reversed(target.parents):
        if not folder.exists():
            undo.callback(_remove_if_empty, folder)
            folder.mkdir(exist_ok=True)
    temporary = target.with_name(f".toolschema-{os.urandom(6).hex()}.tmp")
    undo.callback(_discard, temporary)
    with temporary.open("xb") as file:
        if target.exists():
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    return temporary


def _restore(temporary: Path, target: Path, old: bytes | None) -> None:
    """Take back a rename, if it happened."""
    if temporary.exists():
        return
    with suppress(OSError), ExitStack() as undo:
        if old is None:
            target.unlink()
        else:
            _stage(target, old, undo).replace(target)


def _discard(file: Path) -> None:
    with suppress(OSError):
        file.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
