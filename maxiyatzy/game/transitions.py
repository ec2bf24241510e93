"""Pure functions that compute the next snapshot and the events for a legal command."""

from dataclasses import replace
from typing import NamedTuple

from maxiyatzy.game import eligibility, events
from maxiyatzy.game.commands import (
    CancelGrab,
    DeleteLastFace,
    GrabDice,
    RequestHint,
    ScoreRow,
    ThrowDice,
    ToggleKeep,
    TurnCommand,
    TypeFace,
)
from maxiyatzy.game.events import Event
from maxiyatzy.game.phase import Phase
from maxiyatzy.game.senders import DiceSource, Sender
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.moves import CorrectSavedRolls, CorrectScore, EraseScore, ManualScore, Roll, Score


class Transition(NamedTuple):
    """The snapshot after a command, and the events that the command caused."""

    snapshot: GameSnapshot
    events: list[Event]


def apply_turn_command(
    command: TurnCommand, sender: Sender, snapshot: GameSnapshot, dice_source: DiceSource
) -> Transition:
    match command:
        case GrabDice():
            return Transition(replace(snapshot, phase=Phase.SHAKING), [events.DiceGrabbed()])
        case CancelGrab():
            return Transition(replace(snapshot, phase=Phase.CHOOSING), [events.GrabCancelled()])
        case ThrowDice(velocity):
            roll = dice_source.generate_roll(snapshot.log, snapshot.kept)
            return Transition(
                replace(_apply_roll(snapshot, roll), phase=Phase.ROLLING), [events.DiceThrown(roll.faces, velocity)]
            )
        case TypeFace(face):
            return _apply_typed_face(snapshot, face)
        case DeleteLastFace():
            return _delete_last_face(snapshot)
        case ToggleKeep(die_index):
            keep_mask = tuple(is_kept != (index == die_index) for index, is_kept in enumerate(snapshot.kept))
            return Transition(
                snapshot.with_log(snapshot.log, keep_mask), [events.KeepToggled(die_index, keep_mask[die_index])]
            )
        case RequestHint():
            return Transition(replace(snapshot, hint_requester=sender), [])
        case ScoreRow(row_id, roll_count):
            return _apply_score(snapshot, Score(row_id, roll_count - snapshot.state.rolls_made if roll_count else 0))
    return _apply_score(
        snapshot, replace(command, seat=None) if command.seat == snapshot.state.current_seat else command
    )


def apply_undo(snapshot: GameSnapshot) -> Transition:
    if (correction_index := snapshot.undoable_correction_index) is not None:
        next_snapshot = snapshot.with_log(snapshot.log.undo_from_move(correction_index))
        phase = Phase.OVER if next_snapshot.state.is_finished else Phase.CHOOSING
        return Transition(replace(next_snapshot, typed_faces=(), phase=phase), [events.CorrectionUndone()])
    move_index = snapshot.undoable_move_index
    assert move_index is not None, "snapshot has no undoable move"
    moves = snapshot.log.moves
    undone_move = moves[move_index]
    assert isinstance(undone_move, Score | ManualScore), f"undone_move={undone_move!r} is not a score"
    keep_mask = snapshot.saved_game.kept
    last_roll = next((move for move in reversed(moves[:move_index]) if isinstance(move, Roll)), None)
    if last_roll and move_index != snapshot.log.last_turn_move_index:  # bots have since overwritten the keep mask
        keep_mask = last_roll.kept
    log = snapshot.log.undo_from_move(move_index)
    next_snapshot = replace(
        snapshot.with_log(log, keep_mask), phase=Phase.CHOOSING, typed_faces=(), hint_requester=None
    )
    game_events: list[Event] = [events.ScoreUndone(log.state.get_mover_seat(undone_move), undone_move.row)]
    return Transition(
        next_snapshot.with_hint() if eligibility.get_undo_ineligibility_cause(snapshot) else next_snapshot, game_events
    )


def apply_score_correction(snapshot: GameSnapshot, move: CorrectScore) -> Transition:
    next_snapshot = _apply_admin_change(snapshot, snapshot.log.with_move(move))
    return Transition(next_snapshot, [events.ScoreCorrected(move.seat, move.row, move.points)])


def apply_score_erasure(snapshot: GameSnapshot, move: EraseScore) -> Transition:
    next_snapshot = _apply_admin_change(snapshot, snapshot.log.with_move(move))
    return Transition(next_snapshot, [events.ScoreUndone(move.seat, move.row)])


def apply_saved_rolls_correction(snapshot: GameSnapshot, move: CorrectSavedRolls) -> Transition:
    return Transition(
        _apply_admin_change(snapshot, snapshot.log.with_move(move)), [events.SavedRollsCorrected(move.seat)]
    )


