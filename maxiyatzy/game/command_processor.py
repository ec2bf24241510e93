"""Validates players' commands and commits their transitions."""

from dataclasses import replace

from maxiyatzy.game import confirmations, eligibility, events, staleness, transitions, tutorial
from maxiyatzy.game.commands import AddPlayer, Command, PlayAgain, RemoveSeat, ReplacePlayer, TurnCommand, Undo
from maxiyatzy.game.events import Event
from maxiyatzy.game.lifecycle import GameLifecycle
from maxiyatzy.game.phase import Phase
from maxiyatzy.game.rejections import ConfirmationRequired, Rejection, RejectionCode, RejectionReason
from maxiyatzy.game.seats import SeatManager
from maxiyatzy.game.senders import DiceSource, LocalSender, RemoteSender, SeededDice, Sender
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.game.transitions import Transition
from maxiyatzy.game.validator import CommandValidator
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.rules.moves import CorrectSavedRolls, CorrectScore, EraseScore


class CommandProcessor:
    """Applies commands, and their consequences that need no input: a landing, a hint, a cancelled confirmation."""

    def __init__(
        self,
        lifecycle: GameLifecycle,
        seats: SeatManager,
        repository: GameRepository,
        warning_provider: confirmations.WarningProvider | None,
    ) -> None:
        self._lifecycle = lifecycle
        self._queue = lifecycle.queue
        self._seats = seats
        self._repository = repository
        self._warning_provider = warning_provider
        self._dice_source: DiceSource = SeededDice()

    def create_validator(self, snapshot: GameSnapshot) -> CommandValidator:
        has_coach = self._warning_provider is not None and self._warning_provider.supports_rules(snapshot.setup.rules)
        return CommandValidator(snapshot, self._seats.remote_player_ids, has_coach)

    def dispatch_command(
        self,
        command: Command,
        sender: Sender = LocalSender.PERSON,
        base_snapshot: GameSnapshot | None = None,
        confirmed: bool = False,
    ) -> list[Event] | Rejection:
        """Validate and apply `command`, and return its events or a `Rejection`. Every move enters here.

        `base_snapshot` is the state that the sender saw, used to reject stale input. `confirmed` accepts an
        `EligibilityWarning`.
        """
        self._lifecycle.replace_obsolete_game()
        base_snapshot = base_snapshot or self._snapshot
        base_game = base_snapshot.saved_game
        is_past_game = base_game.finished_at and not base_game.is_same_game(self._snapshot.saved_game)
        if isinstance(command, CorrectScore) and is_past_game:
            return self._correct_past_game(command, sender, base_snapshot)
        if isinstance(command, AddPlayer | ReplacePlayer):
            command = replace(command, player=self._repository.people.identify_player(command.player))
        validator = self.create_validator(self._snapshot)
        command = validator.normalize_command(command)
        reason = validator.get_rejection_reason(command, sender)
        if reason := reason or self._check_staleness_and_confirmation(command, sender, base_snapshot, confirmed):
            if sender == validator.current_sender:
                self._set_pending_confirmation(reason if isinstance(reason, ConfirmationRequired) else None)
            return Rejection(reason)
        if isinstance(command, PlayAgain):
            return self._handle_play_again(sender)
        transition = self._compute_transition(command, sender, replace(self._snapshot, pending_confirmation=None))
        self._queue.commit_transition(transition)
        self._seats.delete_unseated_provisional_people()
        return transition.events

    def finish_throw(self) -> list[Event]:
        """Emit `DiceLanded` after the dice come to rest. Returns no events until the roll commits, so poll it."""
        if self._snapshot.phase is not Phase.ROLLING or not self._queue.is_committed:
            return []
        game_events: list[Event] = [events.DiceLanded(self._snapshot.state.dice)]
        self._queue.commit_transition(Transition(replace(self._snapshot, phase=Phase.CHOOSING), game_events))
        return game_events

    def cancel_confirmation(self) -> None:
        self._set_pending_confirmation(None)

    def mark_assisted(self) -> None:
        """Mark the current player as assisted, because their settings enable the coach's warnings."""
        if self._snapshot.state.current_seat not in self._snapshot.saved_game.assisted_seats:
            self.record_hint()

    def record_hint(self) -> None:
        self._commit_snapshot(self._snapshot.with_hint())

    def mark_reviewed(self, game_id: str) -> None:
        if game_id == self._snapshot.saved_game.id:
            self._commit_snapshot(replace(self._snapshot, was_reviewed=True))

    @property
    def _snapshot(self) -> GameSnapshot:
        return self._queue.current_snapshot

    def _commit_snapshot(self, snapshot: GameSnapshot) -> None:
        if snapshot is not self._snapshot:
            self._queue.commit_transition(Transition(snapshot, []))

    def _check_staleness_and_confirmation(
        self, command: Command, sender: Sender, base_snapshot: GameSnapshot, confirmed: bool
    ) -> RejectionReason | None:
        """Return why the legal `command` is stale or needs confirmation, or None if it can be applied."""
        if not staleness.is_command_fresh(command, base_snapshot, self._snapshot):
            return RejectionCode.STALE
        if sender is LocalSender.BOT:
            return None
        provider = self._warning_provider
        if isinstance(command, TurnCommand) and provider and provider.is_warning_enabled(self._snapshot):
            self.mark_assisted()  # the absence of a warning also reveals that the move is good
        warning = None if confirmed else eligibility.get_eligibility_warning(command, self._snapshot)
        return warning or confirmations.get_required_confirmation(command, base_snapshot, self._snapshot, provider)

    def _compute_transition(self, command: Command, sender: Sender, snapshot: GameSnapshot) -> Transition:
        if isinstance(command, TurnCommand):
            dice_source = tutorial.ScriptedDice() if snapshot.setup.is_guided else self._dice_source
            return transitions.apply_turn_command(command, sender, snapshot, dice_source)
        match command:
            case Undo():
                return transitions.apply_undo(snapshot)
            case CorrectScore():
                return transitions.apply_score_correction(snapshot, command)
            case EraseScore():
                return transitions.apply_score_erasure(snapshot, command)
            case CorrectSavedRolls():
                return transitions.apply_saved_rolls_correction(snapshot, command)
            case RemoveSeat(seat):
                return transitions.apply_seat_removal(snapshot, seat)
            case AddPlayer() | ReplacePlayer():
                return transitions.apply_seating_change(snapshot, self._seats.seat_player(command))
        assert not isinstance(command, PlayAgain), f"command={command!r} has no transition"
        return transitions.apply_seating_change(snapshot, snapshot.log.with_move(command))

    def _handle_play_again(self, sender: Sender) -> list[Event]:
        if isinstance(sender, RemoteSender):
            self._commit_snapshot(replace(self._snapshot, rematch_votes=self._snapshot.rematch_votes | {sender.person}))
            if self.create_validator(self._snapshot).pending_rematch_voters:
                return []
        self._lifecycle.start_rematch()
        return [events.GameReplaced()]

    def _correct_past_game(
        self, correction: CorrectScore, sender: Sender, base_snapshot: GameSnapshot
    ) -> list[Event] | Rejection:
        validator = self.create_validator(base_snapshot)
        normalized_correction = validator.normalize_command(correction)
        assert isinstance(normalized_correction, CorrectScore), f"correction normalized to {normalized_correction!r}"
        if reason := validator.get_rejection_reason(normalized_correction, sender):
            return Rejection(reason)
        self._repository.correct_past_game(base_snapshot.saved_game, normalized_correction)
        return []

    def _set_pending_confirmation(self, confirmation: ConfirmationRequired | None) -> None:
        if confirmation != self._snapshot.pending_confirmation:
            snapshot = self._snapshot.with_hint() if confirmation and confirmation.advice else self._snapshot
            self._commit_snapshot(replace(snapshot, pending_confirmation=confirmation))
