"""The sequence after a game's last row: a pause, the totals counting up, and a celebration that fits the result."""

from collections.abc import Callable
from contextlib import suppress

from maxiyatzy.common.animation import apply_ease_in_out
from maxiyatzy.game.events import Event, GameFinished, GameReplaced
from maxiyatzy.game.view import GameView
from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.pages.gameplay.ending import EndingRoute, evaluate_result
from maxiyatzy.pages.navigator import Navigator
from maxiyatzy.presentation.effects import Effect, Sound, get_effects_for_result
from maxiyatzy.repository.query_cache import ResultPendingError

_DELAY_S = 0.7  # keeps the last row visible, and stops a double press from hitting Play again
_COUNT_UP_S = 1.3
_STEP_COUNT = 24  # the page is rebuilt at each step
_STEPS_PER_TICK = 2


class EndingSequence:
    """Advances `route`, which the front end displays. It is None during a game and during the pause."""

    def __init__(self, navigator: Navigator, play_effect: Callable[[Effect], object]) -> None:
        self.route: EndingRoute | None = None
        self._navigator = navigator
        self._play_effect = play_effect
        self._context: PageContext | None = None  # set until the celebration has started
        self._elapsed_s = 0.0
        self._played_tick_count = 0

    @property
    def is_running(self) -> bool:
        return self._context is not None

    def handle_event(self, event: Event, view: GameView) -> None:
        if not view.is_over:
            self.route = self._context = None
        elif isinstance(event, GameFinished | GameReplaced):
            self.route = None
            self._context = self._navigator.create_context(freezes_queries=True)
            self._elapsed_s = self._played_tick_count = 0

    def update_frame(self, delta_seconds: float) -> None:
        if not self._context:
            return
        self._elapsed_s += delta_seconds
        if self._elapsed_s < _DELAY_S:
            return
        settings = self._context.preferences.current
        time_fraction = min((self._elapsed_s - _DELAY_S) * settings.speed_factor / _COUNT_UP_S, 1)
        step = _STEP_COUNT if settings.has_reduced_motion else round(apply_ease_in_out(time_fraction) * _STEP_COUNT)
        self.route = EndingRoute(step / _STEP_COUNT)
        if step // _STEPS_PER_TICK > self._played_tick_count:
            self._played_tick_count = step // _STEPS_PER_TICK
            self._play_effect(Sound("tick", pitch=0.8 + 0.8 * step / _STEP_COUNT))
        if step == _STEP_COUNT:
            with suppress(ResultPendingError):
                for effect in get_effects_for_result(evaluate_result(self._context)):
                    self._play_effect(effect)
                self._context = None
