"""The scorecard panel, displayed as a board on its own islet beside the island."""

from collections.abc import Mapping
from functools import partial

from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.scene import board
from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.hud.bonus_lines import draw_note_over_bonus_lines
from maxiyatzy.desktop.ui.hud.callbacks import HudCallbacks
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout, get_frame_thickness
from maxiyatzy.desktop.ui.hud.multiplayer_sheet import MultiplayerSheetRenderer
from maxiyatzy.desktop.ui.hud.scorecard_renderers import ScorecardRenderer, SoloScorecardRenderer
from maxiyatzy.desktop.ui.kit import theme, widgets
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget, PressHandler, TargetStatus
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.game.commands import ScoreRow
from maxiyatzy.game.view import GameView, Markers, SeatView
from maxiyatzy.pages.components.sheet_nodes import get_cell_id
from maxiyatzy.pages.core.nodes import ControlRole
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.text import narration
from maxiyatzy.text.player_text import format_joker_rule, format_row_name, format_star_label
from maxiyatzy.text.scorecard_text import SAVED_ROLLS_LINE, TOTAL_LINE

_YAW_DEGREES = 6.0


class ScorecardPanel(Panel):
    """Displays a single player's scorecard or the multiplayer sheet, with scores and previews."""

    focus_ring_gap = 1.5
    is_column_major = True
    _renderer: ScorecardRenderer

    def __init__(self, world: World, callbacks: HudCallbacks) -> None:
        super().__init__(world, sort_order=-10)
        self._callbacks = callbacks
        self._frame_node = world.layers.static.attach_new_node("scorecard")
        self._background_layer = self.create_layer()
        self._footer_layer = self.create_layer()
        self._total_layer = self.create_layer(sort_order=2)
        self._label_layer = self.create_layer(is_scrollable=True)
        self._bonus_layer = self.create_layer(is_scrollable=True)
        self._selection_layer = self.create_layer(is_scrollable=True)
        self._preview_layer = self.create_layer(is_scrollable=True)
        self._score_layer = self.create_layer(is_scrollable=True)
        self._new_score_layer = self.create_layer(is_scrollable=True)
        self._star_layer = self.create_layer(is_scrollable=True)
        self._hint_layer = self.create_layer(is_scrollable=True)
        self._confirmation_layer = self.create_layer(is_scrollable=True)
        self._seats: tuple[SeatView, ...] = ()
        self._current_seat = 0
        self._last_scoring_seat = 0
        self._new_row_id: str | None = None
        self._preview_render_key: tuple[object, ...] = ()
        self._joker_note = ""
        self._markers: Markers | None = None
        self._is_over = False
        self.cell_line_ids: list[str] = []  # the line of each of a seat's `cell_targets_by_seat`
        self.cell_targets_by_seat: list[list[HitTarget]] = []
        self._priority_targets: list[HitTarget] = []  # cells and row icons, hit-tested before the rows

    @property
    def font_size(self) -> float:
        return self._renderer.font_size

    def list_pointer_targets(self) -> list[HitTarget]:
        return [*self._priority_targets, *self.targets]

    def get_points_screen_position(self, line_id: str) -> Point:
        """Return the screen position of the points of `line_id`, in the column of the seat that scored last."""
        points_rect = self._renderer.get_points_rect(line_id, self._last_scoring_seat)
        visible_rect = points_rect.with_offset(0, self.scroll.translation_y).clamp_position(self.scroll.viewport)
        return self.project_point(visible_rect.centre)

    def reset_state(self, keep_scroll: bool = False) -> None:
        """Discard the displayed state, so that another game's view is drawn without change animations.

        The scroll offset is also reset unless `keep_scroll` is true.
        """
        self._seats = ()
        self._last_scoring_seat = 0
        if not keep_scroll:
            self.scroll.scroll_by(-self.scroll.offset)

    def queue_score_animation(self, seat: int, row_id: str) -> None:
        """Make the next `update_view` animate the score of `row_id` for `seat`, and scroll to that row."""
        self._last_scoring_seat = seat
        self._new_row_id = row_id
        self.scroll_to_line(row_id)

    def scroll_to_line(self, line_id: str) -> None:
        self.scroll.scroll_into_view(self._renderer.line_rects[line_id].with_offset(0, self.scroll.translation_y))

    def apply_layout(self, layout: ScreenLayout, view: GameView) -> None:
        scorecard_rect = layout.scorecard_rect
        frame_thickness = get_frame_thickness(scorecard_rect)
        self.set_centre(scorecard_rect.centre)
        inner_rect = scorecard_rect.with_inset(frame_thickness * 1.65, frame_thickness * 1.5)
        if view.has_sheet:
            self._renderer = MultiplayerSheetRenderer(view.seats, inner_rect, frame_thickness * 0.6, layout)
        else:
            self._renderer = SoloScorecardRenderer(view.rules, inner_rect, frame_thickness * 0.6, layout)
        self.scroll.set_geometry(self._renderer.viewport, self._renderer.content_height, self.scroll.offset)
        faces_camera = layout.is_portrait or view.has_sheet or view.is_analysis or self.scroll.max_offset
        self.body.set_h(0 if faces_camera else -_YAW_DEGREES * layout.size_factor / layout.text_scale**2)
        self._frame_node.node().remove_all_children()
        self._frame_node.set_transform(self.body.get_net_transform())
        board.build_framed_board(self._frame_node, scorecard_rect.width, scorecard_rect.height, frame_thickness)
        if layout.window.bottom - scorecard_rect.bottom > 40:
            leg_length = scorecard_rect.width * 0.085
            board.build_board_stand(
                self._frame_node, scorecard_rect.width, scorecard_rect.height, frame_thickness, leg_length
            )
        with self._background_layer.open_canvas() as canvas:
            canvas.draw_contrast_background(scorecard_rect.with_inset(frame_thickness))
        with self._label_layer.open_canvas() as canvas:
            self._renderer.draw_labels(canvas)
        self._seats = self._preview_render_key = ()
        self._last_scoring_seat = min(self._last_scoring_seat, len(view.seats) - 1)
        self._markers = None

    def update_view(self, view: GameView) -> None:
        seat = view.current_seat
        scorecard = view.current_seat_view.scorecard
        joker_note = format_joker_rule(view) if view.is_joker else ""
        displayed_state = (self._seats, self._current_seat, self._joker_note, self._is_over)
        if (view.seats, seat, joker_note, view.is_over) != displayed_state:
            self._joker_note = joker_note
            self._is_over = view.is_over
            self._draw_scores(view.seats, seat)
        if (scorecard, seat, view.row_scores, view.is_over) != self._preview_render_key:
            self._draw_score_previews(scorecard, view.row_scores)
            self._preview_render_key = (scorecard, seat, view.row_scores, view.is_over)
        if view.markers != self._markers:
            self._draw_markers(view.markers, view.row_scores)
        self._markers = view.markers
        self._new_row_id = None
        row_ids = [row.id for row in view.rules.rows]
        is_interactive = not view.is_bot_turn and not view.is_over
        self.targets = [self._build_row_target(view, row_id) for row_id in row_ids] if is_interactive else []
        has_saved_rolls = view.real_dice and SAVED_ROLLS_LINE in self._renderer.line_rects and not view.is_over
        self.cell_line_ids = [*row_ids, SAVED_ROLLS_LINE] if has_saved_rolls else row_ids
        self.cell_targets_by_seat = [
            [self._build_cell_target(view, column_seat, line_id) for line_id in self.cell_line_ids]
            for column_seat in range(len(view.seats))
        ]
        # The row targets cover the current player's cells. During a bot's turn, a press on an open cell speeds it up.
        cell_targets = (
            cell_target
            for column_seat, column_targets in enumerate(self.cell_targets_by_seat)
            for line_id, cell_target in zip(self.cell_line_ids, column_targets, strict=True)
            if (column_seat != seat or line_id not in row_ids if is_interactive else cell_target.is_available)
        )
        self._priority_targets = [*cell_targets, *filter(None, map(self._build_icon_target, row_ids))]

    def find_cell_rect(self, cell_id: str) -> Rect | None:
        """Return the visible rectangle of the cell `cell_id`, or None if the sheet has no such cell."""
        cell_targets = (target for targets in self.cell_targets_by_seat for target in targets if target.id == cell_id)
        return next(map(self.get_visible_rect, cell_targets), None)

    def _build_cell_target(self, view: GameView, seat: int, line_id: str) -> HitTarget:
        seat_view = view.seats[seat]
        if line_id == SAVED_ROLLS_LINE:
            line_label = f"{_('Saved rolls')}: {seat_view.saved_rolls}"
        else:
            line_label = narration.format_row(line_id, seat_view.scorecard, None)
        is_written = line_id in seat_view.scorecard.points_by_row
        is_editable = view.kind.can_be_corrected and (is_written or not (view.is_bot_turn or view.is_over))
        return HitTarget(
            get_cell_id(seat, line_id),
            self._renderer.get_cell_rect(line_id, seat),
            partial(self._callbacks.press_cell, seat, line_id)
            if is_editable
            else partial(self._callbacks.explain_column, seat),
            f"{narration.format_seat_name(seat_view)}, {line_label}",
            ControlRole.LINE,
            TargetStatus.ENABLED if is_editable else TargetStatus.UNAVAILABLE,
            radius=6,
            is_scrollable=True,
        )

    def _build_icon_target(self, row_id: str) -> HitTarget | None:
        if not (icon_rect := self._renderer.get_icon_rect(row_id)):
            return None
        on_press = partial(self._callbacks.describe_row, row_id, None)
        return HitTarget(f"picture {row_id}", icon_rect, on_press, "", ControlRole.LINE, radius=8, is_scrollable=True)

    def _build_row_target(self, view: GameView, row_id: str) -> HitTarget:
        points_by_row = view.current_seat_view.scorecard.points_by_row
        mark_labels = {
            view.markers.starred_row: format_star_label(view.markers.is_star_gold),
            view.markers.advised_row: _("Coach"),
        }
        row_label = narration.format_row(row_id, view.current_seat_view.scorecard, view.row_scores.get(row_id))
        label = ", ".join(filter(None, (row_label, mark_labels.get(row_id))))
        status = TargetStatus.ENABLED if row_id in view.row_scores else TargetStatus.UNAVAILABLE
        on_press: PressHandler = partial(self._callbacks.dispatch_command, ScoreRow(row_id))
        if view.needs_typed_faces:
            on_press = partial(self._callbacks.press_cell, view.current_seat, row_id)
            if row_id in points_by_row or row_id in view.manual_score_rows:
                status = TargetStatus.ENABLED
        elif not (view.dice or view.typed_faces or view.has_moving_dice or view.is_remote_turn):
            on_press = partial(self._callbacks.describe_row, row_id, RuleViolation.NOTHING_THROWN)
        if row_id == view.markers.unconfirmed_row:
            status = TargetStatus.AWAITING_CONFIRMATION
        line_rect = self._renderer.line_rects[row_id]
        return HitTarget(row_id, line_rect, on_press, label, ControlRole.ROW, status, radius=8, is_scrollable=True)

    def _draw_scores(self, seat_views: tuple[SeatView, ...], seat: int) -> None:
        renderer = self._renderer
        scorecard = seat_views[seat].scorecard
        is_solo = isinstance(renderer, SoloScorecardRenderer)
        previous_scorecard = (
            self._seats[seat].scorecard if self._seats and seat == self._current_seat and is_solo else scorecard
        )
        self._seats = seat_views
        self._current_seat = seat
        animated_cell = (self._last_scoring_seat, self._new_row_id) if self._new_row_id else None
        with self._footer_layer.open_canvas() as canvas:
            renderer.draw_footer(canvas, seat_views, None if self._is_over else seat)
        with self._score_layer.open_canvas() as canvas:
            renderer.draw_scores(canvas, seat_views, seat, animated_cell)
        self._new_score_layer.clear_content()
        if animated_cell:
            scoring_seat, row_id = animated_cell
            with self._new_score_layer.open_canvas(renderer.get_points_rect(row_id, scoring_seat).centre) as canvas:
                renderer.draw_cell_score(canvas, seat_views, scoring_seat, row_id)
            self._new_score_layer.scale_in(start_scale=2.2)
        with self._total_layer.open_canvas(renderer.get_points_rect(TOTAL_LINE, seat).centre) as canvas:
            renderer.draw_total(canvas, seat_views, seat)
        if previous_scorecard.total != scorecard.total:
            self._total_layer.play_pulse()
        self.stage.animator.cancel_animation(self._bonus_layer)
        self._draw_bonus_section(scorecard.upper_sum)
        if sum_increase := scorecard.upper_sum - previous_scorecard.upper_sum:
            self.stage.animator.start_animation(
                self._bonus_layer,
                0.3,
                lambda progress: self._draw_bonus_section(previous_scorecard.upper_sum + sum_increase * progress),
            )

    def _draw_bonus_section(self, upper_sum: float) -> None:
        with self._bonus_layer.open_canvas() as canvas:
            if self._joker_note:
                draw_note_over_bonus_lines(canvas, self._renderer.get_bonus_rects(), self.font_size, self._joker_note)
            else:
                self._renderer.draw_bonus(canvas, self._seats, self._current_seat, upper_sum)

    def _draw_score_previews(self, scorecard: Scorecard, row_scores: Mapping[str, int]) -> None:
        renderer = self._renderer
        with self._preview_layer.open_canvas() as canvas:
            # Only rows that can be scored get a box. If that is a subset of the open rows, they are also outlined.
            previewed_rows = [row for row in scorecard.open_rows if row.id in row_scores] or scorecard.playable_rows
            for row in () if self._is_over else previewed_rows:
                if len(previewed_rows) < len(scorecard.open_rows):
                    outline_rect = renderer.line_rects[row.id].with_inset(0, 1.5)
                    canvas.draw_rect(outline_rect, theme.multiply_alpha(theme.TEAL, 0.55), 8, stroke_width=1.6)
                points_rect = renderer.get_points_rect(row.id, self._current_seat)
                points = row_scores.get(row.id, 0)
                canvas.draw_rect(points_rect, theme.CREAM if points else theme.multiply_alpha(theme.SAND, 0.42), 7)
                if points:
                    canvas.draw_rect(points_rect, theme.AVAILABLE_SCORE_BORDER, 7, stroke_width=1.6)
                if row.id in row_scores:
                    zero_font_size = max(renderer.font_size * 0.95, min(renderer.font_size, 14))
                    font_size = renderer.font_size * 1.15 if points else zero_font_size
                    text_rect = points_rect.with_inset(2, 0)
                    canvas.draw_text(
                        str(points), text_rect, font_size, theme.TEXT_PREVIEW, "centre", bold=False, slant=0.2
                    )
        if self._preview_render_key:
            self._preview_layer.alpha.set_value_immediately(0.35)
            self._preview_layer.alpha.animate_to_value(1)

    def _draw_markers(self, markers: Markers, row_scores: Mapping[str, int]) -> None:
        renderer = self._renderer
        starred_row_id = markers.starred_row
        unconfirmed_row_id = markers.unconfirmed_row
        previous_star_state = (self._markers.starred_row, self._markers.is_star_gold) if self._markers else None
        self._hint_layer.clear_content()
        self._selection_layer.clear_content()
        if markers.selected_row is not None:
            with self._selection_layer.open_canvas() as canvas:
                line_rect = renderer.line_rects[markers.selected_row]
                canvas.draw_rect(line_rect.with_inset(0, 1), theme.multiply_alpha(theme.GOLD, 0.3), 8)
            self.scroll_to_line(markers.selected_row)
        if markers.advised_row is not None:
            line_rect = renderer.line_rects[markers.advised_row]
            with self._hint_layer.open_canvas(line_rect.centre) as canvas:
                canvas.draw_rect(line_rect.with_inset(-1, 0), theme.TEAL, 8, stroke_width=2.5)
                badge_centre = renderer.get_mark_centre(markers.advised_row, self._current_seat)
                widgets.draw_check_badge(canvas, badge_centre, renderer.font_size * 0.58)
            self._hint_layer.scale_in(start_scale=0.9)
            self.scroll_to_line(markers.advised_row)
        if starred_row_id is None:
            self._star_layer.alpha.animate_to_value(0, 0.12)
        elif (starred_row_id, markers.is_star_gold) != previous_star_state:
            star_centre = renderer.get_mark_centre(starred_row_id, self._current_seat)
            with self._star_layer.open_canvas(star_centre) as canvas:
                canvas.draw_star(star_centre, renderer.font_size * 0.68, not markers.is_star_gold)
            if self._markers:
                self._star_layer.scale_in(start_scale=0.1)
            self._star_layer.alpha.animate_to_value(1)
        self._confirmation_layer.clear_content()
        if unconfirmed_row_id is not None:
            line_rect = renderer.line_rects[unconfirmed_row_id].with_inset(0, 1)
            with self._confirmation_layer.open_canvas(line_rect.centre) as canvas:
                canvas.draw_rect(line_rect, theme.RED, 8)
                name_rect, warning_rect = line_rect.with_inset(8, 2).split_rows(2)
                if line_rect.height < max(renderer.font_size * 2, 36):
                    warning_rect = line_rect.with_inset(4, 0)
                else:
                    row_name = format_row_name(unconfirmed_row_id, self._seats[self._current_seat].scorecard.rules)
                    name_font_size = max(renderer.font_size * 0.84, 14)
                    canvas.draw_text(row_name, name_rect, name_font_size, theme.CREAM, "centre", bold=False)
                points = row_scores.get(unconfirmed_row_id, 0)
                warning_text = _("Press again to write {points}").format(points=points)
                canvas.draw_text(warning_text, warning_rect, max(renderer.font_size * 0.9, 14), theme.CREAM, "centre")
            self._confirmation_layer.scale_in(start_scale=0.9)
