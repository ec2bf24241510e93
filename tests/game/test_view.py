from dataclasses import FrozenInstanceError

import pytest

from maxiyatzy.benchmark.scripted_player import find_seed_for_first_roll
from maxiyatzy.game.commands import GrabDice, ThrowDice
from maxiyatzy.game.view import build_game_view
from tests.support.app_harness import commit_and_finish_throw, open_game


def test_view_hides_faces_until_dice_land(open_save_service, tmp_path):
    first_rolls = [(1, 2, 3, 4, 5, 6), (6, 6, 6, 6, 6, 1)]
    games = [open_game(open_save_service(tmp_path / str(dice)), find_seed_for_first_roll(dice)) for dice in first_rolls]
    for command in (GrabDice(), ThrowDice()):
        for game in games:
            game.dispatch_command(command)
        assert build_game_view(games[0]) == build_game_view(games[1])
    for game in games:
        commit_and_finish_throw(game)
    assert [build_game_view(game).dice for game in games] == first_rolls
    assert [build_game_view(game).row_scores["sixes"] for game in games] == [6, 30]


def test_view_is_immutable(open_save_service):
    view = build_game_view(open_game(open_save_service()))
    with pytest.raises(FrozenInstanceError):
        view.rolls_left = 9
    with pytest.raises(TypeError):
        view.row_scores["chance"] = 36
