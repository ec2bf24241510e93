import re
import shutil
import subprocess
from pathlib import PureWindowsPath

import pefile
import pytest
from PIL import Image

from maxiyatzy import __version__
from maxiyatzy.common.assets import MODELS_DIRECTORY
from tests.support.distribution_checks import assert_distribution_contents
from tests.support.installed_game import AudioRecorder, InstalledGame, check_phone_throw, check_quit_and_resume
from tests.support.polling import LONG_TIMEOUT_S, wait_until
from tests.support.virtual_desktop import GameProcess, check_fullscreen_from_maximised

pytestmark = pytest.mark.slow

USER_NAME = "Äijä Åström"
# Under Wine 8, Python fails to start if its output is a regular Unix file.
PIPE_OUTPUT_PREFIX = ("bash", "-c", 'exec "$@" > >(cat) 2> >(cat >&2)', "bash")
UNINSTALL_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\maxiyatzy"
# Wine ships more DLLs, such as the Visual C++ runtime, so running under it can't reveal a missing one.
SYSTEM_DLLS = {
    *("advapi32", "bcrypt", "crypt32", "gdi32", "imm32", "iphlpapi", "kernel32", "msvcrt", "ntdll", "ole32"),
    *("oleaut32", "opengl32", "rpcrt4", "setupapi", "shell32", "shlwapi", "user32", "version", "winmm", "ws2_32"),
    "wsock32",
}


@pytest.fixture(scope="module")
def unzipped_directory(get_distribution, tmp_path_factory):
    directory = tmp_path_factory.mktemp("unzipped")
    shutil.unpack_archive(get_distribution("windows", ".zip"), directory)
    return directory / "Maxi Yatzy"


class WinePrefix:
    """Fresh Wine prefix for running the Windows executables."""

    def __init__(self, desktop, prefix_directory, *environment_assignments):
        self._desktop = desktop
        self._env_prefix = [
            *("env", f"WINEPREFIX={prefix_directory}", f"USER={USER_NAME}", "LC_ALL=C.UTF-8", "WINEDEBUG=-all"),
            *("WINEDLLOVERRIDES=mscoree,mshtml,winedbg.exe,winemenubuilder.exe=", *environment_assignments),
        ]
        self.command = [*self._env_prefix, "wine"]
        self.profile_directory = prefix_directory / "drive_c" / "users" / USER_NAME
        prefix_directory.mkdir()
        self._run_wineserver("--persistent")
        assert self.run_program("wineboot", "--init") == 0

    def run_program(self, *arguments):
        return subprocess.call([*self.command, *arguments], env=self._desktop.environment, timeout=LONG_TIMEOUT_S)

    def stop_server(self):
        self._run_wineserver("--kill")

    def _run_wineserver(self, option):
        subprocess.run([*self._env_prefix, "wineserver", option], check=True)


@pytest.fixture
def recorder(tmp_path):
    return AudioRecorder(tmp_path, lambda path: PureWindowsPath("Z:", path))


@pytest.fixture
def wine(desktop, recorder, tmp_path):
    wine = WinePrefix(desktop, tmp_path / "wine", *recorder.environment_assignments)
    yield wine
    wine.stop_server()
    shutil.rmtree(tmp_path / "wine")


def get_file_sizes(directory):
    return {path.relative_to(directory): path.stat().st_size for path in directory.rglob("*") if path.is_file()}


def get_import_entries(pe_file):
    return getattr(pe_file, "DIRECTORY_ENTRY_IMPORT", ())  # the stub libraries have no imports


