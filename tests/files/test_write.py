import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from toolschema.errors import InputError
from toolschema.files.write import write_files

posix = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and /dev")


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.json"
    path.write_bytes(b"old")
    return path


def test_writes_new_and_changed_files(tmp_path, old):
    new = tmp_path / "a/b/new.json"
    assert write_files({new: b"1\r\n", old: b"2\n"}) == [new, old]
    assert contents(tmp_path) == {
        "a": False,
        "a/b": False,
        "a/b/new.json": b"1\r\n",
        "old.json": b"2\n",
    }


def test_leaves_an_unchanged_file_untouched(old):
    os.utime(old, (1, 1))
    assert write_files({old: b"old"}) == []
    assert old.stat().st_mtime == 1


@posix
def test_keeps_the_mode_and_writes_through_a_link(tmp_path, old):
    old.chmod(0o640)
    link = tmp_path / "link.json"
    link.symlink_to(old)
    write_files({link: b"new"})
    assert (link.is_symlink(), old.read_bytes(), old.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o640,
    )


@pytest.mark.parametrize("bad", ["old.json/file", "."])
def test_one_bad_path_writes_nothing(tmp_path, old, bad):
    with pytest.raises(InputError, match="cannot write it") as raised:
        write_files({old: b"new", tmp_path / "a/new.json": b"new", tmp_path / bad: b"new"})
    assert raised.value.file == str(tmp_path / bad)
    assert contents(tmp_path) == {"old.json": b"old"}


@pytest.mark.parametrize(
    ("failure", "raised"),
    [
        (PermissionError(13, "Permission denied"), InputError),
        (KeyboardInterrupt, KeyboardInterrupt),
    ],
)
def test_a_late_failure_restores_the_old_files(tmp_path, old, monkeypatch, failure, raised):
    replace = Path.replace

    def failing(self, target):
        if target.name == "last.json":
            raise failure
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(raised):
        write_files({old: b"1", tmp_path / "a/new.json": b"2", tmp_path / "last.json": b"3"})
    assert contents(tmp_path) == {"old.json": b"old"}


@posix
def test_an_open_descriptor_is_written_to_and_not_replaced(old):
    with old.open("ab") as file:
        path = Path(f"/dev/fd/{file.fileno()}")
        assert write_files({path: b" and new"}) == [path]
    assert old.read_bytes() == b"old and new"


def test_writes_a_file_that_holds_what_was_read(old):
    assert write_files({old: b"new"}, expected={old: b"old"}) == [old]
    assert old.read_bytes() == b"new"


def test_an_edit_since_reading_stops_every_write(tmp_path, old):
    with pytest.raises(InputError, match=r"old.json: it changed after it was read"):
        write_files({tmp_path / "new.json": b"1", old: b"2"}, expected={old: b"older"})
    assert contents(tmp_path) == {"old.json": b"old"}


def test_a_file_deleted_since_reading_does_not_come_back(tmp_path):
    gone = tmp_path / "gone.json"
    with pytest.raises(InputError, match="it changed after it was read"):
        write_files({gone: b"new"}, expected={gone: b"old"})
    assert contents(tmp_path) == {}


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_termination_leaves_no_temporary_file(tmp_path, old, name):
    program = f"""
import os, pathlib, signal
from toolschema.files.write import write_files
os.fsync = lambda _: signal.raise_signal(signal.{name})
signal.signal(signal.{name}, signal.SIG_DFL)
write_files({{pathlib.Path({str(old)!r}): b"new"}})
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 128 + getattr(signal, name)
    assert contents(tmp_path) == {"old.json": b"old"}


def test_signal_handlers_are_put_back(old):
    before = signal.getsignal(signal.SIGTERM)
    write_files({old: b"new"})
    assert signal.getsignal(signal.SIGTERM) == before


def test_writes_from_any_thread(old):
    with ThreadPoolExecutor() as pool:
        assert pool.submit(write_files, {old: b"new"}).result() == [old]
