"""The system's file dialogs. Each blocks until it is closed, so it runs on a thread of its own.

crossfiledialog calls the shell's COM interface on Windows, `osascript` on macOS, and zenity or kdialog on Linux.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from pathlib import Path

_APPLESCRIPT_CANCEL_CODE = "(-128)"  # crossfiledialog raises an exception for it


@cache
def is_file_dialog_available() -> bool:
    """Return whether this system has a file dialog. The other functions require one."""
    try:
        import crossfiledialog  # noqa: F401
    except Exception:  # the class that it raises for a missing dialog is inside the package that fails to import
        return False
    return True


def request_file(title: str, start_directory: Path) -> Future[Path | None]:
    """Open a dialog named `title` that selects an existing file, starting in `start_directory`.

    The result is None if the user cancels. The future completes on the dialog's thread.
    """
    import crossfiledialog

    return _start_dialog(crossfiledialog.open_file, title, start_directory)


def request_directory(title: str, start_directory: Path) -> Future[Path | None]:
    """Like `request_file`, but select a directory.

    This serves as the save dialog, since crossfiledialog's can propose a file name only on Windows.
    """
    import crossfiledialog

    return _start_dialog(crossfiledialog.choose_folder, title, start_directory)


def _start_dialog(show_dialog: Callable[..., str | None], title: str, start_directory: Path) -> Future[Path | None]:
    future: Future[Path | None] = Future()
    existing_directory = start_directory if start_directory.is_dir() else Path.home()  # AppleScript fails on any other

    def run_dialog() -> None:
        try:
            path_text = show_dialog(title=title, start_dir=str(existing_directory))
        except Exception as error:
            future.set_result(None) if _APPLESCRIPT_CANCEL_CODE in str(error) else future.set_exception(error)
        else:
            future.set_result(Path(path_text) if path_text else None)

    # A daemon thread, so that an open dialog can't block process exit.
    threading.Thread(target=run_dialog, name="file dialog", daemon=True).start()
    return future
