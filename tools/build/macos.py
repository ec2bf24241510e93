"""Builds the zipped macOS app bundle."""

import plistlib
import shutil
from pathlib import Path

from PIL import Image

from maxiyatzy.common import i18n
from tools.build import macho, signing
from tools.build.cg_stubs import replace_cg_with_stubs
from tools.build.freezer import FrozenBuild
from tools.build.licences import add_licences
from tools.build.product import COPYRIGHT, EXECUTABLE_NAME, ICON_PATH, PRODUCT_NAME, VERSION

_BUNDLE_IDENTIFIER = f"game.{EXECUTABLE_NAME}"


def build_package(frozen_build: FrozenBuild, output_stem: Path) -> list[Path]:
    _, major_version, minor_version, architecture = frozen_build.platform.split("_", 3)
    app_directory = (frozen_build.directory / f"{EXECUTABLE_NAME}.app").rename(
        frozen_build.directory / f"{PRODUCT_NAME}.app"
    )
    contents_directory = app_directory / "Contents"
    add_licences(contents_directory / "Resources", frozen_build.wheels)
    # The freezer's icon file has incorrect length fields.
    Image.open(ICON_PATH).save(contents_directory / "Resources" / "iconfile.icns")
    (contents_directory / "Info.plist").write_bytes(_build_info_plist(f"{major_version}.{minor_version}"))

    for library_path in (contents_directory / "Frameworks").iterdir():
        if architecture_slice := macho.extract_architecture(library_path, architecture):
            library_path.write_bytes(architecture_slice)
        else:
            library_path.unlink()  # Cg, which only the other architecture links to
    if architecture == "x86_64":
        replace_cg_with_stubs(contents_directory / "Frameworks", f"x86_64-macos.{major_version}.{minor_version}")
    macho.extend_segment_over_appended_data(contents_directory / "MacOS" / EXECUTABLE_NAME, architecture)
    signing.sign_app(app_directory)
    return [Path(shutil.make_archive(str(output_stem), "zip", app_directory.parent, app_directory.name))]


def _build_info_plist(min_os_version: str) -> bytes:
    return plistlib.dumps(
        {
            "CFBundleDevelopmentRegion": i18n.SOURCE_LANGUAGE,
            "CFBundleDisplayName": PRODUCT_NAME,
            "CFBundleExecutable": EXECUTABLE_NAME,
            "CFBundleIconFile": "iconfile.icns",
            "CFBundleIdentifier": _BUNDLE_IDENTIFIER,
            "CFBundleInfoDictionaryVersion": "6.0",
            "CFBundleLocalizations": list(i18n.LANGUAGES),
            "CFBundleName": PRODUCT_NAME,
            "CFBundlePackageType": "APPL",
            "CFBundleShortVersionString": VERSION,
            "CFBundleVersion": VERSION,
            "LSApplicationCategoryType": "public.app-category.dice-games",
            "LSMinimumSystemVersion": min_os_version,
            "NSHighResolutionCapable": False,  # Panda3D 1.10 would render to only a quarter of a Retina window
            "NSHumanReadableCopyright": COPYRIGHT,
        }
    )
