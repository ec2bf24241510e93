"""The windowed application: component wiring and the frame loop."""

import random
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from maxiyatzy.app.crash_detection import GraphicsCrashDetector
from maxiyatzy.app.error_dialog import ErrorDialog
from maxiyatzy.app.headless import HeadlessApp
from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.platform.heap import configure_heap, trim_heap
from maxiyatzy.desktop.platform.screen_saver import ScreenSaverInhibitor
from maxiyatzy.desktop.platform.window import Window, configure_engine, require_display
from maxiyatzy.desktop.render.auto_quality import AutoQualitySelector
from maxiyatzy.desktop.render.frame_pacer import FramePacer
from maxiyatzy.desktop.render.renderer import QUALITY_LEVELS, Renderer
from maxiyatzy.desktop.ui.input.gamepad_reader import GamepadReader
from maxiyatzy.desktop.ui.input.window_reader import WindowEventReader
from maxiyatzy.desktop.ui.kit.input_events import InputEvent
from maxiyatzy.game.launch_options import LaunchOptions
from maxiyatzy.pages.sharing.received_challenge import PastedTokensRoute
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.rules.game_log import Challenge, Player
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.session import GameSession
from maxiyatzy.storage.save_service import SaveService

_STABLE_FRAME_COUNT = 8  # a quality level that renders this many frames is assumed not to hang the driver


@dataclass(frozen=True)
class AppOptions:
    """Command-line options for one run of the application."""

    data_dir: Path
    language: str | None = None
    seed: int | None = None
    window_size: tuple[int, int] | None = None
    quality: str | None = None
    rules: Ruleset | None = None
    players: tuple[Player, ...] = ()
    real_dice: bool = False
    challenge: tuple[Challenge, ...] = ()  # every token in the pasted message
    speak: bool = False
    daily: date | bool = False
    head_starts: tuple[tuple[int, int], ...] = ()