def apply_seating_change(snapshot: GameSnapshot, log: GameLog) -> Transition:
    next_snapshot = _apply_admin_change(snapshot, log)
    is_same_turn = (
        next_snapshot.state.is_finished == snapshot.state.is_finished
        and next_snapshot.current_player.name == snapshot.current_player.name
    )
    if not is_same_turn:
        return _end_turn(next_snapshot, [events.SeatsChanged()])
    return Transition(
        replace(next_snapshot, typed_faces=()) if next_snapshot.is_bot_turn else next_snapshot, [events.SeatsChanged()]
    )


def apply_seat_removal(snapshot: GameSnapshot, seat: int) -> Transition:
    log = snapshot.log.remove_seat(seat)
    assert log, f"seat={seat} can't be removed"
    assisted_seats = frozenset(
        other_seat - (other_seat > seat) for other_seat in snapshot.saved_game.assisted_seats if other_seat != seat
    )
    hinted_rolls = frozenset(
        hinted_roll._replace(seat=hinted_roll.seat - (hinted_roll.seat > seat))
        for hinted_roll in snapshot.saved_game.hinted_rolls
    )
    return apply_seating_change(
        replace(
            snapshot, saved_game=replace(snapshot.saved_game, assisted_seats=assisted_seats, hinted_rolls=hinted_rolls)
        ),
        log,
    )


def _apply_admin_change(snapshot: GameSnapshot, log: GameLog) -> GameSnapshot:
    """Return `snapshot` with `log`. A bot's grab or throw is cancelled; a human's continues."""
    next_snapshot = snapshot.with_log(log)
    return replace(next_snapshot, phase=Phase.CHOOSING) if snapshot.is_bot_turn else next_snapshot


def _apply_roll(snapshot: GameSnapshot, roll: Roll) -> GameSnapshot:
    return replace(snapshot.with_log(snapshot.log.with_move(roll), roll.kept), typed_faces=())


def _apply_typed_face(snapshot: GameSnapshot, face: int) -> Transition:
    typed_faces = (*snapshot.typed_faces, face)
    if len(typed_faces) < snapshot.kept.count(False):
        return Transition(replace(snapshot, typed_faces=typed_faces), [events.FacesTyped(typed_faces)])
    next_snapshot = _apply_roll(snapshot, Roll(snapshot.kept, typed_faces))
    # Clear the keep mask, or a player who goes on to enter the kept dice too would use up another roll.
    next_snapshot = next_snapshot.with_log(next_snapshot.log, (False,) * len(snapshot.kept))
    return Transition(next_snapshot, [events.DiceLanded(next_snapshot.state.dice)])


def _delete_last_face(snapshot: GameSnapshot) -> Transition:
    if not snapshot.typed_faces:
        move_index = snapshot.log.last_turn_move_index
        assert move_index is not None, "snapshot has no typed face and no turn move"
        roll = snapshot.log.moves[move_index]
        assert isinstance(roll, Roll), f"the last turn move {roll!r} is not a roll"
        snapshot = replace(
            snapshot.with_log(snapshot.log.undo_from_move(move_index), roll.kept), typed_faces=roll.faces
        )
    return Transition(
        replace(snapshot, typed_faces=snapshot.typed_faces[:-1]), [events.FacesTyped(snapshot.typed_faces[:-1])]
    )


def _apply_score(snapshot: GameSnapshot, move: Score | ManualScore) -> Transition:
    seat = snapshot.state.get_mover_seat(move)
    previous_scorecard = snapshot.state.scorecards[seat]
    next_snapshot = snapshot.with_log(snapshot.log.with_move(move), snapshot.kept)
    scorecard = next_snapshot.state.scorecards[seat]
    game_events: list[Event] = [
        events.RowScored(seat, move.row, scorecard.points_by_row[move.row], isinstance(move, ManualScore))
    ]
    if scorecard.bonus > previous_scorecard.bonus:
        game_events.append(events.BonusEarned(seat, scorecard.bonus))
    if scorecard.joker_bonus_total > previous_scorecard.joker_bonus_total:
        game_events.append(
            events.JokerBonusEarned(seat, scorecard.joker_bonus_total - previous_scorecard.joker_bonus_total)
        )
    if next_snapshot.setup.challenge and next_snapshot.last_scored:
        game_events.append(events.RivalScored(next_snapshot.last_scored))
    return _end_turn(next_snapshot, game_events)


def _end_turn(snapshot: GameSnapshot, game_events: list[Event]) -> Transition:
    if snapshot.state.is_finished:
        return Transition(replace(snapshot, typed_faces=(), phase=Phase.OVER), [*game_events, events.GameFinished()])
    return Transition(
        replace(snapshot, typed_faces=(), phase=Phase.CHOOSING),
        [*game_events, events.TurnStarted(snapshot.state.current_seat)],
    )
