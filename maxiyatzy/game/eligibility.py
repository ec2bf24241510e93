"""Detects commands that remove a scorecard from the regular records, so that the player is warned first."""

from maxiyatzy.game.commands import Command, RequestHint, Undo
from maxiyatzy.game.rejections import EligibilityWarning, IneligibilityCause
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.rules.moves import Leave, SetSubstitute


def get_eligibility_warning(command: Command, snapshot: GameSnapshot) -> EligibilityWarning | None:
    """Return the warning for the legal `command`, or None if it wouldn't reduce the scorecard's eligibility."""
    state = snapshot.state
    players = snapshot.setup.players
    match command:
        case RequestHint() if not (snapshot.hint_requester or state.current_seat in snapshot.saved_game.assisted_seats):
            return EligibilityWarning(IneligibilityCause.HINT, snapshot.current_player.name)
        case Undo() if snapshot.undoable_correction_index is not None:
            return None
        case Undo() if (seat := snapshot.undoable_seat) is not None and (
            cause := get_undo_ineligibility_cause(snapshot)
        ):
            return None if seat in snapshot.saved_game.assisted_seats else EligibilityWarning(cause, players[seat].name)
        case Leave(seat) if not state.scorecards[seat].is_full and _is_record_eligible(snapshot, seat):
            has_dice = seat == state.current_seat and state.dice
            return EligibilityWarning(
                IneligibilityCause.LEAVING_WITH_DICE if has_dice else IneligibilityCause.LEAVING, players[seat].name
            )
        case SetSubstitute(seat, bot_level) if bot_level and _is_record_eligible(snapshot, seat):
            return EligibilityWarning(IneligibilityCause.SUBSTITUTE_BOT, players[seat].name)
    return None


def get_undo_ineligibility_cause(snapshot: GameSnapshot) -> IneligibilityCause | None:
    """Return why an undo would count as assistance, or None.

    The review reveals the best last move, and a challenge reveals the rival's move with the same dice.
    """
    if snapshot.was_reviewed:
        return IneligibilityCause.UNDO_AFTER_REVIEW
    return (
        IneligibilityCause.UNDO_AFTER_RIVAL if snapshot.setup.challenge and not snapshot.saved_game.is_replay else None
    )


def _is_record_eligible(snapshot: GameSnapshot, seat: int) -> bool:
    return (
        bool(snapshot.setup.players[seat].person)
        and snapshot.state.is_record_eligible(seat)
        and not snapshot.saved_game.is_replay
    )