def has_app_icon(desktop, window_id):
    xprop_output = desktop.run_command("xprop", "-id", window_id, "-notype", "32c", "_NET_WM_ICON")
    icon_size, _, *pixels = map(int, re.findall(r"\d+", xprop_output))
    icon = Image.open(MODELS_DIRECTORY / "icons" / "maxiyatzy.ico").ico.getimage((icon_size, icon_size))
    red, green, blue, _ = icon.getpixel((icon_size // 2, icon_size // 2))
    return pixels[icon_size // 2 * (icon_size + 1)] & 0xFFFFFF == red << 16 | green << 8 | blue


def test_archive_has_required_contents(get_distribution, unzipped_directory):
    assert_distribution_contents(get_distribution("windows", ".zip"), unzipped_directory, unzipped_directory)


def test_executables_have_icon_name_version_and_expected_subsystem(get_distribution, unzipped_directory):
    subsystems_by_path = {
        unzipped_directory / "maxiyatzy.exe": "GUI",
        unzipped_directory / "maxiyatzy.com": "CUI",
        get_distribution("windows", "-setup.exe"): "GUI",
    }
    for path, subsystem in subsystems_by_path.items():
        with pefile.PE(path) as pe_file:
            assert pefile.SUBSYSTEM_TYPE[pe_file.OPTIONAL_HEADER.Subsystem] == f"IMAGE_SUBSYSTEM_WINDOWS_{subsystem}"
            assert pefile.RESOURCE_TYPE["RT_GROUP_ICON"] in {
                resource_type.id for resource_type in pe_file.DIRECTORY_ENTRY_RESOURCE.entries
            }
            (version_strings,) = (
                file_info.StringTable[0].entries
                for file_info in pe_file.FileInfo[0]
                if file_info.Key == b"StringFileInfo"
            )
            assert (version_strings[b"ProductName"], version_strings[b"ProductVersion"]) == (
                b"Maxi Yatzy",
                __version__.encode(),
            )


def test_every_imported_dll_is_shipped_or_system_dll(unzipped_directory):
    required_dlls = set()
    for path in (path for path in unzipped_directory.iterdir() if path.suffix in (".exe", ".dll", ".pyd")):
        with pefile.PE(path, fast_load=True) as pe_file:
            pe_file.parse_data_directories(
                [pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]], import_dllnames_only=True
            )
            required_dlls |= {entry.dll.decode().lower().removesuffix(".dll") for entry in get_import_entries(pe_file)}
    shipped_dlls = {path.stem.lower() for path in unzipped_directory.iterdir()}
    assert "libpanda" in required_dlls
    assert {name for name in required_dlls - shipped_dlls - SYSTEM_DLLS if not name.startswith("api-ms-win-")} == set()


def test_stub_dlls_export_all_imported_functions(unzipped_directory):
    """Each stub DLL exports every function that the shipped libraries import from it.

    Wine loads a DLL with an unresolved import, but Windows doesn't.
    """
    required_functions = {"cg.dll": set(), "cgGL.dll": set(), "python3.dll": set()}
    for path in (*unzipped_directory.glob("*.dll"), *unzipped_directory.glob("*.pyd")):
        with pefile.PE(path, fast_load=True) as library:
            library.parse_data_directories([pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]])
            for entry in get_import_entries(library):
                if entry.dll.decode() in required_functions:
                    required_functions[entry.dll.decode()] |= {function.name for function in entry.imports}
    for dll_name, function_names in required_functions.items():
        with pefile.PE(unzipped_directory / dll_name) as stub_dll:
            assert function_names
            assert function_names <= {function.name for function in stub_dll.DIRECTORY_ENTRY_EXPORT.symbols}


def test_reinstall_and_uninstall_preserve_saves(get_distribution, unzipped_directory, desktop, wine, recorder):
    installer_path = get_distribution("windows", "-setup.exe")
    local_app_data = wine.profile_directory / "AppData/Local"
    install_directory = local_app_data / "Programs/Maxi Yatzy"
    save_path = local_app_data / "maxiyatzy/maxiyatzy.db"
    assert wine.run_program(installer_path, "/S") == 0
    assert {
        relative_path: size
        for relative_path, size in get_file_sizes(install_directory).items()
        if relative_path.name != "uninstall.exe"
    } == get_file_sizes(unzipped_directory)
    (shortcut_path,) = wine.profile_directory.rglob("Start Menu/Programs/Maxi Yatzy.lnk")
    assert wine.run_program("reg", "query", UNINSTALL_KEY, "/v", "DisplayVersion") == 0

    installation = InstalledGame(
        desktop,
        [*PIPE_OUTPUT_PREFIX, *wine.command, install_directory / "maxiyatzy.exe"],
        [*wine.command, install_directory / "maxiyatzy.com"],
    )
    check_quit_and_resume(installation)
    assert recorder.has_sound
    check_phone_throw(installation)
    with installation.launch_game() as game_process:
        assert has_app_icon(desktop, game_process.window_id)
        installed_file_sizes = get_file_sizes(install_directory)
        assert wine.run_program(installer_path, "/S") != 0
        assert get_file_sizes(install_directory) == installed_file_sizes
    saved_game = installation.saved_game
    saved_bytes = save_path.read_bytes()

    (install_directory / "the player's own.txt").touch()
    assert wine.run_program(installer_path, "/S") == 0
    assert installation.saved_game == saved_game

    assert wine.run_program(install_directory / "uninstall.exe", "/S") == 0
    # The uninstaller continues in a copy of itself.
    wait_until(lambda: wine.run_program("reg", "query", UNINSTALL_KEY) != 0)
    assert ([path.name for path in install_directory.iterdir()], shortcut_path.exists()) == (
        ["the player's own.txt"],
        False,
    )
    assert save_path.read_bytes() == saved_bytes
    assert InstalledGame(desktop, [*wine.command, unzipped_directory / "maxiyatzy.com"]).saved_game == saved_game


def test_fullscreen_toggles_from_maximised_window(unzipped_directory, desktop, wine):
    installation = InstalledGame(
        desktop,
        [*PIPE_OUTPUT_PREFIX, *wine.command, unzipped_directory / "maxiyatzy.exe"],
        [*wine.command, unzipped_directory / "maxiyatzy.com"],
    )
    with installation.launch_game() as game_process:
        check_fullscreen_from_maximised(desktop, game_process)
        installation.throw_dice(game_process)


def test_launch_without_console_plays_or_shows_error_dialog(unzipped_directory, desktop, wine):
    launch_command = [*wine.command, "start", "/wait", "/unix", unzipped_directory / "maxiyatzy.exe"]
    installation = InstalledGame(desktop, launch_command, [*wine.command, unzipped_directory / "maxiyatzy.com"])
    with installation.launch_game() as game_process:
        installation.throw_dice(game_process)
        assert len(desktop.run_command("wmctrl", "-l").splitlines()) == 1

    old_driver_environment = desktop.environment | {
        "MESA_GL_VERSION_OVERRIDE": "2.1",
        "MESA_GLSL_VERSION_OVERRIDE": "120",
    }
    process = subprocess.Popen(launch_command, env=old_driver_environment)
    wait_until(lambda: desktop.run_command("xdotool", "search", "--onlyvisible", "--name", "^maxiyatzy$"))
    wait_until(lambda: desktop.run_command("xdotool", "key", "Return") or process.poll() is not None)
    assert process.returncode == 1


def test_speech_library_loads_and_game_continues_without_voice(unzipped_directory, desktop, wine):
    command = [*wine.command, unzipped_directory / "maxiyatzy.com"]
    game_process = GameProcess(desktop, None, [*PIPE_OUTPUT_PREFIX, *command, "--speak"])
    try:
        assert wait_until(lambda: game_process.stderr_lines) == [
            "maxiyatzy: no speech: no screen reader or voice answers"
        ]
        InstalledGame(desktop, command).throw_dice(game_process)
    finally:
        game_process.kill_process()
