"""Plays bot turns with a delay between actions, using the same commands as a human."""

from concurrent.futures import Future

from maxiyatzy.coaching.coach_service import CoachService
from maxiyatzy.game.commands import CancelGrab, Command, GrabDice, ScoreRow, ThrowDice, ToggleKeep
from maxiyatzy.game.controller import GameController
from maxiyatzy.game.events import (
    CorrectionUndone,
    DiceLanded,
    Event,
    GameReplaced,
    SavedRollsCorrected,
    ScoreCorrected,
    ScoreUndone,
    SeatsChanged,
    TurnStarted,
)
from maxiyatzy.game.phase import Phase
from maxiyatzy.game.senders import LocalSender
from maxiyatzy.solver.choices import Choice, KeepFaces

# Delays before each bot action, in seconds.
_PLAN_INVALIDATING_EVENTS = (
    TurnStarted,
    ScoreUndone,
    CorrectionUndone,
    GameReplaced,
    SeatsChanged,
    ScoreCorrected,
    SavedRollsCorrected,
)
_TURN_START_DELAY_S = 1.2  # keeps the previous score visible
_AFTER_LANDING_DELAY_S = 1.4
_BETWEEN_KEEPS_DELAY_S = 0.22
_AFTER_KEEPS_DELAY_S = 0.55
_SHAKE_DURATION_S = 0.6

_FAST_FORWARD_SPEED = 6.0


class BotDriver:
    """Issues the commands for every seat that a bot controls."""

    def __init__(self, game: GameController, coach: CoachService) -> None:
        self._game = game
        self._coach = coach
        self.is_fast_forwarding = False
        self._choice_future: Future[Choice] | None = None
        self._remaining_delay_s = _TURN_START_DELAY_S
        game.listeners.append(self._handle_events)

    @property
    def remaining_shake_fraction(self) -> float | None:
        """The fraction of the bot's shake that remains, or None if no bot is shaking."""
        is_shaking = self._game.current_snapshot.is_bot_turn and self._game.current_snapshot.phase is Phase.SHAKING
        return self._remaining_delay_s / _SHAKE_DURATION_S if is_shaking else None

    def enable_fast_forward(self) -> None:
        """Run the rest of the current bot turn at `_FAST_FORWARD_SPEED`."""
        self.is_fast_forwarding = True

    def cancel_grab(self) -> None:
        if self.remaining_shake_fraction is not None:
            self._dispatch_command(CancelGrab())

    def advance_turn(self, delta_seconds: float, speed_factor: float = 1) -> None:
        game = self._game
        if not game.current_snapshot.is_bot_turn or not game.is_display_current:
            return
        self._coach.preload_solver(game.state.rules)
        if game.current_snapshot.phase is Phase.ROLLING:
            return
        if self._choice_future is None and game.state.dice:
            self._choice_future = self._coach.request_bot_move(
                game.log.get_bot_level(game.state.current_seat), game.state
            )
        if self.is_fast_forwarding:
            speed_factor = _FAST_FORWARD_SPEED
        self._remaining_delay_s -= delta_seconds * speed_factor
        if self._remaining_delay_s > 0:
            return
        if game.current_snapshot.phase is Phase.SHAKING:
            self._dispatch_command(ThrowDice())
        elif self._choice_future is None:
            self._dispatch_next_command(KeepFaces(()))
        elif self._choice_future.done():
            self._dispatch_next_command(self._choice_future.result())

    def _reset_turn(self) -> None:
        self.is_fast_forwarding = False
        self._choice_future = None
        self._remaining_delay_s = _TURN_START_DELAY_S

    def _handle_events(self, game_events: list[Event]) -> None:
        for event in game_events:
            if isinstance(event, _PLAN_INVALIDATING_EVENTS):
                self._reset_turn()
            elif isinstance(event, DiceLanded):
                self._choice_future = None
                self._remaining_delay_s = _AFTER_LANDING_DELAY_S

    def _dispatch_next_command(self, choice: Choice) -> None:
        game = self._game
        if not isinstance(choice, KeepFaces):
            self._dispatch_command(ScoreRow(choice.row))
            return
        target_keep_mask = choice.to_keep_mask(game.state.dice, game.current_snapshot.kept)
        if mismatched_die_indices := [
            die_index
            for die_index, should_keep in enumerate(target_keep_mask)
            if should_keep != game.current_snapshot.kept[die_index]
        ]:
            self._dispatch_command(ToggleKeep(mismatched_die_indices[0]))
            self._remaining_delay_s = (
                _BETWEEN_KEEPS_DELAY_S if len(mismatched_die_indices) > 1 else _AFTER_KEEPS_DELAY_S
            )
        else:
            self._dispatch_command(GrabDice())
            self._remaining_delay_s = _SHAKE_DURATION_S

    def _dispatch_command(self, command: Command) -> None:
        self._game.dispatch_command(command, LocalSender.BOT)
