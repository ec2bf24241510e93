"""A scripted player that sends real input events. The benchmark, the screenshot tools and the tests use it."""

import itertools
import math
from collections.abc import Callable, Sequence

from maxiyatzy.app.headless import HeadlessApp
from maxiyatzy.common.geometry import Point
from maxiyatzy.desktop.ui.kit.input_events import InputEvent, KeyPress, PointerDown, PointerMove, PointerUp
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.game.phase import Phase
from maxiyatzy.pages.core.nodes import ControlRole
from maxiyatzy.presentation.double_press import DOUBLE_PRESS_S, SAME_POSITION_TOLERANCE
from maxiyatzy.rules import dice_rng
from maxiyatzy.rules.rows import Dice

_TIMEOUT_S = 60.0
_FLICK_DURATION_S = 0.12


def find_seed_for_first_roll(dice: Dice) -> int:
    """Return the lowest seed whose first roll is `dice`."""
    return next(
        seed
        for seed in itertools.count()
        if all(dice_rng.derive_face(seed, 0, 0, 0, die_index) == face for die_index, face in enumerate(dice))
    )


class ScriptedPlayer:
    """Drives the app with clicks, drags and key presses. Points are in layout pixels."""

    def __init__(
        self, headless: HeadlessApp, run_frame: Callable[[Sequence[InputEvent]], object], clock: Callable[[], float]
    ) -> None:
        self.game = headless.game
        self.screen = headless.screen
        self.world = headless.world
        self.phone_host = headless.phone_host
        self.repository = headless.repository
        self._coach = headless.session.coach
        self.run_frame = run_frame
        self.clock = clock
        self._last_click_point: Point = (0, 0)
        self._last_click_time = -math.inf

    def wait_seconds(self, duration_s: float) -> None:
        deadline = self.clock() + duration_s
        self.wait_until(lambda: self.clock() >= deadline)

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = self.clock() + _TIMEOUT_S
        while not condition():
            if self.clock() > deadline:
                raise TimeoutError(f"condition not met within {_TIMEOUT_S} s; phase={self.game.current_snapshot.phase}")
            self.run_frame(())

    def wait_for_landing(self) -> None:
        self.wait_until(lambda: self.game.current_snapshot.phase is not Phase.ROLLING)

    def wait_until_settled(self) -> None:
        self.wait_until(
            lambda: (
                self.game.current_snapshot.phase is not Phase.ROLLING
                and not self.world.is_busy
                and self.are_pages_loaded()
            )
        )

    def are_pages_loaded(self) -> bool:
        """Return whether the open pages display the results of all their repository and solver requests."""
        if self.repository.is_busy or (self.screen.menu_panel.page and self._coach.is_computing):
            return False  # checked first, or a result that arrives between the two checks would be missed
        return self.game.is_display_current and not (
            self.screen.menu_panel.is_stale or self.screen.ending_panel.is_stale or self.screen.ending.is_running
        )

    def press_keys(self, *key_names: str) -> None:
        for key_name in key_names:
            self.run_frame([KeyPress(key_name)])

    def click_point(self, point: Point) -> None:
        self._wait_for_double_press_timeout(point)
        self.click_immediately(point)

    def _wait_for_double_press_timeout(self, point: Point) -> None:
        """Wait until a press at `point` would no longer be filtered out as a double press."""
        if math.dist(point, self._last_click_point) < SAME_POSITION_TOLERANCE:
            self.wait_until(lambda: self.clock() > self._last_click_time + DOUBLE_PRESS_S)

    def click_immediately(self, point: Point) -> None:
        self.run_frame([PointerDown(self.to_window_point(point))])
        self.run_frame([PointerUp(self.to_window_point(point))])
        self._last_click_point = point
        self._last_click_time = self.clock()

    def tap_target(self, target_id: str) -> None:
        """Click the row or button `target_id`, first scrolling it into view if needed."""
        self.scroll_into_view(target_id)
        self.click_point(self.locate_target(target_id))

    def scroll_into_view(self, target_id: str) -> None:
        screen = self.screen
        panels = [screen.menu_panel] if screen.menu_panel.page else [screen.ending_panel, *screen.panels]
        panel = next((panel for panel in panels if panel.find_target(target_id)), panels[0])
        for direction in (1, -1):
            while panel.scroll.can_scroll(direction):
                if (target := panel.find_target(target_id)) and panel.get_visible_rect(target).height > 20:
                    return
                offset_before_drag = panel.scroll.offset
                self.drag_list(panel, direction)
                if panel.scroll.offset == offset_before_drag:
                    raise LookupError(f"{target_id!r} is out of view, and dragging doesn't scroll its list")

    def drag_list(self, panel: Panel, direction: int) -> None:
        """Scroll `panel` by 60% of its viewport, without inertia. `direction` is 1 for down and -1 for up."""
        viewport = panel.scroll.viewport
        start_point, end_point = (
            panel.project_point((viewport.centre[0], viewport.centre[1] + sign * viewport.height * 0.3))
            for sign in (direction, -direction)
        )
        self._wait_for_double_press_timeout(start_point)
        self.run_frame([PointerDown(self.to_window_point(start_point))])
        self.run_frame([PointerMove(self.to_window_point(end_point))])
        self.wait_seconds(0.2)
        self.run_frame([PointerUp(self.to_window_point(end_point))])
        self.wait_until(lambda: not self.world.animator.is_busy)

    def locate_target(self, target_id: str) -> Point:
        for panel in self.screen.panels:
            if target := panel.find_target(target_id):
                rect = panel.get_visible_rect(target)
                is_sheet_row = target.role is ControlRole.ROW and len(self.screen.view.seats) > 1
                label_point = (rect.x + self.screen.hud.scorecard.font_size * 3.6, rect.centre[1])
                return panel.project_point(label_point if is_sheet_row else rect.centre)
        raise LookupError(f"no pressable target has target_id={target_id!r}")

    def locate_socket(self, socket_index: int) -> Point:
        return self.world.view.project_point(self.world.dice_controller.tray.get_die_position(socket_index))

    def throw_dice(self, throw_velocity: Point, shake_s: float = 0.6) -> None:
        """Grab the bubble, shake it for `shake_s` seconds, and release it.

        `throw_velocity` is in die widths per second.
        """
        die_size = self.screen.layout.die_size
        x, y = self.world.dice_controller.bubble.screen_circle[0]
        self.run_frame([PointerDown(self.to_window_point((x, y)))])
        start_time = self.clock()
        point = (x, y)
        while (elapsed_s := self.clock() - start_time) < shake_s + _FLICK_DURATION_S:
            shake_amplitude = math.sin(math.pi * min(elapsed_s / shake_s, 1)) ** 0.5 if elapsed_s < shake_s else 0
            flick_elapsed_s = max(elapsed_s - shake_s, 0)
            offset_x = 2.6 * shake_amplitude * math.sin(elapsed_s * 24) + throw_velocity[0] * flick_elapsed_s
            offset_y = shake_amplitude * (1.2 + 1.5 * math.sin(elapsed_s * 31)) + throw_velocity[1] * flick_elapsed_s
            point = (x + offset_x * die_size, y + offset_y * die_size)
            self.run_frame([PointerMove(self.to_window_point(point))])
        self.run_frame([PointerUp(self.to_window_point(point))])

    def score_row(self, row_id: str) -> None:
        self.tap_target(row_id)
        if self.game.current_snapshot.pending_confirmation:
            self.tap_target(row_id)
        if self.screen.menu_panel.page:  # with real dice, a page prompts for the roll count
            self.wait_until_settled()
            self.tap_target("number 1")
        self.wait_until(lambda: self.game.is_display_current)

    def choose_best_row(self) -> str:
        """Return the id of the starred row, or of the highest-scoring row if none is starred."""
        state = self.game.state
        row_scores = state.get_legal_moves().row_scores
        return state.scorecard.find_starred_row(state.dice) or max(row_scores, key=row_scores.__getitem__)

    def to_window_point(self, point: Point) -> Point:
        return point[0] * self.screen.layout.zoom, point[1] * self.screen.layout.zoom
