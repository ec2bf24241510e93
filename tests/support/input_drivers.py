"""Drivers that operate the UI through a single input device each: pointer, keyboard or gamepad."""

from maxiyatzy.common.geometry import sort_die_indices
from maxiyatzy.desktop.ui.kit.input_events import GamepadButton, KeyPress, StickMove, TextInput
from maxiyatzy.game.phase import Phase
from maxiyatzy.presentation.double_press import DOUBLE_PRESS_S

DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class PointerDriver:
    """Operates the UI with pointer clicks. The other drivers override its primitive actions."""

    def __init__(self, player, focus):
        self.player, self.focus = player, focus

    def press_targets(self, *target_ids):
        for target_id in target_ids:
            self.press_target(target_id)
            self.player.wait_until_settled()

    def press_target(self, target_id):
        self.player.tap_target(target_id)

    def open_menu(self):
        self.press_targets("menu")

    def navigate_back(self):
        self.press_targets("close")

    def request_hint(self):
        self.press_targets("hint")

    def request_and_wait_for_hint(self):
        """Request a hint and wait for it, since it may arrive a frame later and scroll the scorecard."""
        self.request_hint()
        if self.player.screen.menu_panel.page:
            self.press_targets("confirm")
        self.player.wait_until(lambda: self.player.screen.view.advice)
        self.player.wait_until_settled()

    def open_move_comparison(self):
        self.press_targets("why")

    def undo_score(self):
        self.press_targets("undo")

    def describe_row(self):
        scorecard = self.player.screen.hud.scorecard
        icon_targets = [target for target in scorecard.list_pointer_targets() if target.id.startswith("picture")]
        if visible_rects := [
            scorecard.get_visible_rect(target)
            for target in icon_targets
            if scorecard.get_visible_rect(target).height > 10
        ]:
            self.player.click_point(scorecard.project_point(visible_rects[0].centre))

    def enter_faces(self, digits):
        self.press_targets(*(f"face {digit}" for digit in digits))

    def delete_last_face(self):
        self.press_targets("rub out")

    def press_cell(self, seat, row_id):
        scorecard = self.player.screen.hud.scorecard
        cell_target = next(
            target for target in scorecard.cell_targets_by_seat[seat] if target.id == f"cell {seat} {row_id}"
        )
        scorecard.scroll_to_target(cell_target)
        self.player.click_point(scorecard.project_point(scorecard.get_visible_rect(cell_target).centre))
        self.player.wait_until_settled()

    def type_text(self, text):
        self.press_targets(*(f"key {letter.lower()}" for letter in text))

    def release_bubble(self):
        self.player.click_point(self.player.world.dice_controller.bubble.screen_circle[0])

    def toggle_keep(self, die_index):
        self.player.click_point(self.player.locate_socket(die_index))

    def throw_dice(self):
        initial_move_count = len(self.player.game.log.moves)
        self.release_bubble()
        assert len(self.player.game.log.moves) == initial_move_count + 1
        self.player.wait_until_settled()

    def score_row(self, row_id):
        self.press_target(row_id)
        if self.player.game.current_snapshot.pending_confirmation:
            self.player.wait_seconds(DOUBLE_PRESS_S)
            self.press_target(row_id)

    def play_to_end(self):
        game = self.player.game
        while game.current_snapshot.phase is not Phase.OVER:
            self.throw_dice()
            if game.state.turn % 7 == 0:
                self.toggle_keep(1)
                assert [game.current_snapshot.kept[die_index] for die_index in sort_die_indices(game.state.dice)][
                    :3
                ] == [
                    False,
                    True,
                    False,
                ]
                self.throw_dice()
            self.score_row(self.player.choose_best_row())
            self.player.world.dice_controller.accelerate_animations()
            self.player.wait_seconds(0.1)
        self.player.wait_until_settled()


