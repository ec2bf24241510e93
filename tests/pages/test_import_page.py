"""The import page's questions and summary, and the export's file name."""

import pytest

from maxiyatzy.pages.settings.export_import import ExportImportRoute
from maxiyatzy.pages.settings.import_page import ImportRoute
from tests.support.app_harness import build_setup, list_saved_games, play_turns
from tests.support.page_driver import open_page_driver


@pytest.fixture
def page_driver(tmp_path):
    with open_page_driver(tmp_path / "local") as driver:
        yield driver


def import_solo_game(page_driver, phone_device, local_name, imported_name):
    page_driver.game.lifecycle.start_game(build_setup(local_name))
    play_turns(page_driver.game, 1)
    phone_device.start_game(imported_name, rules="yatzy")
    phone_device.play_turns(1)
    page_driver.open_route(ImportRoute(phone_device.export_save()))


def list_body_texts(page_driver):
    return [node.text for node in page_driver.page.body if hasattr(node, "text")]


@pytest.mark.parametrize(
    ("local_name", "imported_name", "merged_name"),
    [("Åsa", "Player 1", "Åsa"), ("Player 1", "Åsa", "Åsa"), ("Player 1", "Player 1", "Player 1")],
)
def test_choosing_name_merges_default_player_permanently(
    page_driver, phone_device, tmp_path, local_name, imported_name, merged_name
):
    import_solo_game(page_driver, phone_device, local_name, imported_name)
    assert page_driver.page.title == "Who is who?"
    page_driver.press_controls(f"person {merged_name}")
    assert list_body_texts(page_driver) == ["Games added: 1", "People added: 0"]
    assert [game["players"][0]["name"] for game in list_saved_games(tmp_path / "local")] == [merged_name] * 2
    page_driver.open_route(ImportRoute(phone_device.export_save()))
    assert list_body_texts(page_driver) == ["Games added: 0", "People added: 0"]


def test_someone_else_button_keeps_default_players_separate(page_driver, phone_device):
    import_solo_game(page_driver, phone_device, "Player 1", "Player 1")
    page_driver.press_controls("someone else")
    assert list_body_texts(page_driver) == [
        "Games added: 1",
        "People added: 1",
        "Player 1 from the file is called Player 2 here.",
    ]


def test_import_with_custom_names_skips_identity_question(page_driver, phone_device):
    import_solo_game(page_driver, phone_device, "Åsa", "Bo")
    assert list_body_texts(page_driver) == ["Games added: 1", "People added: 1"]


def test_truncated_file_shows_explanation_without_sqlite_error(page_driver, phone_device):
    phone_device.play_turns(1)
    export_path = phone_device.export_save()
    export_path.write_bytes(export_path.read_bytes()[:9000])
    page_driver.open_route(ImportRoute(export_path))
    assert list_body_texts(page_driver) == [
        "That file is damaged or cut short. Export it and send it again.",
        "Nothing was added.",
    ]


def test_second_export_on_same_day_does_not_overwrite_first(page_driver, export_directories):
    page_driver.open_route(ExportImportRoute())
    page_driver.press_controls("export", "export")
    file_names = {path.name for path in export_directories[0].iterdir()}
    assert file_names == {"Maxi Yatzy 2026-12-25.maxiyatzy", "Maxi Yatzy 2026-12-25 (2).maxiyatzy"}
