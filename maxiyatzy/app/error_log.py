"""Writes unhandled exceptions to a rotating log file."""

import contextlib
import logging
import platform
from logging.handlers import RotatingFileHandler
from pathlib import Path

from maxiyatzy import __version__

_MAX_LOG_BYTES = 200_000


def log_exception(error: BaseException, log_directory: Path) -> Path | None:
    """Log `error` with its traceback to a file in `log_directory`.

    Returns the file's path, or None if it can't be opened.
    """
    log_path = log_directory / "maxiyatzy.log"
    try:
        log_directory.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(
            log_path, maxBytes=_MAX_LOG_BYTES, backupCount=1, encoding="utf-8", errors="replace"
        )
    except OSError:
        return None
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    environment_description = (
        f"Maxi Yatzy {__version__}, Python {platform.python_version()}, {platform.system()} {platform.release()}"
    )
    with contextlib.closing(handler):
        handler.handle(
            logging.makeLogRecord(
                {"msg": environment_description, "exc_info": (type(error), error, error.__traceback__)}
            )
        )
    return log_path
