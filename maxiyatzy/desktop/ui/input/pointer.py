"""Mouse and touch input handling."""

import math
from typing import NamedTuple

from maxiyatzy.common.geometry import Point
from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.desktop.ui.kit.drag import DragTracker
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.desktop.ui.screen.game_screen import GameScreen
from maxiyatzy.game.commands import CancelGrab, GrabDice, ThrowDice, ToggleKeep
from maxiyatzy.game.phase import Phase

_BUBBLE_HIT_RADIUS_FACTOR = 1.2  # multiple of the bubble's radius
_PIXELS_PER_NOTCH = 70


class _HitResult(NamedTuple):
    """A hit-test result: the target under the pointer and its panel."""

    panel: Panel
    target: HitTarget

    def is_same_target(self, other_hit: "_HitResult | None") -> bool:
        """Return whether `other_hit` has the same panel and target id. Each redraw recreates the targets."""
        return other_hit is not None and other_hit.panel is self.panel and other_hit.target.id == self.target.id


class _ScrollDrag(NamedTuple):
    """An active drag of a scrollable panel."""

    panel: Panel
    drag: DragTracker


class PointerHandler:
    """Converts pointer presses and drags, in layout pixels, into commands."""

    def __init__(self, screen: GameScreen) -> None:
        self._screen = screen
        self._dice_controller = screen.world.dice_controller
        self._point: Point = (-1, -1)
        self._pressed_hit: _HitResult | None = None
        self._bubble_drag: DragTracker | None = None  # set while the pointer holds the bubble
        self._scroll_drag: _ScrollDrag | None = None

    def find_target_at(self, point: Point) -> HitTarget | None:
        hit_result = self._run_hit_test(point)
        return hit_result.target if hit_result else None

    def handle_move(self, point: Point) -> None:
        scroll_delta = self._point[1] - point[1]
        self._point = point
        if self._bubble_drag:
            self._bubble_drag.point = point
        if self._scroll_drag:
            self._scroll_drag.drag.point = point
            if self._scroll_drag.drag.has_dragged:
                self._pressed_hit = None
                self._scroll_drag.panel.scroll.scroll_by(scroll_delta)

    def handle_wheel(self, point: Point, delta_y: float) -> None:
        self.handle_move(point)
        if panel := self._find_scrollable_panel():
            panel.scroll.scroll_by(delta_y * _PIXELS_PER_NOTCH)

    def handle_press(self, point: Point, time_s: float) -> None:
        self._scroll_drag = None
        self.handle_move(point)
        menu_panel = self._screen.menu_panel
        if menu_panel.anchor_rect and not menu_panel.contains_point(point):
            is_on_own_cell = menu_panel.anchor_rect.contains_point(point)
            menu_panel.close_all()  # the press continues to whatever it is on, such as another cell
            if is_on_own_cell:
                return
        if panel := self._find_scrollable_panel():
            panel.scroll.scroll_by(0)  # stops a fling
            self._scroll_drag = _ScrollDrag(panel, DragTracker(point, point, time_s))
        self._pressed_hit = self._run_hit_test(point)
        if not self._pressed_hit and not self._screen.menu_panel.page:
            self._handle_scene_press(point, time_s)

    def handle_release(self, point: Point, time_s: float) -> None:
        self.handle_move(point)
        bubble_drag = self._bubble_drag
        pressed_hit = self._pressed_hit
        if self._scroll_drag and (velocity := self._scroll_drag.drag.compute_velocity()):
            self._scroll_drag.panel.scroll.start_fling(-velocity[1])
        self._bubble_drag = self._pressed_hit = self._scroll_drag = None
        if bubble_drag and self._is_shaking:
            bubble_drag.record_sample(time_s)
            self._dice_controller.drag_bubble(bubble_drag.object_centre)
            velocity, die_size = bubble_drag.compute_velocity(), self._screen.layout.die_size
            throw_velocity = (velocity[0] / die_size, velocity[1] / die_size) if velocity else None
            self._screen.dispatch_command(ThrowDice(throw_velocity))
        elif (hit_result := self._run_hit_test(point)) and hit_result.is_same_target(pressed_hit):
            hit_result.panel.activate_target(hit_result.target)

    def cancel_input(self) -> None:
        """Cancel the current press or drag without activating anything."""
        self._bubble_drag = self._pressed_hit = self._scroll_drag = None
        if self._is_shaking:
            self._screen.dispatch_command(CancelGrab())

    def update_frame(self, time_s: float) -> None:
        if not self._is_shaking:
            self._bubble_drag = None
        if self._bubble_drag:
            self._bubble_drag.record_sample(time_s)
            self._dice_controller.drag_bubble(self._bubble_drag.object_centre)
        if self._scroll_drag:
            self._scroll_drag.drag.record_sample(time_s)
        self._update_hover()
        is_bubble_hovered = self._is_over_bubble() and not self._screen.menu_panel.page
        self._dice_controller.bubble.glow.animate_to_value(float(is_bubble_hovered))

    @property
    def _is_shaking(self) -> bool:
        """Whether the bubble is held.

        This reads the current snapshot, since a grab can precede the last move's commit.
        """
        return self._screen.game.current_snapshot.phase is Phase.SHAKING

    def _handle_scene_press(self, point: Point, time_s: float) -> None:
        screen = self._screen
        if screen.view.is_bot_turn:
            screen.session.bot_driver.enable_fast_forward()
        elif tray_target := screen.hud.dice_panel.find_target_at(point):
            tray_target.on_press()
        elif screen.view.dice and (die_index := self._dice_controller.find_die_on_lawn(point)) is not None:
            screen.dispatch_command(ToggleKeep(die_index))
        elif self._is_over_bubble() and screen.dispatch_command(GrabDice()):
            self._bubble_drag = DragTracker(point, screen.hud.dice_panel.bubble_target.rect.centre, time_s)

    def _update_hover(self) -> None:
        is_dragging = self._bubble_drag or (self._scroll_drag and not self._pressed_hit)
        can_hover = self._screen.input_device is InputDevice.POINTER and not is_dragging
        hit_result = self._run_hit_test(self._point) if can_hover else None
        for panel in self._screen.panels:
            if hit_result and hit_result.panel is panel and hit_result.target.is_available:
                panel.set_hover_target(hit_result.target, is_pressed=hit_result.is_same_target(self._pressed_hit))
            else:
                panel.set_hover_target(None)

    def _get_active_panels(self) -> list[Panel]:
        return [self._screen.menu_panel] if self._screen.menu_panel.page else self._screen.panels

    def _find_scrollable_panel(self) -> Panel | None:
        panels = self._get_active_panels()
        if self._screen.menu_panel.is_bottom_aligned:
            panels = [*panels, self._screen.hud.scorecard]
        return next((panel for panel in panels if panel.is_scrollable_at(self._point)), None)

    def _run_hit_test(self, point: Point) -> _HitResult | None:
        screen = self._screen
        for panel in self._get_active_panels():
            # Ignore rows while the dice move, or one could be scored before the faces are visible.
            if panel is screen.hud.scorecard and screen.view.has_moving_dice:
                continue
            if target := panel.find_target_at(point):
                return _HitResult(panel, target)
        return None

    def _is_over_bubble(self) -> bool:
        centre, radius = self._dice_controller.bubble.screen_circle
        return math.dist(centre, self._point) <= radius * _BUBBLE_HIT_RADIUS_FACTOR
