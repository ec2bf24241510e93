"""Tests of entered games in imports, in changes to people, and in the league."""

import pytest

from maxiyatzy import cli
from maxiyatzy.entities.import_summary import ImportErrorCode, ImportReport
from maxiyatzy.rules.moves import EndEarly
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.league import LeagueQuery
from tests.support.app_harness import flush_storage, run_query

PAPER_GAMES = (
    "2019-12-24,Åsa,312\n,Zacharias,280\n2020-01-01,Åsa,200\n,Zacharias,300\n,Cy,100\n2020-01-02,Zacharias,7\n"
)


@pytest.fixture
def write_csv(tmp_path):
    def write_rows(rows_text=PAPER_GAMES):
        (tmp_path / "paper.csv").write_text(f"date,name,total\n{rows_text}", encoding="utf-8")
        return tmp_path / "paper.csv"

    return write_rows


@pytest.fixture
def list_as_csv(tmp_path, capsysbinary):
    def write_listing(device):
        assert cli.main(["games", "--csv", "--data-dir", str(device.directory)]) == 0
        (tmp_path / "listing.csv").write_bytes(capsysbinary.readouterr().out)
        return tmp_path / "listing.csv"

    return write_listing


def read_league(device):
    """Return (wins, games, average, best) by name."""
    return {line.player.name: line[1:5] for line in run_query(device.save_service, LeagueQuery()).lines}


def test_csv_counts_in_league_and_adds_nothing_again_after_rename(computer_device, write_csv):
    summary = computer_device.import_save(write_csv())
    assert (summary.added_game_count, summary.added_person_count) == (3, 3)
    computer_device.rename_person("Zacharias", "Zack")
    summary = computer_device.import_save(write_csv())
    assert (summary.added_game_count, summary.added_person_count, summary.known_game_count) == (0, 0, 3)
    assert read_league(computer_device) == {"Åsa": (1, 2, 256, 312), "Zack": (1, 2, 290, 300), "Cy": (0, 1, 100, 100)}


def test_same_totals_of_other_people_are_another_game(computer_device, write_csv):
    computer_device.import_save(write_csv("2019-12-24,Åsa,312\n,Bo,280"))
    assert computer_device.import_save(write_csv("2019-12-24,Bo,312\n,Åsa,280")).added_game_count == 1


def test_own_listing_adds_nothing_and_gives_another_device_same_league(
    computer_device, phone_device, write_csv, list_as_csv
):
    computer_device.import_save(write_csv())
    computer_device.start_game("Åsa", "=1+1", rules="yatzy")
    computer_device.finish_game()
    computer_device.start_game("Åsa", "Cy")
    computer_device.play_turns(2)
    computer_device.send_command(EndEarly())
    computer_device.start_game("Åsa", "Cy")
    computer_device.play_turns(1)
    listing_path = list_as_csv(computer_device)
    summary = computer_device.import_save(listing_path)
    assert (summary.added_game_count, summary.added_person_count, summary.known_game_count) == (0, 0, 5)
    assert phone_device.import_save(listing_path).added_game_count == 5
    expected_league = read_league(computer_device)
    assert read_league(phone_device) == expected_league
    phone_device.import_save(computer_device.export_save())
    computer_device.import_save(phone_device.export_save())
    assert read_league(phone_device) == read_league(computer_device) == expected_league


def test_removed_person_keeps_wins_as_guest_and_comes_back_by_import(computer_device, write_csv):
    computer_device.import_save(write_csv())
    expected_league, export_path = read_league(computer_device), computer_device.export_save()
    computer_device.remove_person("Zacharias")
    assert b"Zacharias" not in (computer_device.directory / FILE_NAME).read_bytes()
    assert read_league(computer_device) == {"Åsa": expected_league["Åsa"], "Cy": expected_league["Cy"]}
    assert computer_device.import_save(export_path).added_game_count == 1
    assert read_league(computer_device) == expected_league


def test_merge_joins_entered_games_unless_people_played_each_other(computer_device, write_csv):
    computer_device.import_save(write_csv("2019-12-24,Åsa,300\n,Bo,280\n2019-12-25,Asa,400\n,Bo,290"))
    people = computer_device.game.people
    for name in ("Bo", "Asa"):
        people.merge_person(people.find_person_by_name(name), people.find_person_by_name("Åsa"))
        flush_storage(computer_device.game)
    assert read_league(computer_device) == {"Åsa": (2, 2, 350, 400), "Bo": (0, 2, 285, 290)}


def test_name_twice_in_one_game_rejects_whole_file(computer_device, tmp_path):
    csv_path = tmp_path / "twice.csv"
    csv_path.write_text("game,date,name,total\n1,2019-12-23,Cy,1\n2,2019-12-24,Bo,2\n2,,bo,3", encoding="utf-8")
    dump_before_import, report = computer_device.dump_database(), ImportReport()
    computer_device.game.save_data.import_save_file(csv_path, report)
    flush_storage(computer_device.game)
    assert (report.error.error_code, computer_device.dump_database()) == (
        ImportErrorCode.DUPLICATE_NAME,
        dump_before_import,
    )


def test_erasing_deletes_entered_games(computer_device, write_csv):
    computer_device.import_save(write_csv())
    computer_device.game.save_data.erase_all_data()
    flush_storage(computer_device.game)
    assert b"Zacharias" not in (computer_device.directory / FILE_NAME).read_bytes()
