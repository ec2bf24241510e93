"""Formats a keep's goal, its missing dice and its odds as one sentence."""

from collections.abc import Sequence

from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.rules.rows import Dice, SingleFace
from maxiyatzy.solver.facts import Goal
from maxiyatzy.solver.position import Position
from maxiyatzy.text import row_text

_NEAR_CERTAIN_PROBABILITY = 0.95
_MIN_TENTHS_PROBABILITY = 0.075  # lower probabilities are formatted as "1 time in N"
_MIN_ANY_PAIR_OPTIONS = 3
_MIN_HIGH_FACE = 5


def format_goals(position: Position, kept_faces: Dice, goals: Sequence[Goal]) -> str:
    if not goals:
        return _("These dice can grow into many rows.") if kept_faces else _("None of these dice helps your open rows.")
    sorted_goals = sorted(goals, key=lambda goal: not goal.row.is_upper)
    first_goal, last_goal = sorted_goals[0], sorted_goals[-1]
    missing_dice_text = (
        _format_missing_dice(first_goal, kept_faces)
        if not first_goal.row.is_upper and not position.compute_points(first_goal.row.id)
        else ""
    )
    if len(goals) > 1 and len(kept_faces) == 1 and kept_faces[0] >= _MIN_HIGH_FACE:
        template = _("A high die is the best start, for {goal} or {other}: one of them works {odds}.")
    elif len(goals) > 1:
        template = _("Go for {goal} or {other}: one of them works {odds}.")
    elif missing_dice_text:
        template = _("Go for {goal}: you need {need}, and it works {odds}.")
    else:
        template = _select_bonus_template(position, first_goal) or _("Go for {goal}: it works {odds}.")
    probability = sum(goal.probability for goal in goals)  # the goals are mutually exclusive
    return template.format(
        goal=_format_goal_name(position, first_goal),
        other=_format_goal_name(position, last_goal),
        need=missing_dice_text,
        odds=format_odds(probability),
    )


def format_odds(probability: float) -> str:
    if probability >= _NEAR_CERTAIN_PROBABILITY:
        return _("nearly always")
    if probability >= _MIN_TENTHS_PROBABILITY:
        return ngettext("about {count} time in 10", "about {count} times in 10", round(probability * 10))
    return _("about 1 time in {count}").format(count=int(float(f"{1 / max(probability, 1e-6):.1g}")))


def _format_goal_name(position: Position, goal: Goal) -> str:
    pattern = goal.row.pattern
    if isinstance(pattern, SingleFace):
        return row_text.format_face_count(goal.min_points // pattern.face, pattern.face)
    if current_points := position.compute_points(goal.row.id):
        return _("more than {points} {in_row}").format(
            points=current_points, in_row=row_text.format_in_row_phrase(goal.row.id, position.rules)
        )
    return row_text.format_row_name(goal.row.id, position.rules)


def _select_bonus_template(position: Position, goal: Goal) -> str:
    pattern = goal.row.pattern
    if not (isinstance(pattern, SingleFace) and position.is_bonus_undecided):
        return ""
    points_needed = position.rules.bonus_threshold - position.upper_sum
    if position.compute_points(goal.row.id) >= points_needed:
        return _("These dice earn the bonus already, so try for {goal}: it works {odds}.")
    if goal.min_points >= points_needed:
        return _("Go for {goal}, and the bonus is yours: it works {odds}.")
    return _("Go for {goal}, to get closer to the bonus: it works {odds}.")


def _format_missing_dice(goal: Goal, kept_faces: Dice) -> str:
    """Return a phrase for the dice that `kept_faces` lacks for `goal`.

    Returns "" if there are too many combinations to list.
    """
    match goal.list_missing_dice(kept_faces):
        case [(face,)]:
            return (_("one more {face}") if face in kept_faces else _("a {face}")).format(face=face)
        case [(face,), (second_face,)]:
            return _("a {face} or a {other}").format(face=face, other=second_face)
        case [(face, second_face)] if face != second_face:
            return _("a {face} and a {other}").format(face=face, other=second_face)
        case [(face, _same_face)]:
            return (_("another {dice}") if face in kept_faces else "{dice}").format(
                dice=row_text.format_face_count(2, face)
            )
        case completions if len(completions) >= _MIN_ANY_PAIR_OPTIONS and all(
            completion == (completion[0],) * 2 for completion in completions
        ):
            return _("a new pair")
    return ""
