"""Fault injection for the save directory: full disk, read-only directory, locked database and process kill."""

import contextlib
import os
import shutil
import sqlite3
import sys
import threading

import pytest

from maxiyatzy.storage.database import FILE_NAME


@contextlib.contextmanager
def simulate_full_disk(_):
    resource = pytest.importorskip("resource", reason="simulating a full disk requires POSIX calls")
    original_limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, original_limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, original_limits)


@contextlib.contextmanager
def simulate_read_only_directory(directory):
    if sys.platform == "win32":
        pytest.skip("simulating a read-only directory requires POSIX calls")
    original_uid = os.geteuid()
    directory.chmod(0o555)
    os.seteuid(original_uid or 65534)  # root ignores directory permissions
    try:
        yield
    finally:
        os.seteuid(original_uid)
        directory.chmod(0o755)


@contextlib.contextmanager
def simulate_locked_database(directory):
    """Hold an exclusive lock on the database in `directory`, as another process would."""
    with contextlib.closing(sqlite3.connect(directory / FILE_NAME, timeout=60, isolation_level=None)) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        yield


_WRITE_CALL_NAMES = {"execute", "executemany", "backup", "close", "open", "replace", "rename", "unlink", "__exit__"}
_write_callbacks = []


def _handle_profile_event(_frame, event, function):
    if event == "c_return" and function.__name__ in _WRITE_CALL_NAMES:
        for callback in _write_callbacks:
            callback()


@contextlib.contextmanager
def capture_crash_states(directory, output_directory):
    """Yield a growing list of copies of `directory` under `output_directory`, each as a kill would leave it.

    A copy is made after each call that modifies `directory`, on this thread or on any thread started later.
    """
    if sys.platform == "win32":
        pytest.skip("Windows can't copy a locked file")
    crash_directories, last_listing, lock = [], [None], threading.Lock()

    def copy_if_changed():
        with lock, contextlib.suppress(FileNotFoundError):
            file_listing = sorted(
                (file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in os.scandir(directory)
            )
            if file_listing != last_listing[0]:
                last_listing[0] = file_listing
                crash_directories.append(shutil.copytree(directory, output_directory / str(len(crash_directories))))

    _write_callbacks.append(copy_if_changed)
    sys.setprofile(_handle_profile_event)
    threading.setprofile(_handle_profile_event)
    try:
        yield crash_directories
    finally:
        sys.setprofile(None)
        threading.setprofile(None)
        _write_callbacks.clear()
