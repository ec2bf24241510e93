"""The state from which the web page renders the island, the bubble and the throws."""

import itertools
from collections.abc import Iterable

from maxiyatzy.game.events import DiceThrown, Event
from maxiyatzy.game.phase import Phase
from maxiyatzy.game.view import GameView
from maxiyatzy.session import GameSession
from maxiyatzy.webapp.browser.states import FlightSpec, SceneState


class BrowserScene:
    """Tracks the throw in flight, until the page reports that the dice have landed."""

    def __init__(self, session: GameSession) -> None:
        self.flight: FlightSpec | None = None
        self._session = session
        self._flight_ids = itertools.count(1)

    def handle_game_events(self, game_events: list[Event], view: GameView) -> None:
        if view.phase is not Phase.ROLLING:
            self.flight = None
        for event in game_events:
            if isinstance(event, DiceThrown):
                self.flight = FlightSpec(
                    flight_id=next(self._flight_ids),
                    die_indices=[die_index for die_index, is_kept in enumerate(view.kept) if not is_kept],
                    faces=event.faces,
                    velocity=event.velocity,
                )

    def finish_flight(self, flight_id: int) -> None:
        if self.flight and self.flight["flight_id"] == flight_id:
            self.flight = None

    def serialize_scene(self, view: GameView, keepsake_names: Iterable[str]) -> SceneState:
        settings = self._session.preferences.current
        has_bubble = view.has_bubble and not view.is_over and (view.can_throw or view.phase is Phase.SHAKING)
        return SceneState(
            season=settings.resolve_season(self._session.repository.get_today()),
            time_of_day=view.progress,
            keepsakes=sorted(keepsake_names),
            bubble_die_count=view.kept.count(False) if has_bubble else 0,
            is_bot_shaking=view.is_bot_turn and view.phase is Phase.SHAKING,
            flight=self.flight,
            speed_factor=settings.speed_factor,
            has_reduced_motion=settings.has_reduced_motion,
            has_numerals=settings.numerals,
            has_high_contrast=settings.high_contrast,
            text_size=settings.text_size,
            allows_shaking=settings.shake,
            sound_volume=settings.sound_volume,
            music_volume=settings.music_volume,
        )
