"""Tracks the achievements that the stored games have unlocked."""

from concurrent.futures import Future

from maxiyatzy.entities.results import Achievement
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.storage.achievements import UnlockedAchievementsQuery


class AchievementTracker:
    """Queries the unlocked achievements at startup and whenever the finished games change."""

    def __init__(self, repository: GameRepository) -> None:
        self._repository = repository
        self._queried_revision: int | None = None
        self.unlocked: dict[Achievement, str] = {}  # finish time of the game that unlocked each
        self.is_loaded = False

    def refresh_stale_achievements(self) -> None:
        repository = self._repository
        if self._queried_revision != repository.save_service.results_revision:
            self._queried_revision = repository.save_service.results_revision
            repository.add_done_callback(
                repository.submit_query(UnlockedAchievementsQuery()), self._store_unlocked_achievements
            )

    def list_achievements_unlocked_at(self, timestamp: str | None) -> list[Achievement]:
        return [achievement for achievement, unlocked_at in self.unlocked.items() if unlocked_at == timestamp]

    def _store_unlocked_achievements(self, future: Future[dict[Achievement, str]]) -> None:
        if not future.exception():  # storage errors are reported separately as notices
            self.unlocked = future.result()
            self.is_loaded = True
