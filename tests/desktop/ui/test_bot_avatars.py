"""Bot avatars, the next-opponent offer and the daily game button."""

from dataclasses import replace

import pytest

from maxiyatzy.rules.moves import Roll
from tests.support.app_harness import build_setup, play_turns
from tests.support.input_drivers import PointerDriver


class FixedDice:
    def __init__(self, *faces):
        self._faces = faces

    def generate_roll(self, log, kept):
        return Roll(kept, self._faces[: kept.count(False)])


def read_avatar_texts(harness):
    return harness.get_texts(harness.screen.hud.bot_avatars)


def test_bot_avatar_reacts_to_high_scores_of_player_and_itself(start_app):
    harness = start_app(fps=10)
    harness.game.commands._dice_source = FixedDice(*[6] * 6)
    harness.start_game(build_setup("Åsa", "easy"))
    harness.roll_dice()
    harness.score_row("maxi_yatzy")
    assert read_avatar_texts(harness) == ["Wow!"]
    harness.wait_until(lambda: harness.game.displayed_snapshot.state.scorecards[1].entries)
    assert (read_avatar_texts(harness), harness.game.state.current_seat) == (["Wheee!"], 0)
    harness.wait_seconds(4)
    assert harness.screen.hud.bot_avatars._remark_layer.alpha.value == 0


@pytest.mark.parametrize(
    ("level", "head_start", "next_level"), [("easy", 999, "medium"), ("easy", 0, None), ("perfect", 999, None)]
)
def test_beating_bot_offers_next_level(start_app, level, head_start, next_level):
    harness = start_app(fps=8, speed="reduced")
    setup = build_setup("Åsa", level, rules="short")
    harness.start_game(replace(setup, players=(replace(setup.players[0], head_start=head_start), setup.players[1])))
    play_turns(harness.game, 20) if head_start else play_losing_game(harness)
    harness.wait_seconds(3)
    assert bool(harness.screen.ending_panel.find_target("next rival")) == bool(next_level)
    if next_level:
        PointerDriver(harness, None).press_targets("next rival")
        assert [(player.name, player.bot) for player in harness.game.setup.players] == [
            ("Åsa", ""),
            ("Dot", next_level),
        ]


def play_losing_game(harness):
    while not harness.game.state.is_finished:
        harness.game.commands._dice_source = (
            FixedDice(*[6] * 6) if harness.game.state.current_seat else FixedDice(1, 1, 2, 2, 3, 5)
        )
        play_turns(harness.game, 1)


def test_daily_button_is_shown_after_first_turn_until_today_page_opens(start_app):
    harness = start_app(fps=10)
    assert harness.screen.hud.daily_button.targets == []
    harness.roll_dice()
    harness.score_row("chance")
    PointerDriver(harness, None).press_targets("letter")
    assert harness.screen.menu_panel.page.title == "Today"
    PointerDriver(harness, None).press_targets("close")
    assert harness.screen.hud.daily_button.targets == []
