"""Announces each newly unlocked achievement by adding its keepsake to the island."""

from maxiyatzy.common.i18n import _
from maxiyatzy.entities.results import Achievement
from maxiyatzy.pages.records.achievement_list import KEEPSAKES
from maxiyatzy.presentation.effects import Effect, KeepsakeCallout, Sound
from maxiyatzy.repository.achievement_tracker import AchievementTracker

_REVEAL_INTERVAL_S = 3.0


class KeepsakeRevealer:
    """Chooses the keepsakes to display.

    Those unlocked before startup appear immediately. Later ones appear one at a time, while the island is visible.
    """

    def __init__(self, tracker: AchievementTracker) -> None:
        self._tracker = tracker
        self._revealed_achievements: set[Achievement] | None = None  # None until the achievements have loaded
        self._cooldown_s = 0.0

    @property
    def model_names(self) -> frozenset[str]:
        return frozenset(KEEPSAKES[achievement].model_name for achievement in self._revealed_achievements or ())

    @property
    def has_pending_reveal(self) -> bool:
        return self._revealed_achievements is not None and not self._revealed_achievements.issuperset(
            self._tracker.unlocked
        )

    def update_frame(self, delta_seconds: float, is_island_visible: bool) -> tuple[Effect, ...]:
        """Update `model_names`, and return the effects that announce a new keepsake."""
        self._cooldown_s -= delta_seconds
        if not self._tracker.is_loaded:
            return ()
        unlocked_achievements = set(self._tracker.unlocked)
        if self._revealed_achievements is None:
            self._revealed_achievements = unlocked_achievements
        self._revealed_achievements &= unlocked_achievements
        if not (self.has_pending_reveal and is_island_visible and self._cooldown_s <= 0):
            return ()
        achievement = min(unlocked_achievements - self._revealed_achievements, key=list(KEEPSAKES).index)
        self._revealed_achievements.add(achievement)
        self._cooldown_s = _REVEAL_INTERVAL_S
        keepsake = KEEPSAKES[achievement]
        announcement_text = _("New on the island: {things}").format(things=keepsake.name())
        callout = KeepsakeCallout(keepsake.model_name, f"{announcement_text} · {keepsake.requirement()}")
        return Sound("flourish"), callout
