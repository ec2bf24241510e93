"""Builds the Linux archive."""

import shutil
import subprocess
import sysconfig
import tarfile
from pathlib import Path

from tools.build.cg_stubs import replace_cg_with_stubs
from tools.build.freezer import FrozenBuild
from tools.build.licences import add_licences
from tools.build.product import EXECUTABLE_NAME, PRODUCT_NAME, SUMMARY, TEMPLATES_DIRECTORY, VERSION

_DESKTOP_ENTRY = f"""\
[Desktop Entry]
Type=Application
Name={PRODUCT_NAME}
Comment={SUMMARY}
Exec={EXECUTABLE_NAME}
Icon={EXECUTABLE_NAME}
Terminal=false
Categories=Game;BoardGame;
StartupWMClass=MaxiYatzy
X-AppVersion={VERSION}
"""


def build_package(frozen_build: FrozenBuild, output_stem: Path) -> list[Path]:
    app_directory = frozen_build.directory
    add_licences(app_directory, frozen_build.wheels)
    replace_cg_with_stubs(app_directory, "x86_64-linux-gnu")
    (app_directory / f"{EXECUTABLE_NAME}.desktop").write_text(_DESKTOP_ENTRY, encoding="utf-8")
    shutil.copy(TEMPLATES_DIRECTORY / "add-to-menu.sh", app_directory)
    # Panda3D's build links to the unversioned library name, which exists only on development machines.
    patchelf_path = Path(sysconfig.get_path("scripts")) / "patchelf"
    subprocess.run(
        [patchelf_path, "--replace-needed", "libsqlite3.so", "libsqlite3.so.0", app_directory / "_sqlite3.so"],
        check=True,
    )

    archive_path = Path(f"{output_stem}.tar.gz")
    with tarfile.open(archive_path, "w:gz", compresslevel=6) as archive:
        archive.add(app_directory, output_stem.name, filter=_strip_ownership)
    return [archive_path]


def _strip_ownership(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = 0
    member.gid = 0
    member.uname = ""
    member.gname = ""
    return member
