"""Each pip installation must run outside the checkout. Slow, because packages are downloaded."""

import subprocess
import sys
import zipfile

import pytest

from maxiyatzy.common.assets import ROOT_DIRECTORY
from tests.support.polling import wait_until

pytestmark = pytest.mark.slow


def run_command(*command):
    subprocess.run(list(map(str, command)), cwd=ROOT_DIRECTORY, check=True, capture_output=True)


def install_package(tmp_path, package_source):
    run_command(sys.executable, "-m", "venv", tmp_path / "venv")
    run_command(tmp_path / "venv/bin/pip", "install", package_source)
    return tmp_path / "venv/bin/maxiyatzy"


def check_installed_game(launch_game, executable):
    """Check that `executable` plays a turn in Finnish at low and at high quality, and gives advice.

    This covers the translation catalogs and the shaders.
    """
    for turn_number, quality in enumerate(("low", "high"), 1):
        game_process = launch_game("--lang", "fi", "--quality", quality, "--size", "640x400", program=[executable])
        game_process.press_keys("space")
        wait_until(
            lambda game_process=game_process, turn_number=turn_number: (
                game_process.press_keys("Return") or len(game_process.saved_player["card"]) == turn_number
            )
        )
        assert game_process.stderr_lines == []
        game_process.kill_process()
    advise_output = subprocess.run([executable, "advise", "666666"], capture_output=True, text=True, check=True).stdout
    assert advise_output.splitlines()[1].startswith("write 100 in Maxi Yatzy")


def test_wheel_contains_all_tracked_files_and_runs(launch_game, tmp_path):
    run_command("git", "clone", ROOT_DIRECTORY, tmp_path / "clone")
    run_command(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, tmp_path / "clone")
    (wheel_path,) = tmp_path.glob("*.whl")
    list_command = ["git", "ls-files", "maxiyatzy", "models", "shaders", "locales"]
    tracked_files = subprocess.run(
        list_command, cwd=tmp_path / "clone", capture_output=True, text=True, check=True
    ).stdout.split()
    with zipfile.ZipFile(wheel_path) as archive:
        assert {"maxiyatzy/" + name.removeprefix("maxiyatzy/") for name in tracked_files} <= set(archive.namelist())
    check_installed_game(launch_game, install_package(tmp_path, wheel_path))


def test_install_from_git_url_runs(launch_game, tmp_path):
    check_installed_game(launch_game, install_package(tmp_path, f"git+{ROOT_DIRECTORY.as_uri()}"))
