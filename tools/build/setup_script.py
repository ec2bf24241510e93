"""A setup.py for `build_apps`, with the options that setup.cfg can't express."""

import site
import sys
from typing import Any

import setuptools
from direct.dist.commands import build_apps
from direct.dist.pefile import DataResource, PEFile

from tools.build.product import BABEL_DATA_FILES, COPYRIGHT, PRODUCT_NAME, TEMPLATES_DIRECTORY, VERSION

# Modules that the game never imports at run time. Some would pull in libraries, such as the GPL-licensed readline.
_UNUSED_MODULES = (
    *("_curses", "_hashlib", "_ssl", "_testcapi", "_testinternalcapi", "_tkinter", "_uuid", "readline", "ssl"),
    *("distutils", "numpy.distutils", "numpy.f2py", "pydoc_data", "test", "tkinter"),
)
_MANIFEST_RESOURCE_TYPE = 24
_ENGLISH_LANGUAGE_ID = 1033


class BuildApps(build_apps):
    """Panda3D's freezer, extended to exclude unused modules and to add resources to the Windows executable."""

    def finalize_options(self) -> None:
        babel_data_paths = (f"babel/{name}" for name in BABEL_DATA_FILES)
        self.package_data_dirs = {"babel": [(file, file.rpartition("/")[0], set()) for file in babel_data_paths]}
        self.exclude_modules = {"*": list(_UNUSED_MODULES)}
        super().finalize_options()

    def run(self) -> None:
        import pip  # noqa: F401 (for build_apps, while it can be found; imported before setuptools, it breaks that)

        # Otherwise optional imports would bundle whatever is installed in this environment, such as pytest.
        sys.path[:] = [entry for entry in sys.path if entry not in site.getsitepackages()]
        super().run()

    def update_pe_resources(self, appname: str, runtime: Any) -> None:
        """Add the icon, manifest and version information to the Windows executable.

        Explorer and Task Manager show the version information.
        """
        major, minor, patch = map(int, VERSION.split("."))
        version_numbers = (major, minor, patch, 0)
        version_strings = {
            "FileDescription": PRODUCT_NAME,
            "ProductName": PRODUCT_NAME,
            "FileVersion": VERSION,
            "ProductVersion": VERSION,
        }
        executable = PEFile()
        executable.open(runtime, "r+")
        executable.add_icon(self.icon_objects[appname])
        executable.add_version_info(version_numbers, version_numbers, version_strings | {"LegalCopyright": COPYRIGHT})
        # The manifest selects UTF-8 paths, which Panda3D assumes. Otherwise the window has no icon under a non-ASCII
        # path.
        manifest: Any = DataResource()
        manifest.data = (TEMPLATES_DIRECTORY / "windows.manifest").read_bytes()
        executable.resources[_MANIFEST_RESOURCE_TYPE][1][_ENGLISH_LANGUAGE_ID] = manifest
        executable.add_resource_section()
        executable.write_changes()
        executable.close()


if __name__ == "__main__":
    setuptools.setup(cmdclass={"build_apps": BuildApps})
