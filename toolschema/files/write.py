"""Writing several files, all or none."""

import os
import signal
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from toolschema.errors import InputError

_TERMINATION_SIGNALS = ("SIGTERM", "SIGHUP")


class _Staged(NamedTuple):
    """New content in a temporary file, ready to be renamed over `target`."""

    temporary: Path
    target: Path
    old: bytes | None


def write_files(
    contents: Mapping[Path, bytes], *, expected: Mapping[Path, bytes] | None = None
) -> list[Path]:
    """Write the files whose bytes differ, and return them. A failure leaves the old ones alone.

    `expected` has the bytes that were read from some of the files. If one of those holds
    anything else by now, nothing is written.
    """
    staged: dict[Path, _Staged] = {}
    streams = []
    with exit_on_termination(), ExitStack() as undo:
        for path, data in contents.items():
            with _wrap_os_error(path):
                if is_stream(path):
                    streams.append(path)
                    continue
                target = Path(os.path.realpath(path))
                old = _content(target)
                if old != data:
                    staged[path] = _Staged(_stage(target, data, undo), target, old)
        # Check after the slow staging, to leave another program the least time to edit a file.
        _check_unchanged({path: data for path, data in (expected or {}).items() if path in staged})
        for path in streams:
            # Appending keeps what a shell's `>>` has already put behind /dev/stdout.
            with _wrap_os_error(path), path.open("ab") as stream:
                stream.write(contents[path])
        for path, file in staged.items():
            with _wrap_os_error(path):
                undo.callback(_restore, file)
                file.temporary.replace(file.target)
        undo.pop_all()
    return [path for path in contents if path in staged or path in streams]


def _check_unchanged(expected: Mapping[Path, bytes]) -> None:
    for path, data in expected.items():
        with _wrap_os_error(path):
            if _content(path) != data:
                cause = "it changed after it was read, so nothing was written; run again"
                raise InputError(cause, str(path))


def _content(file: Path) -> bytes | None:
    return file.read_bytes() if file.exists() else None


@contextmanager
def exit_on_termination() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into `SystemExit` within the block, so that clean-up code runs."""

    def exit_now(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # a second one must not cut the clean-up short
        raise SystemExit(128 + number)

    with ExitStack() as restore:
        for name in _TERMINATION_SIGNALS:
            number = getattr(signal, name, None)  # Windows has no SIGHUP
            if number and signal.getsignal(number) == signal.SIG_DFL:
                with suppress(ValueError):  # only the main thread may set a handler
                    signal.signal(number, exit_now)
                    restore.callback(signal.signal, number, signal.SIG_DFL)
        yield


@contextmanager
def _wrap_os_error(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the program at the other end has closed the pipe
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", str(path)) from None


def is_stream(path: Path) -> bool:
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


def _restore(file: _Staged) -> None:
    """Put the old content back, if the rename has happened."""
    temporary, target, old = file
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
