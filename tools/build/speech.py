"""Adds the speech library to a package, beside the frozen game rather than inside it.

Its wheels need a newer OS than the game does, and it locates its files by the wheel's layout. If it can't load, the
game runs without speech.
"""

import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

PACKAGE_NAME = "prismatoid"
_REQUIRED_PREFIXES = ("prism", "_cffi_backend")
_WHEEL_PLATFORMS = {"manylinux2014_x86_64": "manylinux_2_34_x86_64", "macosx_10_13_x86_64": "macosx_11_0_x86_64"}


def add_speech_library(resources_directory: Path, platform: str, download_directory: Path) -> list[Path]:
    """Download the wheels for `platform` to `download_directory`, and return their paths.

    They are extracted under `resources_directory`.
    """
    platform_options = (
        f"--platform={platform_tag}" for platform_tag in (platform, _WHEEL_PLATFORMS.get(platform, platform))
    )
    pip_options = ["--quiet", "--no-deps", "--only-binary=:all:", *platform_options, f"--dest={download_directory}"]
    requirements = (f"{name}=={metadata.version(name)}" for name in (PACKAGE_NAME, "cffi"))
    subprocess.run([sys.executable, "-m", "pip", "download", *pip_options, *requirements], check=True)
    wheel_paths = list(download_directory.glob("*.whl"))
    for wheel_path in wheel_paths:
        with zipfile.ZipFile(wheel_path) as archive:
            member_names = (
                name for name in archive.namelist() if name.startswith(_REQUIRED_PREFIXES) and not name.endswith(".lib")
            )
            archive.extractall(resources_directory / "speech", member_names)
    return wheel_paths
