"""Detects moves that need confirmation: zero scores, blunders, large losses and ambiguous roll counts."""

from typing import Protocol

from maxiyatzy.game.commands import Command, GrabDice, ScoreRow, ThrowDice
from maxiyatzy.game.rejections import ConfirmationRequired, RejectionCode
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.rules.blunders import detect_blunder
from maxiyatzy.rules.moves import Score
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.solver.advice import Advice
from maxiyatzy.solver.choices import Choice, KeepFaces


class WarningProvider(Protocol):
    """The interface through which the game gets the coach's warnings."""

    def supports_rules(self, rules: Ruleset) -> bool: ...

    def is_warning_enabled(self, snapshot: GameSnapshot) -> bool: ...

    def is_advice_pending(self, snapshot: GameSnapshot) -> bool: ...

    def get_warning(self, snapshot: GameSnapshot, choice: Choice) -> Advice | None: ...


def get_required_confirmation(
    command: Command,
    base_snapshot: GameSnapshot,
    current_snapshot: GameSnapshot,
    warning_provider: WarningProvider | None,
) -> ConfirmationRequired | RejectionCode | None:
    """Return the confirmation or rejection code that the legal `command` requires, or None.

    A pending confirmation is accepted only by the next command, and only if `base_snapshot` included it.
    """
    if isinstance(command, ScoreRow) and command.rolls is None and _is_roll_count_ambiguous(current_snapshot):
        return RejectionCode.ROLL_COUNT_REQUIRED
    choice = _extract_choice(command, current_snapshot)
    if choice is None or (
        current_snapshot.pending_confirmation
        and current_snapshot.pending_confirmation == base_snapshot.pending_confirmation
        and current_snapshot.pending_confirmation.choice == choice
    ):
        return None
    warning_provider = (
        warning_provider if warning_provider and warning_provider.is_warning_enabled(current_snapshot) else None
    )
    if warning_provider and warning_provider.is_advice_pending(current_snapshot):
        return RejectionCode.ADVICE_PENDING
    legal_moves = current_snapshot.state.get_legal_moves()
    has_other_moves = legal_moves.rolls_left > 0 or len(legal_moves.row_scores) > 1
    is_zero_score = isinstance(choice, Score) and legal_moves.compute_points(choice.row) == 0 and has_other_moves
    is_roll_count_known = not (current_snapshot.uses_real_dice and current_snapshot.state.rolls_made == 1)
    blunder = detect_blunder(legal_moves, choice.row) if isinstance(choice, Score) and is_roll_count_known else None
    advice = warning_provider.get_warning(current_snapshot, choice) if warning_provider else None
    return ConfirmationRequired(choice, is_zero_score, blunder, advice) if is_zero_score or blunder or advice else None


def _is_roll_count_ambiguous(snapshot: GameSnapshot) -> bool:
    """Return whether the turn's only entered real-dice roll could be the last of several rolls.

    Many players enter only a turn's final faces. The count matters only if `can_save_rolls` is true.
    """
    state = snapshot.state
    return snapshot.uses_real_dice and state.rolls_made == 1 and state.rolls_left > 0 and state.scorecard.can_save_rolls


def _extract_choice(command: Command, snapshot: GameSnapshot) -> Choice | None:
    """Return the keep or score choice in `command`, or None if it has none.

    A `ScoreRow` with `rolls` set also gives None, because it is already confirmed.
    """
    if isinstance(command, ScoreRow) and command.rolls is None:
        return Score(command.row)
    if isinstance(command, GrabDice | ThrowDice) and snapshot.visible_dice:
        return KeepFaces.from_keep_mask(snapshot.state.dice, snapshot.kept)
    return None
