"""Command validation. It checks the sender, the phase and the dice type, and then the rules."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from maxiyatzy.entities.people import normalize_name
from maxiyatzy.game import commands, tutorial
from maxiyatzy.game.commands import (
    CancelGrab,
    Command,
    DeleteLastFace,
    GrabDice,
    RequestHint,
    ScoreRow,
    ThrowDice,
    ToggleKeep,
    TypeFace,
    Undo,
)
from maxiyatzy.game.phase import Phase
from maxiyatzy.game.rejections import RejectionCode, RejectionReason
from maxiyatzy.game.senders import LocalSender, RemoteSender, Sender, get_current_sender
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.rules import score_entries
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.rules.moves import (
    CorrectScore,
    EndEarly,
    EraseScore,
    Join,
    ManualScore,
    Roll,
    SetSubstitute,
    SwapSeats,
)
from maxiyatzy.rules.rows import FACES
from maxiyatzy.rules.score_entries import ScoreEntry
from maxiyatzy.rules.seating import BOT_LEVELS


@dataclass(frozen=True)
class CommandValidator:
    """Validates commands against one snapshot."""

    snapshot: GameSnapshot
    remote_player_ids: Collection[str] = ()
    has_coach: bool = False

    @property
    def current_sender(self) -> Sender:
        return get_current_sender(self.snapshot.log, self.remote_player_ids)

    @property
    def pending_rematch_voters(self) -> list[Player]:
        """The active human players who haven't voted for a rematch."""
        snapshot = self.snapshot
        active_players = (
            player
            for seat, player in enumerate(snapshot.setup.players)
            if seat not in snapshot.state.seating.departed_seats
        )
        return [player for player in active_players if not player.bot and player.person not in snapshot.rematch_votes]

    def normalize_command(self, command: Command) -> Command:
        """Return `command` in canonical form.

        A score that only a joker can produce is marked as a joker, an erasure gets its turn's roll count, and a throw
        after the tutorial becomes `PlayAgain`.
        """
        if (
            self.snapshot.setup.is_guided
            and tutorial.is_tutorial_complete(self.snapshot.state)
            and isinstance(command, GrabDice | ThrowDice)
        ):
            return commands.PlayAgain()
        if isinstance(command, EraseScore):
            manual_score = self.snapshot.log.find_manual_score(command.seat, command.row)
            return replace(command, rolls=manual_score.rolls if manual_score else 0)
        if not isinstance(command, ManualScore | CorrectScore) or not self._is_row_valid(command):
            return command
        normalized_entry = score_entries.normalize_joker_flag(
            ScoreEntry(command.points, command.is_joker), self._list_possible_entries(command)
        )
        return replace(command, is_joker=normalized_entry.is_joker)

    def get_rejection_reason(self, command: Command, sender: Sender) -> RejectionReason | None:
        """Return why `sender` can't issue `command` now, or None if it is legal."""
        if isinstance(command, ScoreRow | ManualScore | CorrectScore) and not self._is_row_valid(command):
            return RejectionCode.NO_SUCH_ROW
        if self.snapshot.setup.is_guided and not tutorial.is_command_allowed(command, self.snapshot):
            return RejectionCode.NOT_IN_TUTORIAL_SCRIPT
        if isinstance(command, commands.PlayAgain):
            return self._check_play_again(sender)
        if isinstance(command, commands.AdminCommand):
            return self._check_remote_permission(command, sender) or self._check_admin_command(command)
        if isinstance(command, ManualScore) and command.seat is not None:
            return self.check_column_entry(command.seat, command.row, sender) or self._check_turn_rules(command)
        return (
            self._check_sender_and_phase(command, sender)
            or self._check_dice_mode(command)
            or self._check_turn_rules(command)
        )

    def can_edit_sheet(self, sender: Sender) -> bool:
        """Return whether `sender` may score and correct in every column: with real dice, anyone but a spectator."""
        is_spectator = isinstance(sender, RemoteSender) and self.snapshot.find_seat(sender.person) is None
        return self.snapshot.setup.kind.can_be_corrected and not is_spectator

    def check_column_entry(self, seat: int, row_id: str, sender: Sender) -> RejectionReason | None:
        """Return why `sender` can't enter points in the open row `row_id` of `seat`, or None."""
        snapshot = self.snapshot
        if not self.can_edit_sheet(sender):
            return RejectionCode.NOT_YOUR_SEAT if snapshot.setup.real_dice else RejectionCode.REQUIRES_REAL_DICE
        if snapshot.is_bot_turn:
            return RejectionCode.NOT_YOUR_TURN
        if violation := snapshot.state.find_turn_transfer_violation(seat):
            return violation
        if snapshot.log.get_bot_level(seat):
            return RejectionCode.SEAT_IS_BOT
        if snapshot.typed_faces:
            return RejectionCode.ROLL_INCOMPLETE
        return snapshot.state.with_current_seat(seat).get_legal_moves().find_manual_score_violation(row_id)

    def is_bot_name(self, name: str) -> bool:
        return any(
            player.bot and normalize_name(player.name) == normalize_name(name) for player in self.snapshot.setup.players
        )

    def _is_row_valid(self, command: ScoreRow | ManualScore | CorrectScore) -> bool:
        return any(row.id == command.row for row in self.snapshot.state.rules.rows)

    def _list_possible_entries(self, move: ManualScore | CorrectScore) -> list[ScoreEntry]:
        state = self.snapshot.state
        if isinstance(move, ManualScore):
            seat = state.get_mover_seat(move)
            return (
                score_entries.list_manual_entries(state.scorecards[seat], move.row) if seat in state.seat_order else []
            )
        is_scored = 0 <= move.seat < len(state.scorecards) and move.old_row in state.scorecards[move.seat].points_by_row
        return (
            score_entries.list_correction_entries(state.scorecards[move.seat], move.old_row, move.row)
            if is_scored
            else []
        )

    def _check_play_again(self, sender: Sender) -> RejectionReason | None:
        if not (self.snapshot.state.is_finished or self.snapshot.setup.is_guided):
            return RejectionCode.GAME_NOT_OVER
        if not isinstance(sender, RemoteSender):
            return None
        are_all_remote = all(player.person in self.remote_player_ids for player in self.pending_rematch_voters)
        return (
            None
            if are_all_remote and self.snapshot.find_seat(sender.person) is not None
            else RejectionCode.NOT_YOUR_TURN
        )

    def _check_sender_and_phase(self, command: commands.TurnCommand, sender: Sender) -> RejectionReason | None:
        phase = self.snapshot.phase
        if isinstance(command, RequestHint) and not self.snapshot.setup.kind.allows_hints:
            return RejectionCode.HINTS_NOT_ALLOWED
        if isinstance(command, RequestHint) and not self.has_coach:
            return RejectionCode.NO_COACH
        if phase is Phase.OVER:
            return RuleViolation.GAME_OVER
        if sender != self.current_sender:
            is_remote_turn = sender is LocalSender.PERSON and isinstance(self.current_sender, RemoteSender)
            return RejectionCode.REMOTE_TURN if is_remote_turn else RejectionCode.NOT_YOUR_TURN
        is_release = phase is Phase.SHAKING and isinstance(command, ThrowDice | CancelGrab)
        return RejectionCode.DICE_IN_PLAY if phase.has_moving_dice and not is_release else None

    def _check_dice_mode(self, command: commands.TurnCommand) -> RejectionReason | None:
        if not self.snapshot.uses_real_dice:
            is_for_real_dice = isinstance(command, TypeFace | DeleteLastFace | ManualScore)
            has_roll_count = isinstance(command, ScoreRow) and command.rolls is not None
            return RejectionCode.REQUIRES_REAL_DICE if is_for_real_dice or has_roll_count else None
        if isinstance(command, GrabDice | ThrowDice):
            return RejectionCode.DICE_ARE_REAL
        if self.snapshot.awaits_real_dice and isinstance(command, ScoreRow):
            return (
                self.snapshot.state.get_legal_moves().find_manual_score_violation(command.row)
                or RejectionCode.NO_FACES_YET
            )
        if self.snapshot.awaits_real_dice and isinstance(command, ToggleKeep | RequestHint):
            return RejectionCode.NO_FACES_YET
        return (
            RejectionCode.ROLL_INCOMPLETE
            if self.snapshot.typed_faces and not isinstance(command, TypeFace | DeleteLastFace)
            else None
        )

    def _check_turn_rules(self, command: commands.TurnCommand) -> RejectionReason | None:
        snapshot = self.snapshot
        state = snapshot.state
        match command:
            case TypeFace(face) if face not in FACES:
                return RejectionCode.NO_SUCH_DIE
            case GrabDice() | ThrowDice() | TypeFace():
                return state.get_legal_moves().find_roll_violation(snapshot.kept)
            case DeleteLastFace():
                return (
                    None if snapshot.typed_faces or self._is_last_move_own_roll() else RejectionCode.NO_FACE_TO_DELETE
                )
            case ScoreRow(row_id, roll_count):
                is_roll_count_valid = roll_count is None or 0 <= roll_count - state.rolls_made <= state.rolls_left
                return state.get_legal_moves().find_score_violation(row_id) or (
                    None if is_roll_count_valid else RuleViolation.NO_ROLLS_LEFT
                )
            case ManualScore():
                is_entry_possible = ScoreEntry(command.points, command.is_joker) in self._list_possible_entries(command)
                return state.find_move_violation(command) or (
                    None if is_entry_possible else RuleViolation.IMPOSSIBLE_POINTS
                )
            case ToggleKeep() | RequestHint() if not state.dice:
                return RuleViolation.NOTHING_THROWN
            case ToggleKeep(die_index) if not 0 <= die_index < len(state.dice):
                return RejectionCode.NO_SUCH_DIE
        return (
            RejectionCode.DICE_NOT_GRABBED
            if isinstance(command, CancelGrab) and snapshot.phase is not Phase.SHAKING
            else None
        )

    def _is_last_move_own_roll(self) -> bool:
        log = self.snapshot.log
        move_index = log.last_turn_move_index
        if move_index is None or not log.state.dice:
            return False
        return isinstance(log.moves[move_index], Roll) and not log.is_substitute_move(move_index)

    def _check_remote_permission(self, command: commands.AdminCommand, sender: Sender) -> RejectionReason | None:
        if not isinstance(sender, RemoteSender) or isinstance(command, commands.AddPlayer):
            return None
        if isinstance(command, EndEarly | SwapSeats):
            return RejectionCode.NOT_YOUR_SEAT
        if isinstance(command, Undo | commands.CorrectionCommand) and self.can_edit_sheet(sender):
            return None
        sender_seat = self.snapshot.find_seat(sender.person)
        if isinstance(command, Undo):
            return (
                None
                if sender_seat is not None and sender_seat == self.snapshot.undoable_seat
                else RejectionCode.NOTHING_TO_UNDO
            )
        return None if command.seat == sender_seat else RejectionCode.NOT_YOUR_SEAT

    def _check_admin_command(self, command: commands.AdminCommand) -> RejectionReason | None:
        snapshot = self.snapshot
        affects_current_player = (
            isinstance(command, Undo | EndEarly | SwapSeats)
            or getattr(command, "seat", None) == snapshot.state.current_seat
        )
        if snapshot.phase.has_moving_dice and not snapshot.is_bot_turn and affects_current_player:
            return RejectionCode.DICE_IN_PLAY
        if (
            isinstance(command, Undo)
            and snapshot.setup.day
            and snapshot.state.is_finished
            and not snapshot.saved_game.is_replay
        ):
            return RejectionCode.DAILY_RESULT_IS_FINAL
        if isinstance(command, Undo):
            can_undo = snapshot.undoable_correction_index is not None or snapshot.undoable_move_index is not None
            return None if can_undo else RejectionCode.NOTHING_TO_UNDO
        if isinstance(command, commands.CorrectionCommand) and not snapshot.setup.kind.can_be_corrected:
            return RejectionCode.REQUIRES_REAL_DICE
        if not snapshot.setup.kind.allows_joining:
            return RejectionCode.SOLO_ONLY
        if isinstance(command, EndEarly):  # exempt from the admin move limit
            return snapshot.state.find_move_violation(command)
        if not snapshot.log.can_add_admin_move:
            return RejectionCode.TOO_MANY_CHANGES
        if isinstance(command, commands.AddPlayer):
            return self._check_new_player(command.player) or snapshot.state.find_move_violation(Join())
        return self._check_seat_command(command)

    def _check_seat_command(self, command: commands.SeatCommand) -> RejectionReason | None:
        log = self.snapshot.log
        state = log.state
        if not 0 <= command.seat < len(state.scorecards):
            return RuleViolation.SEAT_NOT_ACTIVE
        match command:
            case commands.ReplacePlayer() | commands.RemoveSeat() if command.seat in log.move_seats:
                return RejectionCode.SEAT_HAS_MOVED
            case commands.ReplacePlayer(_, player):
                return self._check_new_player(player)
            case commands.RemoveSeat(seat):
                return None if log.remove_seat(seat) else RuleViolation.LAST_ACTIVE_PLAYER
            case CorrectScore(seat) if command.row in dict(state.uncounted_entries[seat]).keys() - {command.old_row}:
                return RuleViolation.ROW_WRITTEN
            case CorrectScore(seat):
                return state.find_move_violation(command) or score_entries.find_correction_violation(
                    state.scorecards[seat], command
                )
            case EraseScore() if self.snapshot.typed_faces:
                return RejectionCode.ROLL_INCOMPLETE
            case SetSubstitute(seat, bot_level) if bot_level not in ("", *BOT_LEVELS) or log.setup.players[seat].bot:
                return RejectionCode.NOT_YOUR_SEAT
            case SetSubstitute(seat, bot_level) if bot_level and state.scorecards[seat].is_full:
                return RejectionCode.SCORECARD_IS_FULL
        return state.find_move_violation(command)

    def _check_new_player(self, player: Player) -> RejectionReason | None:
        if player.bot:
            return None
        if not player.name:
            return RejectionCode.NO_NAME
        # Two processes can each create a person with the same name, and their columns would be indistinguishable.
        has_duplicate_name = any(
            seated_player.person and seated_player.name == player.name for seated_player in self.snapshot.setup.players
        )
        if has_duplicate_name or self.snapshot.find_seat(player.person) is not None:
            return RejectionCode.ALREADY_SEATED
        return RejectionCode.NAME_USED_BY_BOT if self.is_bot_name(player.name) else None
