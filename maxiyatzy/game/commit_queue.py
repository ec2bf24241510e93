"""The active game's state, and the queue that saves each change before it is displayed."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace

from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.game.events import Event, GameReplaced
from maxiyatzy.game.phase import Phase
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.game.transitions import Transition
from maxiyatzy.repository.game_repository import GameRepository


class CommitQueue:
    """Holds the only mutable game state. Every change is a `Transition`, whose events are reported to `listeners`."""

    def __init__(self, repository: GameRepository, game: SavedGame) -> None:
        self.listeners: list[Callable[[list[Event]], object]] = []
        self._repository = repository
        self._current_snapshot = self._displayed_snapshot = GameSnapshot.from_saved_game(game)
        # Paired with the commit that each waits for.
        self._pending_transitions: deque[tuple[Transition, Future[None] | None]] = deque()
        self._last_commit_future: Future[None] | None = None

    @property
    def current_snapshot(self) -> GameSnapshot:
        """The latest state, against which commands are validated."""
        return self._current_snapshot

    @property
    def displayed_snapshot(self) -> GameSnapshot:
        """The state that players see. It advances when each move is committed, or immediately while saving fails."""
        return self._displayed_snapshot

    @property
    def is_display_current(self) -> bool:
        return not self._pending_transitions

    @property
    def is_committed(self) -> bool:
        """Whether every transition is displayed, and no commit is in progress."""
        return self.is_display_current and self._is_commit_resolved(self._last_commit_future)

    def commit_transition(self, transition: Transition) -> None:
        """Persist `transition` and queue it for display.

        Keep toggles and throws are displayed before the commit completes; a throw's faces stay hidden until
        `DiceLanded`.
        """
        old_game, new_game = self._current_snapshot.saved_game, transition.snapshot.saved_game
        if new_game is old_game:
            self.queue_transition(transition)
            return
        is_finished = new_game.log.state.is_finished
        finished_at = (new_game.finished_at or self._repository.get_timestamp()) if is_finished else None
        snapshot = replace(transition.snapshot, saved_game=replace(new_game, finished_at=finished_at))
        is_new_throw = snapshot.phase is Phase.ROLLING and self._current_snapshot.phase is not Phase.ROLLING
        has_progress = new_game.log is not old_game.log or new_game.assisted_seats != old_game.assisted_seats
        self._save_and_queue(Transition(snapshot, transition.events), has_progress and not is_new_throw)

    def replace_game(self, game: SavedGame) -> None:
        self._save_and_queue(Transition(GameSnapshot.from_saved_game(game), [GameReplaced()]), game.is_started)

    def queue_transition(self, transition: Transition, commit_future: Future[None] | None = None) -> None:
        """Queue `transition` for display after `commit_future`, without saving it."""
        self._current_snapshot = transition.snapshot
        if commit_future or self._pending_transitions:
            self._pending_transitions.append((transition, commit_future))
        else:
            self._publish_transition(transition)

    def publish_event(self, event: Event) -> None:
        """Report `event`, which changes no snapshot, ahead of the pending transitions."""
        self._publish_transition(Transition(self._displayed_snapshot, [event]))

    def publish_committed_transitions(self) -> None:
        while self._pending_transitions and self._is_commit_resolved(self._pending_transitions[0][1]):
            self._publish_transition(self._pending_transitions.popleft()[0])

    def sync_storage_slots(self) -> None:
        """Adopt the id and revision of the last write. Drop the pending transitions of a deleted game."""
        self._current_snapshot = self._with_current_slot(self._current_snapshot)
        self._displayed_snapshot = self._with_current_slot(self._displayed_snapshot)
        if self._current_snapshot.saved_game.slot.is_deleted:
            self._pending_transitions.clear()

    def _save_and_queue(self, transition: Transition, waits_for_commit: bool) -> None:
        self._current_snapshot = transition.snapshot  # saving may add a person, whose listeners read the snapshot
        self._last_commit_future = self._repository.save_game(transition.snapshot.saved_game)
        self.queue_transition(
            Transition(self._current_snapshot, transition.events),
            self._last_commit_future if waits_for_commit else None,
        )

    def _publish_transition(self, transition: Transition) -> None:
        self._displayed_snapshot = self._with_current_slot(transition.snapshot)
        for listener in self.listeners if transition.events else ():
            listener(transition.events)

    def _with_current_slot(self, snapshot: GameSnapshot) -> GameSnapshot:
        saved_game = self._repository.save_service.with_current_slot(snapshot.saved_game)
        return snapshot if saved_game is snapshot.saved_game else replace(snapshot, saved_game=saved_game)

    def _is_commit_resolved(self, commit_future: Future[None] | None) -> bool:
        return commit_future is None or commit_future.done() or self._repository.failure is not None
