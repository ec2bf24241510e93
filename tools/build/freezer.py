"""Runs Panda3D's `build_apps` for one platform."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from maxiyatzy.common.assets import ROOT_DIRECTORY, WEB_ADDRESS_FILE
from tools.build import speech
from tools.build.product import EXECUTABLE_NAME

_NUMPY_VERSION = "1.26.4"  # the freezer can't package numpy 2, and this one has no wheels after Python 3.12


@dataclass(frozen=True)
class FrozenBuild:
    """The output of `build_apps` for one platform, and the wheels that it includes."""

    platform: str
    directory: Path
    wheels: list[Path]


def freeze_app(platform: str, work_directory: Path, public_url: str = "") -> FrozenBuild:
    # Start from an empty directory, or the freezer's wheel cache would hold two versions after an upgrade.
    shutil.rmtree(work_directory, ignore_errors=True)
    work_directory.mkdir(parents=True)
    build_options = [
        "--platforms",
        platform,
        "--build-base",
        str(work_directory),
        "--requirements-path",
        str(_write_requirements(work_directory)),
    ]
    log_path = work_directory / "log.txt"
    with log_path.open("wb") as log_file:
        command = [sys.executable, "-m", "tools.build.setup_script", "--quiet", "build_apps", *build_options]
        exit_code = subprocess.call(command, cwd=ROOT_DIRECTORY, stdout=log_file, stderr=log_file)
    if exit_code:
        sys.exit(log_path.read_text(encoding="utf-8", errors="replace"))
    app_directory = work_directory / platform
    resources_directory = next(app_directory.glob("*.app/Contents/Resources"), app_directory)
    if public_url:
        (resources_directory / WEB_ADDRESS_FILE).write_text(public_url, encoding="utf-8")
    wheel_paths = [
        *work_directory.glob("__whl_cache__/*/*.whl"),
        *speech.add_speech_library(resources_directory, platform, work_directory / "speech"),
    ]
    return FrozenBuild(platform, app_directory, sorted(wheel_paths))


def _write_requirements(directory: Path) -> Path:
    """Write a requirements file in `directory`, and return its path.

    It pins the game's dependencies to the installed versions.
    """
    versions_by_package = {package.name: package.version for package in metadata.distributions()} | {
        "numpy": _NUMPY_VERSION
    }
    constraints = (f"{name}=={version}" for name, version in versions_by_package.items())
    (directory / "constraints.txt").write_text("\n".join(constraints), encoding="utf-8")
    requirements_path = directory / "requirements.txt"
    dependencies = (
        requirement
        for requirement in metadata.requires(EXECUTABLE_NAME) or ()
        if not requirement.startswith(speech.PACKAGE_NAME)
    )
    requirements_path.write_text("\n".join(["-c constraints.txt", *dependencies]), encoding="utf-8")
    return requirements_path
