"""The packaged game's entry point, and the only Python file in tools/ that is shipped."""

import io
import os
import sys

from maxiyatzy.cli import main
from maxiyatzy.desktop.platform.macos_bundle import restore_working_directory

_UTF_8_LOCALE = "C.UTF-8"
_MB_ICONERROR = 0x10

restore_working_directory()

# If the locale is unset or not installed, frozen Python decodes paths as ASCII, and the engine can't open others.
if sys.getfilesystemencoding() == "ascii" and os.environ.get("LC_ALL") != _UTF_8_LOCALE:
    languages = ":".join(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))))
    os.execve(sys.executable, sys.argv, os.environ | {"LC_ALL": _UTF_8_LOCALE, "LANGUAGE": languages})

if sys.platform == "win32" and sys.stderr is None:  # started from Explorer, with no console for startup errors
    import ctypes

    sys.stderr = captured_stderr = io.StringIO()
    if (exit_code := main()) and captured_stderr.getvalue():
        ctypes.windll.user32.MessageBoxW(None, captured_stderr.getvalue(), "maxiyatzy", _MB_ICONERROR)
    sys.exit(exit_code)

sys.exit(main())
