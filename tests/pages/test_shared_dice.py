"""Tests of sending dice and results, and of the sheet that pasted results join."""

from dataclasses import replace

import pytest

from maxiyatzy.game.commands import ScoreRow, ThrowDice
from maxiyatzy.pages.core.nodes import ScoreSheet
from maxiyatzy.pages.gameplay.ending import EndingRoute
from maxiyatzy.pages.records.records_page import RecordsRoute
from maxiyatzy.pages.sharing.code_input import CodeInputRoute
from maxiyatzy.rules import challenge_token, ruleset_text
from maxiyatzy.rules.game_log import Challenge, Player
from maxiyatzy.storage.league import LeagueQuery
from tests.support.app_harness import (
    build_setup,
    commit_and_finish_throw,
    finish_game,
    list_saved_games,
    play_turns,
    run_query,
    run_sql,
)
from tests.support.page_driver import open_page_driver, read_page_text
from tests.support.random_games import generate_random_game

YATZY = ruleset_text.parse_ruleset("yatzy")


@pytest.fixture
def page_driver(tmp_path):
    with open_page_driver(tmp_path) as driver:
        driver.game.lifecycle.start_game(build_setup("Åsa", rules="yatzy", seed=5))
        finish_game(driver.game)
        yield driver


def generate_token(player_name, seed):
    return challenge_token.encode_challenge(Challenge(generate_random_game(YATZY, seed, player_name)))


def get_own_token(page_driver):
    return challenge_token.encode_challenge(page_driver.game.saved_game.shareable_challenge)


def paste_into_code_page(page_driver, text):
    page_driver.clipboard = text
    page_driver.open_route(CodeInputRoute())
    page_driver.press_controls("paste")


def read_sheet_totals(page_driver):
    (sheet,) = (node for node in page_driver.page.body if isinstance(node, ScoreSheet))
    total_cells = sheet.lines[-1].cells
    return [(column.name, int(cell.value_text)) for column, cell in zip(sheet.columns, total_cells, strict=True)]


def read_league_games(page_driver):
    league = run_query(page_driver.session.repository.save_service, LeagueQuery())
    return league and {line.player.name: line.game_count for line in league.lines}


def test_result_on_played_dice_adds_column_and_is_stored_once(page_driver, tmp_path):
    game_before_paste = page_driver.game.saved_game
    friend_total = generate_random_game(YATZY, 5, "Bo").state.scorecard.total
    for _ in range(2):
        paste_into_code_page(page_driver, generate_token("Bo", 5))
        assert dict(read_sheet_totals(page_driver)) == {
            "Åsa": page_driver.game.state.scorecard.total,
            "Bo": friend_total,
        }
    assert page_driver.game.saved_game == game_before_paste
    assert [game["replies"] for game in list_saved_games(tmp_path)] == [[{"name": "Bo", "total": friend_total}]]


def test_dice_sent_before_playing_end_in_same_sheet_and_league_on_every_device(tmp_path):
    with (
        open_page_driver(tmp_path / "a") as sender,
        open_page_driver(tmp_path / "b") as second_driver,
        open_page_driver(tmp_path / "c") as last_driver,
    ):
        drivers_by_name = {"Åsa": sender, "Bo": second_driver, "Cy": last_driver}
        for name, driver in drivers_by_name.items():
            driver.game.people.get_or_create_person(Player(name))
        sender.open_route(CodeInputRoute())
        sender.press_controls("send dice", "copy", "start")
        chat_messages = [sender.clipboard]
        assert "Maxi Yatzy, a dice game" in sender.clipboard
        for index, driver in enumerate(drivers_by_name.values()):
            if driver is not sender:
                paste_into_code_page(driver, "\n".join(chat_messages))
                driver.press_controls("start")
            for row in driver.game.setup.rules.rows[index:] + driver.game.setup.rules.rows[:index]:
                play_turn_in_row(driver.game, row.id)
            driver.open_route(EndingRoute())
            driver.press_controls("challenge", "copy")
            chat_messages.append(f"[12:0{index}] Someone: {driver.clipboard}")
        expected_totals = {name: driver.game.state.scorecard.total for name, driver in drivers_by_name.items()}
        assert (len(set(expected_totals.values())), len(read_sheet_totals(last_driver))) == (3, 3)
        assert not sender.game.saved_game.is_replay
        for driver in drivers_by_name.values():
            paste_into_code_page(driver, "\n".join(chat_messages))
            assert read_sheet_totals(driver) == sorted(expected_totals.items(), key=lambda item: -item[1])
            assert read_league_games(driver) == dict.fromkeys(drivers_by_name, 1)


def play_turn_in_row(game, row_id):
    game.dispatch_command(ThrowDice())
    commit_and_finish_throw(game)
    while row_id not in game.state.scorecard.points_by_row:  # a zero needs a confirming second press
        game.dispatch_command(ScoreRow(row_id), confirmed=True)
        commit_and_finish_throw(game)


