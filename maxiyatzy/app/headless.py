"""The application without a window: it takes input events and updates the scene graph."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from panda3d.core import GraphicsOutput

from maxiyatzy.desktop.scene import particles
from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.input.router import InputRouter
from maxiyatzy.desktop.ui.kit.input_events import InputEvent
from maxiyatzy.desktop.ui.narrator import Narrator
from maxiyatzy.desktop.ui.screen.game_screen import GameScreen
from maxiyatzy.session import GameSession
from maxiyatzy.webapp.phone.host import PhoneHost
from maxiyatzy.webapp.phone.invitation import InvitationMonitor, build_menu_buttons


class HeadlessApp:
    """Builds every component that needs no window, and updates them once per frame."""

    def __init__(
        self,
        session: GameSession,
        window_size: tuple[int, int],
        rng: random.Random,
        clock: Callable[[], float],
        dpi_scale: float = 1,
        window: GraphicsOutput | None = None,
    ) -> None:
        self.session = session
        self.game = session.game
        self.repository = session.repository
        self.world = World(session.game.state.rules.dice_count, rng)
        self.phone_host = PhoneHost(session, clock)
        self.screen = GameScreen(self.world, session, partial(build_menu_buttons, self.phone_host), window)
        self._invitation_monitor = InvitationMonitor(
            self.phone_host, self.game, self.screen.navigator, self.screen.hud.captions.show_message
        )
        self.screen.apply_layout(window_size, dpi_scale)
        game_view = self.screen.view
        self.world.dice_controller.has_bubble = game_view.has_bubble
        self.world.dice_controller.show_dice(game_view.dice, game_view.kept, game_view.can_throw, immediately=True)
        self.router = InputRouter(self.screen)
        self._narrator = Narrator(self.screen, self.router)

    @property
    def is_busy(self) -> bool:
        """Whether any component has pending work or a running animation."""
        # The session is checked first, because a result that completes its work creates work for the others.
        components = (self.session, self.world, self.screen, self.phone_host, self._narrator)
        return any(component.is_busy for component in components)

    @property
    def has_bot_or_phone_activity(self) -> bool:
        """Whether a bot is playing or a message from a phone is queued."""
        return self.screen.are_bots_running or self.phone_host.has_incoming_messages

    def handle_input(self, events: Iterable[InputEvent], now_s: float) -> None:
        for event in events:
            # Otherwise input that follows the user's own move in the same frame is rejected as stale.
            self.game.publish_committed_transitions()
            self.router.handle_event(event, now_s)

    def update_frame(self, now_s: float, elapsed_s: float, ambient_time: float) -> None:
        self.router.update_frame(now_s)
        self.world.update_frame(elapsed_s, ambient_time)
        self.session.update_frame(elapsed_s, self.world.dice_controller.is_at_rest, self.screen.has_dialog)
        self.phone_host.update_frame(elapsed_s)
        self._invitation_monitor.announce_join_requests()
        self.screen.update_frame(elapsed_s)
        self._narrator.update_frame()

    def close_app(self) -> None:
        self.phone_host.close_server()
        self.screen.speech.close_output()
        self.session.close_session()

    def iter_warm_up_steps(self) -> Iterator[None]:
        """Run one deferred initialization step per iteration, so that none delays a frame during play.

        Advance the iterator once per frame, after the first frame.
        """
        self.world.sound.open_device()
        yield
        self.screen.speech.detect_screen_reader()
        yield
        self.world.particles.emit_burst(particles.GLINT, self.screen.layout.lawn_centre, pixels_per_unit=0)
        yield
        self.screen.hud.captions.prepare_star_shader()
        for burst_spec in particles.BURST_SPECS:
            yield
            particles.prebuild_burst_geometry(burst_spec)
