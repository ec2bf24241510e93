"""Detects commands whose meaning has changed since the snapshot that their sender saw.

Only the state relevant to the command is compared: bot moves don't invalidate an undo, and a joining player doesn't
invalidate a score.
"""

from maxiyatzy.game.commands import (
    AddPlayer,
    CancelGrab,
    Command,
    GrabDice,
    PlayAgain,
    SeatCommand,
    ThrowDice,
    ToggleKeep,
    TypeFace,
    Undo,
)
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.rules import score_entries
from maxiyatzy.rules.moves import (
    CorrectSavedRolls,
    CorrectScore,
    EndEarly,
    EraseScore,
    ManualScore,
    Move,
    Score,
    SwapSeats,
    TurnMove,
)


def is_command_fresh(command: Command, base_snapshot: GameSnapshot, current_snapshot: GameSnapshot) -> bool:
    if base_snapshot is current_snapshot or isinstance(command, CancelGrab):
        return True
    if not base_snapshot.saved_game.is_same_game(current_snapshot.saved_game):
        return False
    if isinstance(command, SeatCommand):
        return _is_seat_command_fresh(command, base_snapshot, current_snapshot)
    if isinstance(command, ManualScore) and command.seat is not None:
        return _get_column_key(base_snapshot, command.seat) == _get_column_key(current_snapshot, command.seat)
    if isinstance(command, Undo) and (
        base_snapshot.undoable_correction_index or current_snapshot.undoable_correction_index
    ):
        return base_snapshot.log.moves == current_snapshot.log.moves
    if isinstance(command, Undo):
        return base_snapshot.undoable_move_index is not None and _list_moves_through_undoable_score(
            base_snapshot
        ) == _list_moves_through_undoable_score(current_snapshot)
    if isinstance(command, EndEarly):
        return base_snapshot.state.completed_rounds == current_snapshot.state.completed_rounds
    if isinstance(command, AddPlayer | PlayAgain):
        return base_snapshot.state.is_finished == current_snapshot.state.is_finished
    return _get_player_key(base_snapshot, base_snapshot.state.current_seat) == _get_player_key(
        current_snapshot, current_snapshot.state.current_seat
    ) and _is_turn_command_fresh(command, base_snapshot, current_snapshot)


def _is_seat_command_fresh(command: SeatCommand, base_snapshot: GameSnapshot, current_snapshot: GameSnapshot) -> bool:
    if _get_player_key(base_snapshot, command.seat) != _get_player_key(current_snapshot, command.seat):
        return False
    if isinstance(command, CorrectSavedRolls):
        return command.old_count == current_snapshot.state.get_saved_roll_count(command.seat)
    if isinstance(command, SwapSeats):
        return base_snapshot.state.seat_order == current_snapshot.state.seat_order
    if not isinstance(command, CorrectScore | EraseScore):
        return True
    row_id = command.old_row if isinstance(command, CorrectScore) else command.row
    base_entry, current_entry = (
        score_entries.get_score_entry(snapshot.state.scorecards[command.seat], row_id)
        for snapshot in (base_snapshot, current_snapshot)
    )
    return base_entry == current_entry


def _is_turn_command_fresh(command: Command, base_snapshot: GameSnapshot, current_snapshot: GameSnapshot) -> bool:
    if isinstance(command, TypeFace):  # faces can be entered faster than each roll is displayed
        return base_snapshot.state.turn == current_snapshot.state.turn
    base_moves, current_moves = _list_turn_moves(base_snapshot), _list_turn_moves(current_snapshot)
    if (
        isinstance(command, GrabDice | ThrowDice)
        and current_moves
        and base_moves == current_moves[:-1]
        and isinstance(current_moves[-1], Score)
    ):
        return len(current_snapshot.setup.players) == 1  # a solo player can roll before their own score is displayed
    if isinstance(command, ToggleKeep):
        return base_moves == current_moves and base_snapshot.kept[command.die] == current_snapshot.kept[command.die]
    return base_moves == current_moves


def _get_player_key(snapshot: GameSnapshot, seat: int) -> str | None:
    """Return a key for the player in `seat` that survives a rename, or None if the seat doesn't exist."""
    players = snapshot.setup.players
    return players[seat].person or players[seat].name if seat < len(players) else None


def _get_column_key(snapshot: GameSnapshot, seat: int) -> tuple[object, ...]:
    """Return a key that changes when `seat` gets another player or another score."""
    return _get_player_key(snapshot, seat), snapshot.state.scorecards[seat : seat + 1]


def _list_turn_moves(snapshot: GameSnapshot, end_index: int | None = None) -> list[Move]:
    """Return the moves before `end_index` that advance or rewind a turn."""
    return [move for move in snapshot.log.moves[:end_index] if isinstance(move, TurnMove | EraseScore)]


def _list_moves_through_undoable_score(snapshot: GameSnapshot) -> list[Move]:
    return [] if snapshot.undoable_move_index is None else _list_turn_moves(snapshot, snapshot.undoable_move_index + 1)
