import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maxiyatzy.game.new_game_config import NewGameConfig, find_next_colour
from maxiyatzy.repository.player_names import sanitize_name
from maxiyatzy.repository.settings import Settings
from maxiyatzy.rules import RULESETS
from maxiyatzy.rules.game_log import DICE_COLOURS, Player
from maxiyatzy.rules.seating import MAX_NAME_LENGTH
from tests.support.app_harness import get_person_id


@pytest.mark.parametrize(
    ("raw_name", "expected_name"),
    [
        ("  Åsa \t Öberg\n", "Åsa Öberg"),
        ("A\u030asa", "Åsa"),
        ("\x00a\x1b\u202eb\ud800", "ab"),
        ("\u200d \u200b", ""),
        ("李明 Ζωή", "李明 Ζωή"),
        ("x" * 10**6, "x" * 20),
    ],
    ids=range(6),
)
def test_player_name_is_sanitized(raw_name, expected_name):
    assert sanitize_name(raw_name) == expected_name


def parse_stored_config(session, config_json):
    return NewGameConfig.from_settings(Settings(lineup=config_json), session.game.people)


def test_legacy_config_with_empty_and_duplicate_names_is_normalized(session):
    stored_seats = [["", "", ""], ["Åsa", "", ""], ["åSA", "", ""], ["Pip", "", ""], ["", "", "easy"], ["", "", "easy"]]
    players = parse_stored_config(session, json.dumps(["maxi", stored_seats])).players
    assert [player.name for player in players] == ["Player 1", "Åsa", "Pip", "Pip 2", "Pip 3"]
    assert [bool(player.person) for player in players] == [True, True, True, False, False]


def test_config_round_trips_through_settings(session):
    human_players = tuple(
        session.game.people.get_or_create_person(Player(name)).player for name in ("x" * 20, "李 \"'")
    )
    config = parse_stored_config(
        session, str(NewGameConfig(RULESETS["yatzy"], (*human_players, Player("Rex", "mint", "hard")), real_dice=True))
    )
    assert (config.rules.id, config.real_dice) == ("yatzy", True)
    assert [(player.name, player.colour) for player in config.players] == [
        ("x" * 20, "ivory"),
        ("李 \"'", "coral"),
        ("Rex", "mint"),
    ]


@given(st.lists(st.sampled_from(["", *DICE_COLOURS]), min_size=2, max_size=8))
def test_player_colours_and_names_are_unique(colours):
    players = NewGameConfig(seats=tuple(Player("x" * 20, colour, "easy") for colour in colours)).players
    assert len({player.colour for player in players}) == len({player.name for player in players}) == len(colours)
    assert all(player.colour and len(player.name) <= MAX_NAME_LENGTH for player in players)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[" * 4000,
        '["maxi", []]',
        '["chess", [["a", "", ""]]]',
        '["maxi", [[1, "", ""]]]',
        '["maxi", [["a", "", "wizard"]]]',
        '["maxi", [["a", [], "x"]]]',
    ],
    ids=len,
)
def test_invalid_stored_config_falls_back_to_solo_game(session, text):
    assert parse_stored_config(session, text).players == (Player("Player 1", person=get_person_id("Player 1")),)


def test_name_keeps_joiners_and_drops_other_invisible_characters():
    assert sanitize_name("a\u200cb\u200ec") == "a\u200cbc"


def test_seat_removal_reordering_and_colour_cycling_preserve_order():
    config = NewGameConfig(seats=tuple(map(Player, "ABC")))
    assert [seat.name for seat in config.with_seat_removed(1).seats] == ["A", "C"]
    assert ["".join(seat.name for seat in config.with_seat_moved_up(seat_index).seats) for seat_index in range(3)] == [
        "BCA",
        "BAC",
        "ACB",
    ]
    assert [find_next_colour(current_colour=colour) for colour in ("ivory", "rose")] == ["coral", "ivory"]