class WindowedApp:
    """Runs the game in a window."""

    def __init__(
        self, options: AppOptions, clock: Callable[[], float] = time.perf_counter, rng: random.Random | None = None
    ) -> None:
        self.clock = clock
        require_display()
        configure_heap()
        configure_engine()
        self.save_service = SaveService(options.data_dir)
        setting_overrides = {"language": options.language, "quality": options.quality, "speech": "on" * options.speak}
        self.preferences = Preferences(
            self.save_service, **{name: value for name, value in setting_overrides.items() if value}
        )
        self.window = Window(options.window_size, self.preferences.current.window)
        repository = GameRepository(self.save_service)
        pasted_route = PastedTokensRoute(options.challenge, repository.get_timestamp())
        first_human_player = next((player for player in options.players if not player.bot), None)
        playable_challenge = (
            pasted_route.find_playable_challenge(repository, first_human_player) if options.challenge else None
        )
        launch_options = LaunchOptions(
            options.seed,
            options.rules,
            options.players,
            options.real_dice,
            playable_challenge,
            options.daily,
            options.head_starts,
        )
        needs_challenge_page = options.challenge and not playable_challenge
        session = GameSession(repository, self.preferences, LaunchOptions() if needs_challenge_page else launch_options)
        self.headless = HeadlessApp(
            session, self.window.size, rng or random.Random(), clock, self.window.dpi_scale, self.window.output
        )
        if needs_challenge_page:
            self.headless.screen.menu_panel.open_route(pasted_route)
        self.pacer = FramePacer(self.window, clock)
        self._auto_quality = AutoQualitySelector(
            self.window.is_software_rendered, self.window.get_refresh_rate, lambda: self.window.size
        )
        self._screen_saver = ScreenSaverInhibitor(self.window.reset_idle_timer)
        self._crash_detector = GraphicsCrashDetector(options.data_dir)
        self._rendered_frame_count = 0
        self._reduce_quality_after_crash(self._crash_detector.crashed_level)
        self.renderer = Renderer(self.window, self.headless.world.layers, self._resolve_quality_level())
        self.headless.screen.layout_listeners.append(self.renderer.invalidate_static_layer)
        self.logic_seconds = 0.0  # duration of the last frame, excluding rendering
        self._event_reader = WindowEventReader(self.window.output)
        self._gamepad_reader = GamepadReader(self.window.iter_gamepads)
        self._window_size = self.window.size
        self._saves_window_placement = options.window_size is None
        self._game_id = session.game.saved_game.id
        self._warm_up_steps = self.headless.iter_warm_up_steps()

    def run_main_loop(self, should_stop: Callable[[], bool]) -> None:
        while self.window.is_open and not self.headless.screen.is_quit_requested and not should_stop():
            self.run_frame()
            self.pacer.wait_for_next_frame()

    def run_frame(self, events: Iterable[InputEvent] = ()) -> None:
        """Update and render one frame, handling `events` in addition to the window's input events."""
        if not self.pacer.is_rendering:
            self.window.render_frame()  # draws nothing, but collects the input that arrived during the idle wait
        self._update_frame(events)
        if self.pacer.is_rendering:
            self.window.render_frame()

    def show_error(self, message: str, should_stop: Callable[[], bool]) -> None:
        """Freeze the game after an exception, and show `message`.

        Returns when the dialog is dismissed, the window closes or `should_stop` returns True.
        """
        dialog = ErrorDialog(self.headless.screen, message)
        self._screen_saver.release_inhibition()
        self.pacer.reset_idle_timer()
        while self.window.is_open and dialog.is_open and not should_stop():
            dialog.update_frame(
                [*self._event_reader.poll_events(), *self._gamepad_reader.poll_events()],
                self.pacer.begin_frame(is_busy=True),
            )
            self.renderer.prepare_frame()
            self.window.render_frame()
            self.pacer.wait_for_next_frame()

    def close(self) -> bool:
        """Shut down every component, and return whether all changes were saved."""
        if self._saves_window_placement and str(self.window.placement) != self.preferences.current.window:
            self.preferences.update_settings(window=str(self.window.placement))
        self._screen_saver.release_inhibition()
        self.headless.close_app()
        is_saved = self.save_service.close()
        self.headless.world.sound.close_device()
        self.window.close()
        self._crash_detector.stop_detection()
        return is_saved

    def _update_frame(self, extra_events: Iterable[InputEvent]) -> None:
        start_time = time.perf_counter()
        now_s = self.clock()
        headless_app = self.headless
        gamepad_events = self._gamepad_reader.poll_events()  # gamepads report to every window, regardless of focus
        gamepad_events = gamepad_events if self.window.has_focus else []
        self._screen_saver.update_inhibition(
            now_s, has_new_move=bool(gamepad_events) or headless_app.phone_host.has_incoming_messages
        )
        if events := [*self._event_reader.poll_events(), *gamepad_events, *extra_events]:
            self.pacer.reset_idle_timer()
            headless_app.handle_input(events, now_s)
        if headless_app.has_bot_or_phone_activity:
            self.pacer.reset_idle_timer()
        self._sync_window_state()
        self._trim_heap_between_games()
        is_busy = headless_app.is_busy
        elapsed_s = self.pacer.begin_frame(is_busy or not self.renderer.is_complete)
        if self.pacer.activity_level or is_busy:
            headless_app.update_frame(now_s, elapsed_s, self.pacer.ambient_time)
        headless_app.world.sound.update_frame(elapsed_s, self.pacer.activity_level)
        if self.pacer.is_rendering:
            self._prepare_rendering()
        self.logic_seconds = time.perf_counter() - start_time

    def _trim_heap_between_games(self) -> None:
        """Release the free blocks that the previous game left resident, which would otherwise accumulate."""
        game_id = self.headless.session.game.saved_game.id
        if game_id != self._game_id:
            self._game_id = game_id
            trim_heap()

    def _sync_window_state(self) -> None:
        if self.preferences.current.fullscreen != self.window.is_fullscreen:
            self.window.set_fullscreen(self.preferences.current.fullscreen)
        self.window.sync_placement()
        # A remaining difference means that the window manager toggled full screen, so store its state.
        if self.preferences.current.fullscreen != self.window.is_fullscreen:
            self.preferences.update_settings(fullscreen=self.window.is_fullscreen)
        if self.window.size != self._window_size:
            self._window_size = self.window.size
            self.headless.screen.apply_layout(self._window_size)

    def _prepare_rendering(self) -> None:
        is_auto_quality = self.preferences.current.quality == "auto"
        if is_auto_quality and self.pacer.activity_level:
            self._auto_quality.record_frame_time(self.pacer.frame_seconds, self.window.has_focus)
        quality_level = self._resolve_quality_level()
        self._rendered_frame_count = self._rendered_frame_count + 1 if quality_level == self.renderer.level else 0
        self._crash_detector.record_level(quality_level, is_stable=self._rendered_frame_count > _STABLE_FRAME_COUNT)
        self.renderer.set_quality(quality_level, self._auto_quality.resolution_scale if is_auto_quality else 1.0)
        self.headless.world.dice_controller.has_shadow_map = self.renderer.has_shadow_map
        self.renderer.prepare_frame(has_fast_motion=self.headless.world.dice_controller.is_busy)
        if self.renderer.has_rendered:
            next(self._warm_up_steps, None)

    def _resolve_quality_level(self) -> str:
        quality_setting = self.preferences.current.quality
        return self._auto_quality.level if quality_setting == "auto" else quality_setting

    def _reduce_quality_after_crash(self, crashed_level: str) -> None:
        if crashed_level in QUALITY_LEVELS[1:] and QUALITY_LEVELS.index(
            self._resolve_quality_level()
        ) >= QUALITY_LEVELS.index(crashed_level):
            self.preferences.update_settings(quality=QUALITY_LEVELS[QUALITY_LEVELS.index(crashed_level) - 1])
            self.headless.screen.hud.captions.show_message(
                _("The graphics failed last time, so the quality is now lower.")
            )
