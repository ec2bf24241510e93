"""Front-end-independent game session: active game, bots, hints and achievements.

A front end dispatches commands, calls `update_frame` and draws a view.
"""

from concurrent.futures import Executor

from maxiyatzy.coaching.advisor import Advisor
from maxiyatzy.coaching.bot_driver import BotDriver
from maxiyatzy.coaching.coach_service import CoachService
from maxiyatzy.coaching.hint_provider import HintProvider
from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.game.controller import GameController
from maxiyatzy.game.launch_options import LaunchOptions
from maxiyatzy.game.view import GameView, build_game_view
from maxiyatzy.repository.achievement_tracker import AchievementTracker
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.rules.game_log import GameLog


class GameSession:
    """Owns the active game, the bots, the hints and the achievements.

    `repository` supplies the clock and the storage executor, and `solver_executor` runs the solver. Each executor
    defaults to a thread.
    """

    def __init__(
        self,
        repository: GameRepository,
        preferences: Preferences,
        launch_options: LaunchOptions | None = None,
        solver_executor: Executor | None = None,
    ) -> None:
        self.repository = repository
        self.preferences = preferences
        self.coach = CoachService(SOLVER_MODELS_DIRECTORY, repository, solver_executor)
        advisor = Advisor(self.coach, repository.people, preferences)
        self.game = GameController(repository, preferences, launch_options, advisor)
        self.dispatch_command = self.game.dispatch_command
        self.bot_driver = BotDriver(self.game, self.coach)
        self.achievements = AchievementTracker(repository)
        self._hint_provider = HintProvider(self.game, advisor)
        self._reviewed_log: GameLog | None = None

    @property
    def is_busy(self) -> bool:
        """Whether storage or solver work is pending, or a transition is waiting to be displayed."""
        return self.repository.is_busy or self.coach.is_busy or not self.game.is_display_current

    def build_view(self, seat: int | None) -> GameView:
        """Return the view for `seat`, including hints if it is the current seat. None denotes a spectator."""
        is_on_turn = seat == self.game.displayed_snapshot.state.current_seat
        return (
            build_game_view(self.game, self._hint_provider.current_hint) if is_on_turn else build_game_view(self.game)
        )

    def should_pause_bots(self, is_menu_open: bool) -> bool:
        """Return whether `is_menu_open` is true and no remote player is seated."""
        return is_menu_open and not any(
            player.person in self.game.seats.remote_player_ids for player in self.game.setup.players
        )

    def update_frame(self, delta_seconds: float, dice_at_rest: bool, is_menu_open: bool = False) -> None:
        """Advance the session by `delta_seconds`.

        Hints are suspended while `is_menu_open` is true, because the player may only be previewing a setting.
        """
        game = self.game
        self.repository.poll_results()
        self.coach.save_completed_reviews()
        game.publish_committed_transitions()
        if dice_at_rest:
            game.commands.finish_throw()
        if self.should_pause_bots(is_menu_open):
            self.bot_driver.cancel_grab()
        else:
            self.bot_driver.advance_turn(delta_seconds, self.preferences.current.speed_factor)
        if is_menu_open and not game.is_remote_turn:
            game.commands.cancel_confirmation()
        else:
            self._hint_provider.update_hint()
        self.achievements.refresh_stale_achievements()
        if game.displayed_snapshot.state.is_finished and game.displayed_snapshot.log is not self._reviewed_log:
            self._reviewed_log = game.displayed_snapshot.log
            self.coach.request_review(game.displayed_snapshot.saved_game)

    def close_session(self) -> None:
        self.coach.close()
