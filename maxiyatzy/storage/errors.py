"""Storage exceptions."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from maxiyatzy.entities.notices import StorageError

# Substrings of SQLite error messages that indicate a fault in the disk, the directory or another program.
_EXTERNAL_ERROR_MESSAGES = (
    "is locked",
    "locking protocol",
    "is full",
    "I/O error",
    "readonly",
    "unable to open",
    "permission",
)


class NewerFormatError(StorageError):
    """Raised when the file was written by a newer release of the game."""


class SuspectedCorruptionError(StorageError):
    """Raised when SQLite rejects the file or a statement.

    A bug in our SQL raises the same error, so validate the file before treating it as corrupt.
    """


@contextmanager
def translate_errors() -> Iterator[None]:
    """Convert SQLite and file system exceptions to `StorageError`."""
    try:
        yield
    except FileExistsError as error:  # a regular file exists at the directory's path
        raise StorageError(os.strerror(errno.ENOTDIR)) from error
    except OSError as error:
        raise StorageError(error.strerror or str(error)) from error
    except (sqlite3.Error, UnicodeDecodeError) as error:
        is_external = any(message in str(error) for message in _EXTERNAL_ERROR_MESSAGES)
        raise (StorageError if is_external else SuspectedCorruptionError)(str(error)) from error
