"""Workaround for the working directory change made by the macOS app bundle's launcher."""

import os
import sys
from contextlib import suppress


def restore_working_directory(platform: str = sys.platform) -> None:
    """On macOS, change the working directory back to the shell's `PWD`.

    Panda3D's launcher changes into the bundle, so relative paths would resolve there. It leaves `PWD` unchanged.
    """
    if platform == "darwin":
        with suppress(KeyError, OSError):  # Finder sets no PWD, and passes no paths
            os.chdir(os.environ["PWD"])