def test_result_pasted_during_game_returns_to_that_game_and_joins_its_ending(page_driver):
    page_driver.game.lifecycle.start_game(build_setup("Åsa", rules="yatzy", seed=6))
    play_turns(page_driver.game, 3)
    game_before_paste = page_driver.game.saved_game
    paste_into_code_page(page_driver, generate_token("Bo", 6))
    assert page_driver.route.find_playable_challenge(page_driver.session.repository) is None
    page_driver.press_controls("start")
    assert (page_driver.game.saved_game, page_driver.page) == (game_before_paste, None)
    finish_game(page_driver.game)
    page_driver.open_route(EndingRoute())
    assert f"Bo {generate_random_game(YATZY, 6).state.scorecard.total}" in read_page_text(page_driver)


def test_sheet_of_more_than_eight_players_has_pages(page_driver):
    friend_names = [f"Friend {letter}" for letter in "ABCDEFGHIJ"]
    paste_into_code_page(page_driver, "\n".join(generate_token(name, 5) for name in friend_names))
    first_page_totals = read_sheet_totals(page_driver)
    page_driver.press_controls("next")
    assert len(first_page_totals) == 8
    assert dict(first_page_totals + read_sheet_totals(page_driver)).keys() == {"Åsa", *friend_names}


@pytest.mark.parametrize("message_template", ["{}\n\nOn Monday, Åsa wrote:\n{}", "{}\n> {}", "{1}\n{0}"])
def test_own_quoted_token_adds_no_column(page_driver, message_template):
    paste_into_code_page(page_driver, message_template.format(generate_token("Bo", 5), get_own_token(page_driver)))
    assert sorted(dict(read_sheet_totals(page_driver))) == ["Bo", "Åsa"]


def test_results_on_several_dice_prompts_for_choice_and_known_results_are_skipped(page_driver):
    paste_into_code_page(page_driver, f"{generate_token('Bo', 5)} {generate_token('Cy', 9)}")
    assert "Which one?" in read_page_text(page_driver)
    paste_into_code_page(page_driver, f"{generate_token('Cy', 9)} {generate_token('Bo', 5)}")
    page_driver.press_controls("start")
    assert page_driver.game.setup.seed == 9


def test_result_with_identical_moves_is_tie(page_driver):
    own_challenge = page_driver.game.saved_game.shareable_challenge
    friend_challenge = replace(own_challenge, log=own_challenge.log.with_players((Player("Bo"),)))
    paste_into_code_page(page_driver, challenge_token.encode_challenge(friend_challenge))
    assert "Bo and Åsa tied" in read_page_text(page_driver)


def test_tally_counts_both_directions(page_driver):
    def compute_margin(seed):
        return page_driver.game.state.scorecard.total - generate_random_game(YATZY, seed, "Bo").state.scorecard.total

    score_margins = [compute_margin(5)]
    paste_into_code_page(page_driver, generate_token("Bo", 5))
    paste_into_code_page(page_driver, generate_token("bo ", 8))
    page_driver.press_controls("start")
    finish_game(page_driver.game)
    score_margins.append(compute_margin(8))
    page_driver.open_route(EndingRoute())
    win_count, loss_count = sum(margin > 0 for margin in score_margins), sum(margin < 0 for margin in score_margins)
    assert f"you {win_count}, bo {loss_count}" in read_page_text(page_driver)
    assert read_league_games(page_driver) == {"Åsa": 2, "Bo": 2}


def test_past_game_shows_friends_and_deleting_it_deletes_their_results(page_driver, tmp_path):
    paste_into_code_page(page_driver, generate_token("Bo", 5))
    winner_name, loser_name = dict(read_sheet_totals(page_driver))
    page_driver.open_route(RecordsRoute("past"))
    assert f"{winner_name} beat {loser_name}" in read_page_text(page_driver)
    page_driver.press_controls("past 0")
    assert list(dict(read_sheet_totals(page_driver))) == [winner_name, loser_name]
    page_driver.press_controls("delete", "confirm")
    assert (read_league_games(page_driver), run_sql(tmp_path, "SELECT * FROM shared_results")) == (None, [])


def test_deleting_person_purges_name_from_shared_result(page_driver, tmp_path):
    page_driver.game.lifecycle.start_game(build_setup("Zacharias", rules="yatzy", seed=5))
    page_driver.game.dispatch_command(ThrowDice())
    paste_into_code_page(page_driver, generate_token("Zacharias", 5))
    page_driver.game.people.delete_person(page_driver.game.people.find_person_by_name("Zacharias"))
    assert b"Zacharias" not in (tmp_path / "maxiyatzy.db").read_bytes()


def test_own_token_is_playable_only_by_another_person(page_driver):
    own_token = get_own_token(page_driver)
    other_person = page_driver.game.people.get_or_create_person(Player("Bo"))
    paste_into_code_page(page_driver, own_token)
    playable_challenges = [
        page_driver.route.find_playable_challenge(page_driver.session.repository, player)
        for player in (None, Player("åsa"), other_person.player)
    ]
    assert playable_challenges == [None, None, challenge_token.decode_challenge(own_token)]
    page_driver.press_controls("others")
    assert [button.label for button in page_driver.page.footer[0].buttons] == ["Bo"]
    page_driver.press_controls("person Bo")
    finish_game(page_driver.game)
    assert read_league_games(page_driver) == {"Åsa": 1, "Bo": 1}


def test_game_against_own_token_is_not_in_league(page_driver):
    page_driver.game.lifecycle.start_game(
        replace(page_driver.game.setup, challenge=page_driver.game.saved_game.shareable_challenge)
    )
    finish_game(page_driver.game)
    assert read_league_games(page_driver) is None
