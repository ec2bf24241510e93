import pytest

from maxiyatzy.game import events
from maxiyatzy.game.commands import GrabDice, ScoreRow, ThrowDice, Undo
from maxiyatzy.game.phase import Phase
from maxiyatzy.game.rejections import Rejection, RejectionCode
from maxiyatzy.game.senders import LocalSender
from maxiyatzy.rules.moves import Roll
from tests.support.app_harness import build_setup, commit_and_finish_throw, play_turns

STEP_S = 0.02


@pytest.fixture
def bot_driver(session):
    """Return the `BotDriver` of a game in which a human has just scored and the bot moves next."""
    driver = session.bot_driver
    session.game.lifecycle.start_game(build_setup("Åsa", "perfect", seed=5))
    play_turns(session.game, 1)
    return driver


def measure_seconds_until(event_type, session, bot_driver, speed_factor=1):
    game_events = []
    session.game.listeners.append(game_events.extend)
    for step_count in range(1, 1000):
        bot_driver.advance_turn(STEP_S, speed_factor)
        session.coach.wait_until_idle()
        commit_and_finish_throw(session.game)
        if any(isinstance(event, event_type) for event in game_events):
            return pytest.approx(step_count * STEP_S, abs=1.5 * STEP_S)
    raise AssertionError(f"no {event_type.__name__} event was published")


class ThreeFoursDice:
    def generate_roll(self, log, kept):
        return Roll(kept, (4, 4, 4, 1, 2, 6))


def test_bot_pauses_before_each_action(session, bot_driver):
    session.game.commands._dice_source = ThreeFoursDice()
    assert measure_seconds_until(events.DiceGrabbed, session, bot_driver) == 1.2
    assert bot_driver.remaining_shake_fraction == 1
    assert measure_seconds_until(events.DiceThrown, session, bot_driver) == 0.6
    assert bot_driver.remaining_shake_fraction is None
    assert measure_seconds_until(events.KeepToggled, session, bot_driver) == 1.4
    assert measure_seconds_until(events.KeepToggled, session, bot_driver) == 0.22
    assert measure_seconds_until(events.KeepToggled, session, bot_driver) == 0.22
    assert measure_seconds_until(events.DiceGrabbed, session, bot_driver) == 0.55


def test_speed_factor_shortens_each_pause(session, bot_driver):
    assert measure_seconds_until(events.DiceGrabbed, session, bot_driver, speed_factor=2) == 0.6
    assert measure_seconds_until(events.DiceThrown, session, bot_driver, speed_factor=2) == 0.3


def test_fast_forward_applies_to_current_turn_only(session, bot_driver):
    bot_driver.advance_turn(0.3)
    bot_driver.enable_fast_forward()
    assert measure_seconds_until(events.DiceGrabbed, session, bot_driver) == 0.15
    measure_seconds_until(events.TurnStarted, session, bot_driver)
    play_turns(session.game, 1)
    assert measure_seconds_until(events.DiceGrabbed, session, bot_driver) == 1.2


def test_undo_suspends_bot_and_resets_its_pause(session, bot_driver):
    bot_driver.advance_turn(1.0)
    session.game.dispatch_command(Undo())
    bot_driver.advance_turn(60)
    session.game.dispatch_command(ScoreRow("chance"))
    assert measure_seconds_until(events.DiceGrabbed, session, bot_driver) == 1.2


def test_cancel_grab_affects_only_bot_turns(session, bot_driver):
    measure_seconds_until(events.DiceGrabbed, session, bot_driver)
    bot_driver.cancel_grab()
    assert session.game.current_snapshot.phase is Phase.CHOOSING
    session.game.lifecycle.start_game(build_setup("Åsa"))
    session.game.dispatch_command(GrabDice())
    bot_driver.cancel_grab()
    assert (session.game.current_snapshot.phase, bot_driver.remaining_shake_fraction) == (Phase.SHAKING, None)


@pytest.mark.usefixtures("bot_driver")
def test_seat_accepts_commands_only_from_its_own_sender(session):
    assert session.game.dispatch_command(ThrowDice()) == Rejection(RejectionCode.NOT_YOUR_TURN)
    session.game.dispatch_command(Undo())
    assert session.game.dispatch_command(ThrowDice(), LocalSender.BOT) == Rejection(RejectionCode.NOT_YOUR_TURN)
