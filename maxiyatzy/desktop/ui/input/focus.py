"""Keyboard and gamepad focus tracking and navigation."""

from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.desktop.ui.input.page_focus import PageFocusManager
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.desktop.ui.kit.spatial_navigation import Direction, navigate_in_direction
from maxiyatzy.desktop.ui.screen.game_screen import GameScreen
from maxiyatzy.desktop.ui.screen.page_panels import PagePanel
from maxiyatzy.game.phase import Phase
from maxiyatzy.game.view import list_seats_by_column
from maxiyatzy.text.scorecard_text import SAVED_ROLLS_LINE


class FocusManager:
    """Tracks the focused target: a control on the active page, or else a row, a cell, a die or a face keypad key."""

    def __init__(self, screen: GameScreen) -> None:
        self._screen = screen
        self._scorecard = screen.hud.scorecard
        self._dice_panel = screen.hud.dice_panel
        self._face_keypad = screen.hud.face_keypad
        self._selected_row_id: str | None = None  # selected with the arrow keys since the last throw
        self._highlighted_row_id: str | None = None
        self._advised_row_id: str | None = None
        self._column_seat: int | None = None  # set while a cell in that seat's column has the focus
        self._cell_index = 0  # row index within that column
        self._dice_row_panel: Panel | None = None  # the dice panel or the face keypad, while it has the focus
        self._die_target_index = 0  # index among that panel's targets
        self._roll_key: tuple[object, ...] = ()  # detects a new roll with real dice, which have no rolling phase
        self._turn_key: tuple[object, ...] = ()  # the focus leaves a column when this changes
        self._was_gamepad_active = False
        self.page_focus = PageFocusManager(screen.speech)
        self.move_count = 0  # focus moves made by the player

    @property
    def active_page_panel(self) -> PagePanel | None:
        """The page panel that receives keyboard input, or None if no page is open."""
        if self._screen.menu_panel.page:
            return self._screen.menu_panel
        return self._screen.ending_panel if self._screen.ending_panel.page and self._column_seat is None else None

    @property
    def focused_target(self) -> HitTarget | None:
        if page_panel := self.active_page_panel:
            return self.page_focus.get_focused_target(page_panel)
        return self._get_focused_cell_target() or self._get_focused_die_target() or self._get_focused_row_target()

    @property
    def user_selected_row_id(self) -> str | None:
        """The id of the row that the player selected, or None if a default or advised row has the focus."""
        is_user_selected = self._dice_row_panel is None and self._selected_row_id != self._advised_row_id
        return self._selected_row_id if is_user_selected else None

    @property
    def focused_row_id(self) -> str | None:
        """The row id of the focused row or cell, if any."""
        if self._column_seat is not None:
            row_ids = [row.id for row in self._screen.view.rules.rows]
            return row_ids[self._cell_index] if self._cell_index < len(row_ids) else None
        return row_target.id if (row_target := self._get_focused_row_target()) else None

    def cycle_column(self, column_step: int) -> None:
        """Move the focus by `column_step` through the other players' columns on the same row.

        After the last column, the focus wraps to its initial target.
        """
        view = self._screen.view
        if self._column_seat is None:
            line_ids = self._scorecard.cell_line_ids
            self._cell_index = line_ids.index(self.focused_row_id or line_ids[0])
        column_seats = list_seats_by_column(view.seats)
        if self._scorecard.targets:  # the current player's own column is needed only to reach their saved rolls
            current_index = column_seats.index(view.current_seat)
            has_saved_rolls_cell = SAVED_ROLLS_LINE in self._scorecard.cell_line_ids
            column_seats = column_seats[current_index + 1 :] + column_seats[: current_index + has_saved_rolls_cell]
        column_cycle = [None, *column_seats]
        cycle_index = column_cycle.index(self._column_seat) if self._column_seat in column_cycle else 0
        self._column_seat = column_cycle[(cycle_index + column_step) % len(column_cycle)]
        self.move_count += 1

    def move_focus(self, direction: Direction) -> None:
        self.move_count += 1
        if page_panel := self.active_page_panel:
            self.page_focus.move_focus(page_panel, direction)
        elif self._column_seat is not None:
            dx, dy = direction
            self._cell_index = (self._cell_index + dy) % len(self._scorecard.cell_line_ids)
            if dx:
                self.cycle_column(dx)
        elif die_target := self._get_focused_die_target():
            self._move_focus_from_die(die_target, direction)
        elif row_target := self._get_focused_row_target():
            self._move_focus_from_row(row_target, direction)

    def activate_focused_target(self, was_focus_visible: bool) -> None:
        """Activate the focused target.

        A row is scored only if `was_focus_visible` is true, and either more than half of the row is in view or speech
        is active.
        """
        if page_panel := self.active_page_panel:
            self.page_focus.activate_focused_target(page_panel)
        elif cell_target := self._get_focused_cell_target():
            self._scorecard.activate_target(cell_target)
        elif die_target := self._get_focused_die_target():
            die_target.on_press()
        elif row_target := self._get_focused_row_target():
            is_in_view = self._scorecard.get_visible_rect(row_target).height > row_target.rect.height / 2
            self._scorecard.scroll_to_target(row_target)
            if was_focus_visible and (is_in_view or self._screen.speech.is_active):
                self._selected_row_id = row_target.id
                self._scorecard.activate_target(row_target)

    def update_focus(self) -> None:
        view = self._screen.view
        roll_key = (view.current_seat, view.turn, view.rolls_left, view.real_dice)
        has_rolled = view.phase is Phase.ROLLING or (view.real_dice and roll_key != self._roll_key)
        turn_key = (view.rules, len(view.seats), view.is_over, view.dice, view.typed_faces, *roll_key[:2])
        if (turn_key != self._turn_key and not view.is_bot_turn) or self._screen.input_device is InputDevice.POINTER:
            self._column_seat = None
        self._turn_key = turn_key
        is_gamepad_active = self._screen.input_device is InputDevice.GAMEPAD
        if has_rolled and view.is_local_turn:
            self._selected_row_id = None
        if has_rolled or is_gamepad_active != self._was_gamepad_active:
            self._reset_focus()
        self._roll_key = roll_key
        self._was_gamepad_active = is_gamepad_active
        if view.markers.advised_row != self._advised_row_id:
            self._advised_row_id = view.markers.advised_row
            self._selected_row_id = view.markers.advised_row or self._selected_row_id
        self._update_focus_ring()

    def _reset_focus(self) -> None:
        """Move the focus to the active input device's default target.

        A gamepad starts on the dice or the keypad. A keyboard starts on the rows, since it has shortcuts for the dice.
        """
        view = self._screen.view
        dice_row_panel = self._face_keypad if view.needs_typed_faces else self._dice_panel
        should_focus_dice = self._screen.input_device is InputDevice.GAMEPAD and view.rolls_left
        self._dice_row_panel = dice_row_panel if should_focus_dice else None
        self._die_target_index = 0

    def _update_focus_ring(self) -> None:
        screen = self._screen
        page_panel = self.active_page_panel
        is_ring_visible = screen.input_device is not InputDevice.POINTER
        for panel in (screen.menu_panel, screen.ending_panel):
            has_ring = is_ring_visible and panel is page_panel
            panel.set_focus_target(self.page_focus.get_focused_target(panel) if has_ring else None)
        is_on_game_controls = is_ring_visible and not page_panel
        cell_target = self._get_focused_cell_target()
        die_target = self._get_focused_die_target() if is_on_game_controls and not cell_target else None
        row_target = cell_target or self._get_focused_row_target() if is_on_game_controls and not die_target else None
        if row_target and row_target.id != self._highlighted_row_id:
            self._scorecard.scroll_to_target(row_target)
        self._highlighted_row_id = row_target.id if row_target else None
        is_row_in_view = row_target and self._scorecard.get_visible_rect(row_target).height
        self._scorecard.set_focus_target(row_target if is_row_in_view else None)
        for dice_row_panel in (self._dice_panel, self._face_keypad):
            dice_row_panel.set_focus_target(die_target if dice_row_panel is self._dice_row_panel else None)

    def _move_focus_from_die(self, die_target: HitTarget, direction: Direction) -> None:
        """Move the focus from `die_target` in `direction`, within or between the tray and the keypad.

        A move out of both panels focuses the scorecard rows.
        """
        assert self._dice_row_panel
        dx, dy = direction
        target_index = self._dice_row_panel.targets.index(die_target) + dx
        if self._dice_row_panel is self._face_keypad and dy > 0 and self._dice_panel.available_targets:
            self._dice_row_panel = self._dice_panel
        elif self._dice_row_panel is self._dice_panel and dy < 0 and self._face_keypad.targets:
            self._dice_row_panel = self._face_keypad
        elif dy or target_index == len(self._dice_row_panel.targets):
            self._dice_row_panel = None
        self._die_target_index = max(target_index, 0)

    def _move_focus_from_row(self, row_target: HitTarget, direction: Direction) -> None:
        dx, dy = direction
        row_targets = self._get_navigable_row_targets()
        is_speech_on = self._screen.speech.is_active  # speech users navigate the rows as a single list
        next_row_target = None
        if dy:
            next_row_target = row_targets[(row_targets.index(row_target) + dy) % len(row_targets)]
        elif not is_speech_on:
            next_row_target = navigate_in_direction(self._scorecard, row_target, direction)
        if next_row_target:
            self._selected_row_id = next_row_target.id
        elif dx < 0 and (
            is_speech_on or self._screen.input_device is InputDevice.GAMEPAD or self._screen.view.needs_typed_faces
        ):
            self._dice_row_panel = self._dice_panel if self._dice_panel.available_targets else self._face_keypad
            self._die_target_index = len(self._dice_row_panel.targets) - 1
        self._screen.game.commands.cancel_confirmation()

    def _get_focused_cell_target(self) -> HitTarget | None:
        if self._column_seat is None or self._column_seat >= len(self._scorecard.cell_targets_by_seat):
            return None
        column_targets = self._scorecard.cell_targets_by_seat[self._column_seat]
        return column_targets[self._cell_index] if self._cell_index < len(column_targets) else None

    def _get_focused_die_target(self) -> HitTarget | None:
        """Return the focused target in the tray or on the face keypad, if any."""
        if self._dice_row_panel is None or not self._dice_row_panel.available_targets:
            return None
        return self._dice_row_panel.targets[min(self._die_target_index, len(self._dice_row_panel.targets) - 1)]

    def _get_navigable_row_targets(self) -> list[HitTarget]:
        """Return the rows that can be focused. With speech active, this includes the filled rows."""
        return self._scorecard.targets if self._screen.speech.is_active else self._scorecard.available_targets

    def _get_focused_row_target(self) -> HitTarget | None:
        """Return the hit target of the selected row, or None if no row can be focused.

        Without a selection, default to the advised row, or else the first that would score.
        """
        view = self._screen.view
        row_targets_by_id = {row_target.id: row_target for row_target in self._get_navigable_row_targets()}
        scoring_row_ids = [row_id for row_id, points in view.row_scores.items() if points]
        candidate_row_ids = (
            self._selected_row_id,
            view.markers.unconfirmed_row,
            view.markers.advised_row,
            view.markers.starred_row,
            *scoring_row_ids,
            *view.row_scores,
            *view.manual_score_rows,
            *row_targets_by_id,
        )
        return next((row_targets_by_id[row_id] for row_id in candidate_row_ids if row_id in row_targets_by_id), None)
