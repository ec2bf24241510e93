"""Moves the dice and updates the HUD in response to game events."""

import math

from maxiyatzy.desktop.render.view import CAMERA_DISTANCE
from maxiyatzy.desktop.scene.bubble import REST_POSITION
from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.hud.hud import Hud
from maxiyatzy.game import events
from maxiyatzy.game.rejections import ConfirmationRequired, RejectionReason
from maxiyatzy.game.view import GameView
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.text import player_text

_THROW_RELATED_VIOLATIONS = (RuleViolation.NOTHING_THROWN, RuleViolation.EVERY_DIE_KEPT, RuleViolation.NO_ROLLS_LEFT)


class EventAnimator:
    """Animates the dice and the scorecard. Each event is passed with the view that results from it."""

    def __init__(self, world: World, hud: Hud) -> None:
        self._world = world
        self._hud = hud
        self._dice_controller = world.dice_controller

    def handle_event(self, event: events.Event, view: GameView) -> None:
        if isinstance(event, events.SeatReclaimed | events.EraseStarted):
            return
        self._dice_controller.has_bubble = view.has_bubble
        captions = self._hud.captions
        match event:
            case events.DiceGrabbed():
                self._dice_controller.grab_bubble(view.kept)
            case events.DiceThrown(faces, throw_velocity):
                self._dice_controller.throw_dice(view.kept, faces, throw_velocity)
                captions.hide_banner_and_message()
            case events.FacesTyped() | events.DiceLanded() if view.needs_typed_faces:
                captions.hide_banner_and_message()
            case events.RowScored():
                self._handle_row_scored(event, view)
            case events.ScoreCorrected(seat, row_id):
                self._hud.scorecard.queue_score_animation(seat, row_id)
            case events.GameFinished():
                self._dice_controller.hide_controls()  # the final dice stay in the tray
            case events.ScoreUndone():
                captions.hide_banner()
                self._hud.bot_avatars.reset_moods()
            case events.GameReplaced():
                captions.hide_banner_and_message()
                self._hud.scorecard.reset_state()
                self._hud.bot_avatars.reset_moods()
        if not (view.has_moving_dice or view.is_over):
            self._show_dice(view)

    def sync_to_view(self, view: GameView) -> None:
        """Update the dice and captions to match `view`, for a view change without an event."""
        self._hud.captions.hide_banner_and_message()
        self._dice_controller.has_bubble = view.has_bubble
        self._show_dice(view)
        if view.is_over:
            self._dice_controller.hide_controls()

    def show_rejection(self, reason: RejectionReason) -> None:
        message_text = player_text.format_rejection(reason)
        self._hud.captions.show_message(message_text, is_warning=isinstance(reason, ConfirmationRequired))
        if reason in _THROW_RELATED_VIOLATIONS:
            self._dice_controller.bubble.start_wobble()

    def animate_bot_shake(self, remaining_fraction: float) -> None:
        """Move the bubble along a simulated drag path, with peak amplitude at `remaining_fraction` 0.5."""
        if self._world.appearance.reduced_motion:
            return
        x, y = self._world.view.project_point(REST_POSITION)
        amplitude = math.sin(math.pi * remaining_fraction) / self._world.view.get_pixel_size(CAMERA_DISTANCE)
        offset_x = 2.2 * amplitude * math.sin(remaining_fraction * 15)
        offset_y = amplitude * (1 + math.sin(remaining_fraction * 18.6))
        self._dice_controller.drag_bubble((x + offset_x, y + offset_y))

    def _show_dice(self, view: GameView) -> None:
        if view.typed_faces:
            self._dice_controller.show_partial_roll(view.typed_faces, view.kept)
        else:
            self._dice_controller.show_dice(view.dice, view.kept, view.can_throw)

    def _handle_row_scored(self, score_event: events.RowScored, view: GameView) -> None:
        self._hud.captions.hide_message()
        self._hud.scorecard.queue_score_animation(score_event.seat, score_event.row)
        if len(view.seats) == 1:
            origin = self._hud.scorecard.get_points_screen_position(score_event.row)
            self._hud.roll_counter.queue_saved_rolls_animation(origin)
