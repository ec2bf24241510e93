"""Non-blocking advice on the current turn, and the settings that enable warnings."""

from concurrent.futures import Future
from dataclasses import replace

from maxiyatzy.coaching.coach_service import CoachService
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.repository.person_registry import PersonRegistry
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.repository.settings import Settings
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver.advice import Advice
from maxiyatzy.solver.choices import Choice

WARNING_LOSS_THRESHOLD = 5.0  # expected points


class Advisor:
    """Supplies warnings to `GameController` and advice to `HintProvider`, caching the latest request."""

    def __init__(self, coach: CoachService, people: PersonRegistry, preferences: Preferences) -> None:
        self._coach = coach
        self._people = people
        self._preferences = preferences
        self._cached_request: tuple[GameState, Future[Advice]] | None = None

    def supports_rules(self, rules: Ruleset) -> bool:
        return self._coach.supports_rules(rules)

    def can_advise(self, snapshot: GameSnapshot) -> bool:
        """Return whether `snapshot` allows hints and the solver supports its rule set."""
        return snapshot.allows_hints and self.supports_rules(snapshot.setup.rules)

    def get_effective_settings(self, snapshot: GameSnapshot) -> Settings:
        """Return the settings of the current player in `snapshot`.

        A personal hint mode overrides `hints` and disables `warning`.
        """
        settings = self._preferences.current
        person = self._people.find_person(snapshot.current_player)
        return replace(settings, hints=person.hints, warning=False) if person and person.hints else settings

    def is_warning_enabled(self, snapshot: GameSnapshot) -> bool:
        return (
            self.get_effective_settings(snapshot).warning and self.can_advise(snapshot) and bool(snapshot.visible_dice)
        )

    def is_advice_pending(self, snapshot: GameSnapshot) -> bool:
        return not self.request_advice(snapshot.state).done()

    def get_warning(self, snapshot: GameSnapshot, choice: Choice) -> Advice | None:
        """Return the advice if `choice` loses more than `WARNING_LOSS_THRESHOLD` points, otherwise None."""
        advice = self.request_advice(snapshot.state).result()
        return advice if advice.compare_with_best(choice).score_gap > WARNING_LOSS_THRESHOLD else None

    def prefetch_advice(self, state: GameState) -> None:
        """Start computing the advice for `state` while the dice are still moving."""
        self._coach.preload_solver(state.rules)
        if state.dice:
            self.request_advice(state)

    def request_advice(self, state: GameState) -> Future[Advice]:
        if self._cached_request is None or self._cached_request[0] is not state:
            self._cached_request = (state, self._coach.request_advice(state))
        return self._cached_request[1]
