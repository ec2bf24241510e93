"""Export and import through the system's file dialog, whose result is a future that each test completes."""

from concurrent.futures import Future

import pytest

from maxiyatzy.desktop.platform import file_dialog
from maxiyatzy.pages.core.actions import OpenRoute
from maxiyatzy.pages.settings.export_import import ExportImportRoute
from tests.support.input_drivers import GamepadDriver, PointerDriver


@pytest.fixture
def dialog_results(monkeypatch):
    """Return the list that receives the future of each opened dialog."""
    futures = []

    def request_path(_title, _start_directory):
        futures.append(Future())
        return futures[-1]

    monkeypatch.setattr("maxiyatzy.desktop.ui.screen.game_screen.is_file_dialog_available", lambda: True)
    monkeypatch.setattr(file_dialog, "request_file", request_path)
    monkeypatch.setattr(file_dialog, "request_directory", request_path)
    return futures


@pytest.fixture
def harness(start_app, dialog_results):
    harness = start_app(fps=10)
    harness.screen.menu_panel.perform_action(OpenRoute(ExportImportRoute()))
    harness.wait_until_settled()
    return harness


def wait_for_text(harness, expected_text):
    harness.wait_until(lambda: expected_text in " ".join(harness.get_texts()))


def test_export_goes_to_the_selected_directory_and_a_second_press_opens_no_dialog(harness, dialog_results, tmp_path):
    PointerDriver(harness, None).press_targets("export", "export")
    (future,) = dialog_results
    future.set_result(tmp_path / "Åsas spel")
    wait_for_text(harness, "saved in")
    assert [path.suffix for path in (tmp_path / "Åsas spel").iterdir()] == [".maxiyatzy"]


def test_import_reads_the_selected_file_after_a_cancelled_and_a_failed_dialog(harness, dialog_results, tmp_path):
    csv_path = tmp_path / "games.csv"
    csv_path.write_text("date,name,total\n2019-12-24,Åsa,312\n2019-12-24,Bo,280\n", encoding="utf-8")
    driver = PointerDriver(harness, None)
    driver.press_targets("choose")
    dialog_results[0].set_result(None)
    driver.press_targets("choose")
    dialog_results[1].set_exception(OSError("no display"))
    wait_for_text(harness, "The file dialog failed (no display).")
    driver.press_targets("choose")
    dialog_results[2].set_result(csv_path)
    wait_for_text(harness, "Games added: 1")


def test_selection_is_ignored_after_the_page_has_closed(harness, dialog_results, tmp_path):
    PointerDriver(harness, None).press_targets("choose", "close")
    dialog_results[0].set_result(tmp_path / "games.csv")
    harness.wait_seconds(0.5)
    assert harness.screen.menu_panel.page is None


def test_gamepad_exports_to_documents_without_a_dialog(harness, dialog_results, export_directories):
    GamepadDriver(harness, harness.headless_app.router.focus).press_targets("export")
    wait_for_text(harness, "saved in")
    assert (len(list(export_directories[0].iterdir())), dialog_results) == (1, [])
