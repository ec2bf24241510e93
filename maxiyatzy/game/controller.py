"""Assembles the parts that change the active game, and exposes its state."""

from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.game.command_processor import CommandProcessor
from maxiyatzy.game.confirmations import WarningProvider
from maxiyatzy.game.launch_options import LaunchOptions
from maxiyatzy.game.lifecycle import GameLifecycle
from maxiyatzy.game.save_data import SaveDataManager
from maxiyatzy.game.seats import SeatManager
from maxiyatzy.game.senders import RemoteSender
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.rules.game_log import GameLog, GameSetup
from maxiyatzy.rules.state import GameState


class GameController:
    """The active game. `commands`, `lifecycle`, `seats` and `save_data` change it, all through one `CommitQueue`."""

    def __init__(
        self,
        repository: GameRepository,
        preferences: Preferences,
        launch_options: LaunchOptions | None = None,
        warning_provider: WarningProvider | None = None,
    ) -> None:
        self.repository = repository
        self.people = repository.people
        self.lifecycle = GameLifecycle(repository, preferences, launch_options or LaunchOptions())
        self.seats = SeatManager(self.lifecycle, repository, preferences)
        self.commands = CommandProcessor(self.lifecycle, self.seats, repository, warning_provider)
        self.save_data = SaveDataManager(self.lifecycle, repository, preferences)
        self.dispatch_command = self.commands.dispatch_command
        self.create_validator = self.commands.create_validator
        self._queue = self.lifecycle.queue
        self.listeners = self._queue.listeners

    @property
    def current_snapshot(self) -> GameSnapshot:
        return self._queue.current_snapshot

    @property
    def displayed_snapshot(self) -> GameSnapshot:
        return self._queue.displayed_snapshot

    @property
    def saved_game(self) -> SavedGame:
        return self.current_snapshot.saved_game

    @property
    def log(self) -> GameLog:
        return self.current_snapshot.log

    @property
    def setup(self) -> GameSetup:
        return self.current_snapshot.setup

    @property
    def state(self) -> GameState:
        return self.current_snapshot.state

    @property
    def is_display_current(self) -> bool:
        return self._queue.is_display_current

    @property
    def is_remote_turn(self) -> bool:
        """Whether the displayed turn belongs to a remote player."""
        current_sender = self.create_validator(self.displayed_snapshot).current_sender
        return isinstance(current_sender, RemoteSender) and not self.displayed_snapshot.state.is_finished

    def publish_committed_transitions(self) -> None:
        """Publish the transitions whose commits have completed. Call it once per frame."""
        self.lifecycle.replace_obsolete_game()
        self._queue.publish_committed_transitions()