class KeyboardDriver(PointerDriver):
    """Operates the UI with the keyboard only."""

    def move_focus(self, direction):
        self.player.press_keys(f"arrow_{direction}")

    def activate_focused_target(self):
        self.player.press_keys("enter")

    def press_target(self, target_id):
        """Move the focus to `target_id`, scrolling until it is visible, and activate it."""
        screen, attempted_moves, scroll_directions = self.player.screen, set(), ["down", "up"]
        for _ in range(400):
            panel, focused_target = self.focus.active_page_panel or screen.hud.scorecard, self.focus.focused_target
            if focused_target and focused_target.id == target_id:
                return self.activate_focused_target()
            if not panel.scroll.can_scroll(DIRECTIONS[scroll_directions[0]][1]) and panel.scroll.max_offset:
                scroll_directions.reverse()
            goal_target, directions = panel.find_target(target_id), [*scroll_directions, "right", "left"]
            if goal_target and focused_target and panel.find_target(focused_target.id):
                (x, y), (goal_x, goal_y) = (
                    panel.get_target_rect(focused_target).centre,
                    panel.get_target_rect(goal_target).centre,
                )
                directions.sort(
                    key=lambda direction: (
                        -DIRECTIONS[direction][0] * (goal_x - x) - DIRECTIONS[direction][1] * (goal_y - y) * 30
                    )
                )
            focus_state = focused_target and focused_target.id, round(panel.scroll.offset)
            direction = next(
                (direction for direction in directions if (focus_state, direction) not in attempted_moves),
                directions[0],
            )
            attempted_moves.add((focus_state, direction))
            self.move_focus(direction)
        raise AssertionError(f"focus navigation did not reach target {target_id!r}")

    def press_keys(self, *keys):
        self.player.press_keys(*keys)
        self.player.wait_until_settled()

    def open_menu(self):
        self.press_keys("escape")

    navigate_back = open_menu

    def request_hint(self):
        self.press_keys("h")

    open_move_comparison = request_hint

    def undo_score(self):
        self.press_keys("command-z")

    def describe_row(self):
        self.press_keys("i")

    def press_cell(self, seat, row_id):
        if seat == self.player.screen.view.current_seat and self.player.screen.hud.scorecard.targets:
            return self.press_targets(row_id)
        for _ in range(len(self.player.screen.view.seats)):
            if not self.focus.focused_target.id.startswith(f"cell {seat} "):
                self.press_keys("tab")
        for _ in self.player.screen.hud.scorecard.cell_line_ids:
            if self.focus.focused_target.id != f"cell {seat} {row_id}":
                self.move_focus("down")
        self.activate_focused_target()
        return self.player.wait_until_settled()

    def enter_faces(self, digits):
        self.press_keys(*digits)

    def delete_last_face(self):
        self.press_keys("backspace")

    def type_text(self, text):
        for letter in text:
            self.player.run_frame([TextInput(letter)])

    def release_bubble(self):
        self.player.run_frame([KeyPress("space")])

    def toggle_keep(self, die_index):
        self.player.press_keys(str(die_index + 1))


class GamepadDriver(KeyboardDriver):
    """Operates the UI with a gamepad only."""

    def press_button(self, button_name):
        self.player.run_frame([GamepadButton(button_name)])
        self.player.run_frame([GamepadButton(button_name, is_down=False)])

    def move_focus(self, direction):
        self.press_button(f"dpad_{direction}")

    def activate_focused_target(self):
        self.press_button("face_a")

    def press_keys(self, key):
        button_by_key = {"escape": "start", "h": "face_y", "command-z": "face_b", "tab": "rshoulder", "i": "back"}
        self.press_button((button_by_key | {"backspace": "face_x"})[key])
        self.player.wait_until_settled()

    def enter_faces(self, digits):
        for digit in digits:
            while (focused_id := self.focus.focused_target.id) != f"face {digit}":
                self.move_focus("left" if focused_id > f"face {digit}" else "right")
            self.activate_focused_target()
        self.player.wait_until_settled()

    def navigate_back(self):
        self.press_keys("command-z")

    type_text = PointerDriver.type_text

    def release_bubble(self):
        self.player.run_frame([GamepadButton("face_x")])
        for stick_position in ((1, 0), (-1, 0.3), (0.6, -0.5)):
            self.player.run_frame([StickMove(stick_position)])
            self.player.wait_seconds(0.1)
        self.player.run_frame([GamepadButton("face_x", is_down=False)])
        self.player.run_frame([StickMove((0, 0))])

    def toggle_keep(self, die_index):
        for _ in range(die_index):
            self.move_focus("right")
        self.activate_focused_target()
