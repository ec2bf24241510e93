"""The game screen, which passes views to the panels and events to the animation and sound effects."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import platformdirs
from panda3d.core import GraphicsOutput, NodePath

from maxiyatzy.common import assets
from maxiyatzy.common.geometry import Rect
from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.desktop.platform import clipboard
from maxiyatzy.desktop.platform.file_dialog import is_file_dialog_available
from maxiyatzy.desktop.render import offscreen
from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.hud.callbacks import HudCallbacks
from maxiyatzy.desktop.ui.hud.hud import Hud
from maxiyatzy.desktop.ui.hud.layout import compute_layout
from maxiyatzy.desktop.ui.hud.multiplayer_sheet import MultiplayerSheetRenderer
from maxiyatzy.desktop.ui.kit import page_image
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.desktop.ui.screen import effect_player, position_display, scene_setup
from maxiyatzy.desktop.ui.screen.ending_panel import EndingPanel
from maxiyatzy.desktop.ui.screen.event_animator import EventAnimator
from maxiyatzy.desktop.ui.screen.file_dialog_controller import FileDialogController
from maxiyatzy.desktop.ui.screen.page_panels import MenuPanel
from maxiyatzy.desktop.ui.screen.speech_controller import SpeechController
from maxiyatzy.game import daily
from maxiyatzy.game.commands import Command
from maxiyatzy.game.events import Event, GameReplaced
from maxiyatzy.game.rejections import RejectionCode, RejectionReason
from maxiyatzy.game.view import GameView, list_seats_by_column
from maxiyatzy.pages.components.row_examples import build_row_example
from maxiyatzy.pages.core.nodes import Button, InputBinding, Page
from maxiyatzy.pages.core.route import Capability, FrontEnd, PathRequest, Route
from maxiyatzy.pages.navigator import Navigator
from maxiyatzy.pages.people.players import build_reclaim_seat_dialog
from maxiyatzy.presentation import effects
from maxiyatzy.presentation.ending_sequence import EndingSequence
from maxiyatzy.presentation.keepsake_reveal import KeepsakeRevealer
from maxiyatzy.presentation.key_map import KeyMap, Shortcut
from maxiyatzy.presentation.play_input import PlayInput
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.session import GameSession
from maxiyatzy.text import narration, player_text, scorecard_text, tips


class GameScreen(FrontEnd):
    """The desktop front end, connecting the session to the scene, HUD and pages. Call `apply_layout` before use."""

    capabilities = ~(Capability.UPLOAD_FILE | Capability.INSTALL | Capability.DETECT_SHAKE)

    def __init__(
        self,
        world: World,
        session: GameSession,
        build_menu_buttons: Callable[[], Sequence[Button]],
        window: GraphicsOutput | None,
    ) -> None:
        self.public_url = assets.read_web_address()
        self._build_menu_buttons = build_menu_buttons
        self.world = world
        self.session = session
        self.game = game = session.game
        self.preferences = preferences = session.preferences
        self.speech = SpeechController(preferences)
        self.key_map = KeyMap()
        self.navigator = Navigator(session, self)
        self._file_dialog = FileDialogController(self.navigator, session.repository)
        self.play_input = PlayInput(session, self, self.navigator)
        self.view = self.play_input.build_view()
        self._position_view: GameView | None = None  # a page's position, displayed instead of the game
        self.input_device = InputDevice.POINTER  # most recently used
        self.layout_listeners: list[Callable[[], object]] = []  # called after each `apply_layout`
        self._window_size = (1280, 720)
        self._dpi_scale = 1.0
        self.layout = compute_layout(*self._window_size, self.view.rules.dice_count)
        self.is_quit_requested = False
        self._window = window
        self.menu_panel = MenuPanel(world, self.navigator, self._find_cell_rect)
        self.hud = Hud(world, self.layout, session.repository, self._build_hud_callbacks())
        self._animator = EventAnimator(world, self.hud)
        self._play_effect = partial(effect_player.play_effect, world, self.hud)
        self._keepsakes = KeepsakeRevealer(session.achievements)
        self.ending = EndingSequence(self.navigator, self._play_effect)
        self.ending_panel = EndingPanel(world, self.navigator)
        self._settings = preferences.current
        self._layout_key: tuple[object, ...] = ()
        self._render_key: tuple[object, ...] = ()
        self._apply_settings()
        world.set_game_progress(self.view.progress, immediately=True)
        game.listeners.append(self._handle_game_events)

    @property
    def panels(self) -> list[Panel]:
        """The panels that receive pointer input, from front to back."""
        hud = self.hud
        text_panels = [hud.captions, hud.hint_panel, hud.tutorial_panel]
        foreground_panels = [hud.notices, self.menu_panel, *text_panels, self.ending_panel]
        indicator_panels = [hud.roll_counter, hud.turn_indicator, hud.bot_avatars, hud.daily_button]
        return [*foreground_panels, hud.face_keypad, hud.toolbar, *indicator_panels, hud.scorecard]

    @property
    def is_bot_turn_visible(self) -> bool:
        return self.view.is_bot_turn and not self.menu_panel.page

    @property
    def are_bots_running(self) -> bool:
        return self.view.is_bot_turn and not self.session.should_pause_bots(bool(self.menu_panel.page))

    @property
    def is_busy(self) -> bool:
        has_pending_effect = self.ending.is_running or (self._is_island_in_view and self._keepsakes.has_pending_reveal)
        has_stale_page = self.menu_panel.is_stale or self.ending_panel.is_stale
        return self.are_bots_running or has_pending_effect or self.hud.notices.is_busy or has_stale_page

    @property
    def has_dialog(self) -> bool:
        return self.navigator.top_page is not None

    @property
    def is_speech_unavailable(self) -> bool:
        return self.speech.is_speech_unavailable

    @property
    def has_file_dialog(self) -> bool:
        """False for a gamepad, which can't operate the system's dialogs."""
        return self.input_device is not InputDevice.GAMEPAD and is_file_dialog_available()

    def apply_layout(self, window_size: tuple[int, int], dpi_scale: float | None = None) -> None:
        self._window_size = window_size
        self._dpi_scale = dpi_scale or self._dpi_scale
        view = self._position_view or self.view
        self._layout_key = self._get_layout_key()
        sheet_size = MultiplayerSheetRenderer.measure_sheet_size(view.seats) if view.has_sheet else None
        text_scale = self._settings.text_size / 100
        layout = compute_layout(
            *window_size, view.rules.dice_count, text_scale, self._dpi_scale, sheet_size, view.real_dice
        )
        self.layout = layout
        scene_setup.apply_layout(self.world, layout, view.rules.dice_count)
        self.hud.apply_layout(layout, view)
        self.ending_panel.apply_layout(layout)
        self.menu_panel.apply_layout(layout)
        self._render_key = ()
        self._update_panels()
        if self.menu_panel.anchor_rect:  # its cell has moved
            self.menu_panel.apply_layout(layout)
        for listener in self.layout_listeners:
            listener()

    def dispatch_command(self, command: Command) -> bool:
        """Dispatch a local player's `command` against the displayed snapshot, and return whether it was applied."""
        is_applied = self.play_input.dispatch_command(command, self.game.displayed_snapshot)
        self._refresh_view()
        return is_applied

    def perform_shortcut(self, action: Shortcut | Command | Route, index: int, selected_row_id: str = "") -> None:
        self.play_input.perform_shortcut(action, index, self.game.displayed_snapshot, selected_row_id)
        self._refresh_view()

    def describe_row(self, row_id: str, reason: RejectionReason | None = None) -> None:
        """Show the requirements of `row_id`, and the `reason` that it can't be scored, if given."""
        row = self.view.rules.get_row(row_id)
        if not self.view.has_moving_dice:  # the note would cover the dice
            description_texts = [scorecard_text.format_row_rule(row)]
            if reason:
                description_texts.append(player_text.format_rejection(reason))
            self.hud.captions.show_row_description(build_row_example(row, self.view.rules), description_texts)

    def show_rejection(self, reason: RejectionReason) -> None:
        if reason is RejectionCode.REMOTE_TURN and not self.view.has_moving_dice:
            self.menu_panel.open_route(build_reclaim_seat_dialog(self.game.displayed_snapshot.current_player))
        elif effects.needs_rejection_message(reason, self.view):
            self._animator.show_rejection(reason)
            self._play_effect(effects.REJECTION_SOUND)

    def handle_pages_changed(self) -> None:
        self._sync_settings()
        self.menu_panel.update_frame()
        self._refresh_view()

    def build_menu_buttons(self) -> Sequence[Button]:
        return self._build_menu_buttons()

    def get_input_bindings(self) -> dict[str, Sequence[InputBinding]]:
        return self.key_map.describe_all_bindings()

    def copy_to_clipboard(self, text: str) -> bool:
        return clipboard.copy_text(text)

    def save_page_image(self, page: Page, file_stem: str) -> Path:
        if self._window is None:
            return super().save_page_image(page, file_stem)
        image_path = Path(platformdirs.user_pictures_dir()) / f"{file_stem}.png"
        root = NodePath("picture")
        root.set_state(self.world.layers.overlay.get_state())
        offscreen.render_to_png(self._window, root, page_image.draw_page(page, root), image_path)
        return image_path

    def get_export_directories(self) -> list[Path]:
        return [
            platformdirs.user_documents_path(),
            platformdirs.user_downloads_path(),
            platformdirs.user_desktop_path(),
        ]

    def open_file_dialog(self, request: PathRequest) -> None:
        self._file_dialog.open_dialog(request)

    def read_clipboard(self) -> str:
        return clipboard.paste_text()

    def quit_app(self) -> None:
        self.is_quit_requested = True

    def update_frame(self, delta_seconds: float) -> None:
        """Advance the UI by `delta_seconds`. Call this each frame, after updating the world and the session."""
        self._animate_bot_turn()
        self._sync_settings()
        self.menu_panel.update_frame()
        self._refresh_view()
        view = self.view
        if not view.has_moving_dice:  # a reveal re-renders the landscape
            reveal_effects = self._keepsakes.update_frame(delta_seconds, self._is_island_in_view)
            self.world.landscape.show_keepsakes(self._keepsakes.model_names)
            for effect in reveal_effects:
                self._play_effect(effect)
        has_unseen_daily = daily.has_unseen_daily_game(self.preferences.current, self.game.repository.get_today())
        self.hud.daily_button.set_visible(
            has_unseen_daily and self._is_island_in_view and not (view.has_moving_dice or view.real_dice)
        )
        self.ending.update_frame(delta_seconds)
        if self.ending.route and not self.ending_panel.page:
            self.hud.captions.hide_banner_and_message()
        self.ending_panel.show_route(self.ending.route)
        self.ending_panel.set_suppressed(self._position_view is not None)
        self.hud.notices.update_frame(delta_seconds, self.view.has_moving_dice)
        self.hud.captions.update_frame(self._position_view or self.view)
        self.hud.turn_indicator.set_covered(self.hud.captions.is_showing_message, self.hud.notices.is_showing_notice)

    @property
    def _is_island_in_view(self) -> bool:
        return not (self.view.is_over or self.menu_panel.page)

    def _get_layout_key(self) -> tuple[object, ...]:
        """Return the properties of the view that the layout depends on."""
        view = self._position_view or self.view
        line_count = len(scorecard_text.format_line_names(view.seats))
        return view.rules, list_seats_by_column(view.seats), line_count, view.real_dice, view.is_analysis

    def _show_column_rejection(self, seat: int) -> None:
        self.game.commands.cancel_confirmation()
        if self.view.is_over:
            message_text = player_text.format_rejection(RuleViolation.GAME_OVER)
        elif self.view.is_bot_turn:
            message_text = player_text.format_rejection(RejectionCode.NOT_YOUR_TURN)
        else:
            message_text = narration.format_wrong_column_error(self.view.seats[seat])
        self.hud.captions.show_message(message_text)

    def _build_hud_callbacks(self) -> HudCallbacks:
        return HudCallbacks(
            dispatch_command=self.dispatch_command,
            describe_row=self.describe_row,
            open_route=self.menu_panel.open_route,
            press_cell=self._press_cell,
            explain_column=self._show_column_rejection,
            press_tutorial_button=self.play_input.press_tutorial_button,
        )

    def _find_cell_rect(self, cell_id: str) -> Rect | None:
        return self.hud.scorecard.find_cell_rect(cell_id)

    def _press_cell(self, seat: int, line_id: str) -> None:
        self.play_input.press_cell(seat, line_id, self.game.displayed_snapshot)
        self._refresh_view()

    def _handle_game_events(self, events: list[Event]) -> None:
        self.view = self.play_input.build_view()
        for event in events:
            self.ending.handle_event(event, self.view)
            self.ending_panel.show_route(self.ending.route)
            if isinstance(event, GameReplaced):
                self._apply_settings()  # the season may have changed since startup
            if self._layout_key != self._get_layout_key():
                self.apply_layout(self._window_size)
            if not self._position_view:
                self._animator.handle_event(event, self.view)
                for effect in effects.get_effects_for_event(event, self.view):
                    self._play_effect(effect)
        self._refresh_view()

    def _refresh_view(self) -> None:
        self.view = self.play_input.build_view()
        previous_position_view = self._position_view
        self._position_view = position_display.build_position_view(self.menu_panel, self.view.current_seat_view.player)
        if self._position_view != previous_position_view:
            self.hud.scorecard.reset_state(keep_scroll=bool(previous_position_view and self._position_view))
            if self._layout_key != self._get_layout_key():
                self.apply_layout(self._window_size)
            self._animator.sync_to_view(self._position_view or self.view)
        self._update_panels()

    def _update_panels(self) -> None:
        view = self._position_view or self.view
        settings = self.preferences.current
        position_page = self._position_view and self.menu_panel.page
        render_key = (view, self.view.progress, settings, self.input_device, position_page)
        if render_key != self._render_key:
            self._render_key = render_key
            prompt = tips.select_tip_prompt(view, settings, self.input_device)
            self.hud.update_view(view, prompt, tips.format_tutorial_text(view, settings, self.input_device))
            if self._position_view:
                position_display.link_position_targets(self.menu_panel, self.hud)
            self.world.set_game_progress(self.view.progress)
            scene_setup.apply_dice_style(self.world, view, settings)

    def _animate_bot_turn(self) -> None:
        bot_driver = self.session.bot_driver
        if bot_driver.is_fast_forwarding:
            self.world.dice_controller.accelerate_animations()
        if bot_driver.remaining_shake_fraction is not None and not self._position_view:
            self._animator.animate_bot_shake(bot_driver.remaining_shake_fraction)

    def _sync_settings(self) -> None:
        if self.preferences.current == self._settings:
            return
        needs_layout = not self.preferences.current.has_same_layout(self._settings)
        self._settings = self.preferences.current
        self._apply_settings()
        if needs_layout:
            self.apply_layout(self._window_size)

    def _apply_settings(self) -> None:
        scene_setup.apply_settings(self.world, self._settings, self.game.repository.get_today())
