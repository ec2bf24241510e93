import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from maxiyatzy import __version__
from tests.support.distribution_checks import assert_distribution_contents
from tests.support.installed_game import (
    AudioRecorder,
    InstalledGame,
    check_cli_commands,
    check_phone_throw,
    check_quit_and_resume,
)
from tests.support.polling import wait_until
from tests.support.screen_saver_service import run_screen_saver_service
from tests.support.speech_recorder import run_speech_dispatcher

pytestmark = pytest.mark.slow


def unpack_distribution(get_distribution, directory):
    shutil.unpack_archive(get_distribution("linux", ".tar.gz"), directory)
    (game_directory,) = directory.iterdir()
    return game_directory


def build_env_prefix(home_directory):
    return ["env", "-u", "XDG_DATA_HOME", "-u", "XDG_STATE_HOME", f"HOME={home_directory}", "LC_ALL=C.UTF-8"]


def test_archive_has_required_contents(get_distribution, tmp_path):
    game_directory = unpack_distribution(get_distribution, tmp_path)
    assert_distribution_contents(get_distribution("linux", ".tar.gz"), game_directory, game_directory)


def test_cg_stubs_resolve_all_renderer_symbols(get_distribution, tmp_path):
    renderer_library = unpack_distribution(get_distribution, tmp_path) / "libpandagl.so"
    ldd_output = subprocess.check_output(
        ["ldd", "--function-relocs", renderer_library], stderr=subprocess.STDOUT, text=True
    )
    assert f"libCg.so => {renderer_library.parent}" in ldd_output
    assert "undefined symbol" not in ldd_output


def test_build_plays_turn_with_audio(get_distribution, desktop, tmp_path):
    executable = unpack_distribution(get_distribution, tmp_path / "omat pelit åäö") / "maxiyatzy"
    recorder = AudioRecorder(tmp_path)
    installation = InstalledGame(desktop, [*build_env_prefix(tmp_path), *recorder.environment_assignments, executable])
    assert installation.run_cli("--version") == f"maxiyatzy {__version__}\n"
    with installation.launch_game() as game_process:
        installation.throw_dice(game_process)
        installation.request_hint(game_process)
        installation.score_row(game_process)
        wait_until(lambda: recorder.has_sound)
    check_cli_commands(installation)


def test_build_supports_speech_phones_and_screen_saver_inhibition(get_distribution, desktop, tmp_path):
    executable = unpack_distribution(get_distribution, tmp_path / "omat pelit åäö") / "maxiyatzy"
    with tempfile.TemporaryDirectory() as directory, run_speech_dispatcher(Path(directory)) as speech_recorder:
        installation = InstalledGame(
            desktop, [*build_env_prefix(tmp_path), *map("=".join, speech_recorder.environment.items()), executable]
        )
        with installation.launch_game("--speak") as game_process:
            installation.throw_dice(game_process)
            assert speech_recorder.wait_for_phrase("heittoa jäljellä")
    with run_screen_saver_service() as screen_saver_service:
        bus_assignment = f"DBUS_SESSION_BUS_ADDRESS={screen_saver_service.address}"
        check_phone_throw(InstalledGame(desktop, [*build_env_prefix(tmp_path), bus_assignment, executable]))
        assert wait_until(lambda: screen_saver_service.requests)[0] == "Inhibit"


def test_desktop_entry_launches_game_and_can_be_removed(get_distribution, desktop, tmp_path):
    install_command = [
        *build_env_prefix(tmp_path),
        unpack_distribution(get_distribution, tmp_path / 'åäö 100% "$pelit"') / "add-to-menu.sh",
    ]
    subprocess.run(install_command, check=True)
    (desktop_entry_path,) = tmp_path.glob(".local/**/*.desktop")
    (icon_path,) = tmp_path.glob(".local/**/maxiyatzy.png")
    subprocess.run(["desktop-file-validate", desktop_entry_path], check=True)
    assert {"Name=Maxi Yatzy", "Icon=maxiyatzy"} <= set(desktop_entry_path.read_text(encoding="utf-8").splitlines())

    subprocess.run(
        [*build_env_prefix(tmp_path), "gio", "launch", desktop_entry_path], env=desktop.environment, check=True
    )
    # Matches the entry's StartupWMClass.
    wait_until(lambda: "maxiyatzy.MaxiYatzy" in desktop.run_command("wmctrl", "-lx"))
    desktop.run_command("wmctrl", "-c", "Maxi Yatzy")
    wait_until(lambda: not desktop.run_command("wmctrl", "-l"))

    subprocess.run([*install_command, "--remove"], check=True)
    assert (desktop_entry_path.exists(), icon_path.exists()) == (False, False)
    assert (tmp_path / ".local/share/maxiyatzy/maxiyatzy.db").exists()


@pytest.fixture(scope="module")
def minimal_debian(tmp_path_factory):
    """Yield a root file system with Debian's essential packages and the manual's two required libraries."""
    root_directory = tmp_path_factory.mktemp("debian")
    archive_path = root_directory.with_suffix(".tar")
    mmdebstrap_options = ["--quiet", "--variant=essential", "--include=libgl1,libsqlite3-0"]
    subprocess.run(["mmdebstrap", *mmdebstrap_options, "bookworm", archive_path], check=True)
    subprocess.run(["tar", "-xf", archive_path, "-C", root_directory, "--exclude=./dev/*"], check=True)
    archive_path.unlink()
    yield root_directory
    shutil.rmtree(root_directory)


@pytest.mark.parametrize("locale", ["C.UTF-8", "fi_FI.UTF-8"], ids=["with a locale", "with its locale missing"])
def test_build_plays_and_resumes_offline_in_minimal_debian(get_distribution, desktop, minimal_debian, tmp_path, locale):
    assert [*minimal_debian.glob("usr/bin/python*"), *minimal_debian.glob("usr/lib/**/libpython*")] == []
    home_directory = tmp_path / "Äijä Åström"
    recorder = AudioRecorder(tmp_path)
    x11_socket_path = f"/tmp/.X11-unix/X{desktop.display[1:]}"
    container_command = [
        *("bwrap", "--ro-bind", minimal_debian, "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"),
        *(
            "--bind",
            tmp_path,
            tmp_path,
            "--ro-bind",
            x11_socket_path,
            x11_socket_path,
            "--unshare-net",
            "--die-with-parent",
        ),
        *(
            "env",
            "-i",
            f"DISPLAY={desktop.display}",
            f"HOME={home_directory}",
            f"LANG={locale}",
            *recorder.environment_assignments,
        ),
        f"XDG_CACHE_HOME={tmp_path}",  # Mesa ignores HOME
    ]
    check_quit_and_resume(
        InstalledGame(
            desktop,
            [
                *container_command,
                unpack_distribution(get_distribution, home_directory / "omat pelit åäö") / "maxiyatzy",
            ],
        )
    )
    assert recorder.has_sound
    assert (home_directory / ".local/share/maxiyatzy/maxiyatzy.db").exists()
