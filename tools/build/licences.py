"""Collects the licences of everything in a package."""

import re
import shutil
import sysconfig
import zipfile
from pathlib import Path, PurePosixPath

from maxiyatzy.common.assets import MODELS_DIRECTORY, ROOT_DIRECTORY
from tools.build import crate_notices
from tools.build.product import EXECUTABLE_NAME, TEMPLATES_DIRECTORY

# Matches by file name, or by the wheel directories that hold licences and SBOMs.
_LICENCE_FILE_PATTERN = re.compile(r"/(LICEN[CS]E|COPYING|NOTICE)[^/]*$|\.dist-info/(licenses|sboms)/")


def add_licences(parent_directory: Path, wheel_paths: list[Path]) -> None:
    licences_directory = parent_directory / "licences"
    # These notices cover the libraries bundled in Python and in Panda3D, whose wheel has none.
    shutil.copytree(TEMPLATES_DIRECTORY / "notices", licences_directory)
    shutil.copy(ROOT_DIRECTORY / "LICENSE", licences_directory / f"{EXECUTABLE_NAME}.txt")
    shutil.copy(MODELS_DIRECTORY / "fonts" / "OFL.txt", licences_directory / "nunito.txt")
    copy_python_licence(licences_directory)
    for wheel_path in wheel_paths:
        copy_wheel_licences(wheel_path, licences_directory / wheel_path.name.partition("-")[0])


def copy_python_licence(directory: Path) -> None:
    shutil.copy(Path(sysconfig.get_path("stdlib")) / "LICENSE.txt", directory / "python.txt")


def copy_wheel_licences(wheel_path: Path, directory: Path) -> None:
    directory.mkdir()
    with zipfile.ZipFile(wheel_path) as archive:
        for member_name in filter(
            _LICENCE_FILE_PATTERN.search, (member.filename for member in archive.infolist() if not member.is_dir())
        ):
            (directory / "-".join(PurePosixPath(member_name).parts[1:])).write_bytes(archive.read(member_name))
    if all(file.name.startswith("sboms-") for file in directory.iterdir()):
        raise FileNotFoundError(f"{wheel_path.name} has no licence file")
    if notices_text := crate_notices.format_crate_notices(
        directory.glob("sboms-*.json"), {licence_file.stem for licence_file in directory.parent.glob("*.txt")}
    ):
        (directory / "crates.txt").write_text(notices_text, encoding="utf-8")
