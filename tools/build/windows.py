"""Builds the Windows installer and zip archive."""

import shutil
import struct
import subprocess
from pathlib import Path, PureWindowsPath

import pefile

from maxiyatzy.common.assets import MODELS_DIRECTORY
from tools.build.cg_stubs import replace_cg_with_stubs
from tools.build.compiler import compile_library
from tools.build.freezer import FrozenBuild
from tools.build.licences import add_licences
from tools.build.product import COPYRIGHT, EXECUTABLE_NAME, PRODUCT_NAME, TEMPLATES_DIRECTORY, VERSION

_ZIG_TARGET = "x86_64-windows-gnu"
_PE_HEADER_POINTER_OFFSET = 0x3C
_SUBSYSTEM_FIELD_OFFSET = 92
_CONSOLE_SUBSYSTEM = 3


def build_package(frozen_build: FrozenBuild, output_stem: Path) -> list[Path]:
    app_directory = frozen_build.directory.rename(frozen_build.directory.with_name(PRODUCT_NAME))
    add_licences(app_directory, frozen_build.wheels)
    replace_cg_with_stubs(app_directory, _ZIG_TARGET)
    _add_stable_abi_dll(app_directory)
    for library_path in app_directory.glob("api-ms-win-*.dll"):  # Windows 10 uses its own copies
        library_path.unlink()
    _add_console_executable(app_directory / f"{EXECUTABLE_NAME}.exe")
    return [
        _build_installer(app_directory, Path(f"{output_stem}-setup.exe")),
        Path(shutil.make_archive(str(output_stem), "zip", app_directory.parent, PRODUCT_NAME)),
    ]


def _add_stable_abi_dll(app_directory: Path) -> None:
    """Build python3.dll in `app_directory`, forwarding each symbol to the versioned Python DLL.

    Stable-ABI modules link to it, and Panda3D omits it.
    """
    (python_dll,) = app_directory.glob("python3?*.dll")
    with pefile.PE(python_dll) as pe_file:
        symbol_names = [symbol.name.decode() for symbol in pe_file.DIRECTORY_ENTRY_EXPORT.symbols]
    directives = (f'.ascii \\" -export:{name}={python_dll.stem}.{name}\\"' for name in symbol_names)
    source = "".join(f'__asm__(".section .drectve\\n{directive}\\n.text");\n' for directive in directives)
    compile_library(source, app_directory / "python3.dll", _ZIG_TARGET)


def _add_console_executable(executable_path: Path) -> None:
    """Write a console-subsystem .com copy of the GUI executable at `executable_path`.

    The GUI executable has no standard output, and shells resolve .com before .exe.
    """
    executable_bytes = bytearray(executable_path.read_bytes())
    (header_offset,) = struct.unpack_from("<I", executable_bytes, _PE_HEADER_POINTER_OFFSET)
    struct.pack_into("<H", executable_bytes, header_offset + _SUBSYSTEM_FIELD_OFFSET, _CONSOLE_SUBSYSTEM)
    executable_path.with_suffix(".com").write_bytes(executable_bytes)


def _build_installer(app_directory: Path, installer_path: Path) -> Path:
    # The uninstaller deletes files by name, since the installation directory may contain unrelated files.
    removal_script = app_directory.with_name("removals.nsh")
    removal_commands = (
        f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{PureWindowsPath(path.relative_to(app_directory))}"\n'
        for path in sorted(app_directory.rglob("*"), reverse=True)
    )
    removal_script.write_text("".join(removal_commands), encoding="utf-8")
    installer_variables = {
        "NAME": PRODUCT_NAME,
        "COMMAND": EXECUTABLE_NAME,
        "VERSION": VERSION,
        "COPYRIGHT": COPYRIGHT,
        "ICON": MODELS_DIRECTORY / "icons" / "maxiyatzy.ico",
        "GAME": app_directory,
        "KILOBYTES": sum(path.stat().st_size for path in app_directory.rglob("*")) // 1024,
        "REMOVALS": removal_script,
        "DOWNLOAD": installer_path,
    }
    define_options = (f"-D{name}={value}" for name, value in installer_variables.items())
    subprocess.run(
        ["makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *define_options, TEMPLATES_DIRECTORY / "installer.nsi"],
        check=True,
    )
    return installer_path
