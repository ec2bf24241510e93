"""File dialogs through the real library, with a shell script in place of the system's dialog program."""

import sys

import pytest

from maxiyatzy.desktop.platform import file_dialog
from tests.support.polling import LONG_TIMEOUT_S

DIALOG_PROGRAMS = {"linux": "zenity", "darwin": "osascript"}


@pytest.fixture
def install_dialog_program(tmp_path, monkeypatch):
    """Leave no dialog program on `PATH`, and yield a function that installs a script as a platform's program."""

    def unload_library():
        for module_name in [name for name in sys.modules if name.startswith("crossfiledialog")]:
            del sys.modules[module_name]
        file_dialog.is_file_dialog_available.cache_clear()

    def install_script(platform, script):
        monkeypatch.setattr(sys, "platform", platform)
        program_path = tmp_path / DIALOG_PROGRAMS[platform]
        program_path.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/arguments\n{script}\n')
        program_path.chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path))
    unload_library()
    yield install_script
    unload_library()


@pytest.mark.usefixtures("install_dialog_program")
def test_dialog_is_unavailable_on_linux_without_dialog_program(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    assert not file_dialog.is_file_dialog_available()


@pytest.mark.parametrize("platform", DIALOG_PROGRAMS)
@pytest.mark.parametrize("request_path", [file_dialog.request_file, file_dialog.request_directory])
def test_request_returns_before_user_selects_path(install_dialog_program, tmp_path, platform, request_path):
    selected_path = tmp_path / "Åsas spel"
    install_dialog_program(
        platform, f'until [ -e "{selected_path}" ]; do /bin/sleep 0.01; done; echo "{selected_path}"'
    )
    assert file_dialog.is_file_dialog_available()
    future = request_path("Välj", tmp_path)
    is_done_before_selection = future.done()
    selected_path.touch()
    assert (is_done_before_selection, future.result(LONG_TIMEOUT_S)) == (False, selected_path)
    arguments = (tmp_path / "arguments").read_text(encoding="utf-8")
    assert "Välj" in arguments
    assert str(tmp_path) in arguments


@pytest.mark.parametrize(
    ("platform", "script"),
    [("linux", "exit 1"), ("darwin", "echo 'execution error: User canceled. (-128)' >&2; exit 1")],
)
def test_cancelled_dialog_returns_none(install_dialog_program, tmp_path, platform, script):
    install_dialog_program(platform, script)
    assert file_dialog.request_file("Import", tmp_path / "missing").result(LONG_TIMEOUT_S) is None
    assert "missing" not in (tmp_path / "arguments").read_text()


def test_failed_dialog_sets_exception_on_future(install_dialog_program, tmp_path):
    install_dialog_program("darwin", "echo 'No user interaction allowed. (-1713)' >&2; exit 1")
    assert "-1713" in str(file_dialog.request_file("Import", tmp_path).exception(LONG_TIMEOUT_S))
