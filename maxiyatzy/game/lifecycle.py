"""Chooses which game is active: starts, resumes, suspends and renews games."""

from dataclasses import replace

from maxiyatzy.entities.raw_game import AnyGame
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.game import challenges, daily, tutorial
from maxiyatzy.game.commit_queue import CommitQueue
from maxiyatzy.game.launch_options import LaunchOptions, build_rematch_setup
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.game.phase import Phase
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.rules.game_log import GameLog, GameSetup
from maxiyatzy.rules.moves import Move


class GameLifecycle:
    """Creates `queue` with the first game, and replaces the game in it."""

    def __init__(self, repository: GameRepository, preferences: Preferences, launch_options: LaunchOptions) -> None:
        """Resume the most recently played game, unless `launch_options` requests a new one.

        A seed alone replaces that game only if it has no moves.
        """
        self._repository = repository
        self._preferences = preferences
        self._game_before_tutorial: SavedGame | None = None
        latest_game = repository.activate_latest_game(repository.save_service.initial_contents)
        if latest_game and (
            launch_options.requests_new_game or (launch_options.seed is not None and not latest_game.is_started)
        ):
            repository.suspend_game(latest_game)
            latest_game = None
        self.queue = CommitQueue(repository, latest_game or self._find_or_create_launch_game(launch_options))
        if not latest_game:
            self.queue.replace_game(self._active_game)

    def start_game(self, setup: GameSetup) -> None:
        """Suspend the active game and start one with `setup`.

        If the player has an unfinished game for the same day or challenge, that game is resumed instead.
        """
        setup = self._identify_players(setup)
        games = [self._active_game, *self._repository.suspended_games]
        started_game = daily.find_started_daily_attempt(setup, games)
        started_game = started_game or challenges.find_started_challenge_game(setup, games)
        if started_game is None:
            self.switch_active_game(self._create_game(setup))
        elif started_game is not self._active_game:
            self._repository.load_suspended_game(
                started_game, lambda loaded_game: self.switch_active_game(daily.attach_challenge(loaded_game, setup))
            )
        elif (game_with_challenge := daily.attach_challenge(started_game, setup)) is not started_game:
            self.queue.replace_game(game_with_challenge)

    def start_default_game(self) -> None:
        """Start a solo game without suspending the active game, which has been deleted."""
        self.queue.replace_game(self._find_or_create_launch_game(LaunchOptions()))

    def start_rematch(self) -> None:
        """Start a rematch. From the tutorial, return to the game that the tutorial suspended."""
        interrupted_game = self._game_before_tutorial if self._active_game.log.setup.is_guided else None
        if interrupted_game and any(game.id == interrupted_game.id for game in self._repository.suspended_games):
            self.resume_game(interrupted_game)
        elif interrupted_game and not interrupted_game.is_started:
            self.start_game(interrupted_game.log.setup)
        else:
            self.start_game(build_rematch_setup((interrupted_game or self._active_game).log))

    def start_tutorial(self, moves: tuple[Move, ...] = ()) -> None:
        """Start the tutorial, or continue it after `moves`."""
        setup = self._active_game.log.setup
        if not setup.is_guided:
            self._game_before_tutorial = self._active_game
        self._preferences.update_settings(knows_guide=True)
        player = NewGameConfig(seats=setup.players).get_solo_player(self._repository.people)
        self.switch_active_game(self._create_game(self._identify_players(tutorial.build_tutorial_setup(player)), moves))

    def resume_game(self, suspended_game: AnyGame) -> None:
        """Activate `suspended_game` once the repository has loaded its latest version."""
        self._repository.load_suspended_game(suspended_game, self.switch_active_game)

    def switch_active_game(self, game: SavedGame) -> None:
        self._repository.suspend_game(self._active_game)
        self.queue.replace_game(game)

    def replace_obsolete_game(self) -> None:
        """Replace a game that another process has deleted, or a daily game that had no throw on its day.

        The latter becomes today's game, except that a challenge is recreated with the same seed.
        """
        self.queue.sync_storage_slots()
        get_today = self._repository.get_today
        setup = self._active_game.log.setup
        if self._active_game.slot.is_deleted:
            self.start_default_game()
        elif self.queue.current_snapshot.phase is Phase.CHOOSING and daily.has_daily_game_expired(
            self._active_game, get_today
        ):
            new_setup = setup if setup.challenge else daily.build_daily_setup(get_today(), setup.players[0])
            self.switch_active_game(self._create_game(new_setup))

    @property
    def _active_game(self) -> SavedGame:
        return self.queue.current_snapshot.saved_game

    def _find_or_create_launch_game(self, launch_options: LaunchOptions) -> SavedGame:
        repository = self._repository
        setup = launch_options.build_setup(self._preferences.current, repository.people, repository.get_today())
        setup = self._identify_players(setup)
        started_game = daily.find_started_daily_attempt(setup, repository.suspended_games)
        return daily.attach_challenge(started_game, setup) if started_game else self._create_game(setup)

    def _identify_players(self, setup: GameSetup) -> GameSetup:
        return replace(setup, players=tuple(map(self._repository.people.identify_player, setup.players)))

    def _create_game(self, setup: GameSetup, moves: tuple[Move, ...] = ()) -> SavedGame:
        keep_mask = (False,) * setup.rules.dice_count
        return SavedGame(GameLog.from_moves(setup, moves), keep_mask, self._repository.get_timestamp())
