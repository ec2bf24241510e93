"""Discovery of system fonts, used as fallbacks for characters that the bundled font lacks."""

import os
import re
import sys
from functools import cache
from pathlib import Path

# Sans-serif fonts with wide Unicode coverage on Windows, macOS and Linux, which are tried first.
_PREFERRED_FONT_PATTERN = re.compile(
    r"segoeui|msyh|yugoth|malgun|nirmala|arial|hiragino|notosans|dejavusans", re.IGNORECASE
)
_EXCLUDED_FONT_PATTERN = re.compile(r"mono|italic|oblique|emoji|lastresort|light|thin", re.IGNORECASE)


@cache
def list_font_files() -> list[Path]:
    """Return the system's font files in order of preference. Bold comes first, to match the bundled font."""
    font_paths = (
        path
        for directory in _list_font_directories()
        for path in directory.rglob("*")
        if path.suffix.lower() in (".ttf", ".ttc", ".otf") and not _EXCLUDED_FONT_PATTERN.search(path.stem)
    )
    return sorted(
        font_paths,
        key=lambda path: (not _PREFERRED_FONT_PATTERN.search(path.stem), "bold" not in path.stem.lower(), path.stem),
    )


def _list_font_directories() -> list[Path]:
    if sys.platform == "win32":
        user_directory = Path.home() / "AppData/Local/Microsoft/Windows/Fonts"
        return [Path(os.environ.get("WINDIR", "C:/Windows")) / "Fonts", user_directory]
    if sys.platform == "darwin":
        return [Path("/System/Library/Fonts"), Path("/Library/Fonts"), Path.home() / "Library/Fonts"]
    return [Path("/usr/share/fonts"), Path("/usr/local/share/fonts"), Path.home() / ".local/share/fonts"]
