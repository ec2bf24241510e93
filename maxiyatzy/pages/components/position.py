"""Nodes that display a game position (dice, rolls and scorecard) and the solver's assessment of a move."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.pages.components.row_examples import build_row_icons
from maxiyatzy.pages.core.builders import build_note
from maxiyatzy.pages.core.nodes import (
    Action,
    BonusProgress,
    ControlRole,
    Node,
    PositionDie,
    PositionRow,
    PositionView,
    Text,
)
from maxiyatzy.pages.core.route import Route
from maxiyatzy.rules.moves import Score
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver.advice import Advice
from maxiyatzy.solver.choices import Choice, KeepFaces
from maxiyatzy.text import advice_text, narration, player_text
from maxiyatzy.text.scorecard_text import format_bonus_pace

PAGE_WIDTH_EMS = 29  # width of a page that shows a position


class PositionRoute(Route):
    """Base of routes whose page has a `PositionView`. The 3D front end shows `state` on its own tray and scorecard."""

    @property
    @abstractmethod
    def state(self) -> GameState: ...


def format_caption(state: GameState) -> str:
    turn_label = _("Turn {number}").format(number=state.turn + 1)
    return f"{turn_label} · {state.rolls_left} " + ngettext("roll left", "rolls left", state.rolls_left)


def format_played_move(state: GameState, move: Choice) -> str:
    return _("Played: {move}").format(
        move=player_text.format_choice(move, state.get_legal_moves().row_scores, state.rules)
    )


def get_keep_mask(state: GameState, move: Choice | None) -> tuple[bool, ...]:
    """Return the keep mask of `move` for `state.dice` sorted in ascending (display) order."""
    return (move if isinstance(move, KeepFaces) else KeepFaces(())).to_keep_mask(tuple(sorted(state.dice)))


def build_move_feedback(advice: Advice, selected_move: Choice | None) -> list[Text]:
    """Build the texts that grade `selected_move` and explain the best move."""
    best_move_text = advice_text.format_move(advice, advice.best_choice)
    explanation = advice_text.format_explanation(advice, selected_move)
    if selected_move is None:
        return [Text(_("Best: {move}").format(move=best_move_text), "good", is_bold=True), Text(explanation)]
    is_acceptable = advice.compare_with_best(selected_move).is_minor_loss
    prefix_template = _("Best: {move}") if is_acceptable else _("Better: {move}")
    explanation = (
        explanation
        if selected_move == advice.best_choice
        else f"{prefix_template.format(move=best_move_text)}. {explanation}"
    )
    return [
        Text(advice_text.format_verdict(advice, selected_move), "good" if is_acceptable else "bad", is_bold=True),
        Text(explanation),
    ]


def build_bonus_progress(scorecard: Scorecard, is_final: bool = False) -> BonusProgress:
    """Describe the bonus of `scorecard`. `is_final` is true if no more rows will be scored."""
    is_settled = bool(scorecard.bonus) or scorecard.is_bonus_unreachable or is_final
    value_text = str(scorecard.bonus) if is_settled else f"{scorecard.upper_sum}/{scorecard.rules.bonus_threshold}"
    return BonusProgress(
        _("Bonus") if scorecard.rules.bonus else _("No bonus"),
        value_text,
        format_bonus_pace(scorecard, is_final),
        is_settled,
    )


def build_position_nodes(
    state: GameState,
    commentary: Sequence[Text],
    keep_mask: tuple[bool, ...],
    selected_move: Choice | None,
    best_move: Choice | None,
    make_die_action: Callable[[int], Action] | None = None,
    make_row_action: Callable[[Score], Action] | None = None,
) -> tuple[Node, ...]:
    """Build the `PositionView` of `state`, with `best_move` marked as recommended.

    Dice are enabled only if `make_die_action` is given, and rows only if `make_row_action` is.
    """
    faces = tuple(sorted(state.dice))
    recommended_mask = (
        best_move.to_keep_mask(faces, keep_mask) if isinstance(best_move, KeepFaces) else (False,) * len(faces)
    )
    die_nodes = (
        PositionDie(
            f"die {index}",
            make_die_action(index) if make_die_action and state.rolls_left else None,
            narration.format_die(index, face),
            role=ControlRole.DIE,
            is_on=keep_mask[index],
            face=face,
            is_recommended=recommended_mask[index],
        )
        for index, face in enumerate(faces)
    )
    row_scores = state.get_legal_moves().row_scores
    points_by_row = state.scorecard.points_by_row
    row_nodes = (
        PositionRow(
            f"row {row.id}",
            make_row_action(Score(row.id)) if make_row_action and row.id in row_scores else None,
            narration.format_row(row.id, state.scorecard, row_scores.get(row.id)),
            role=ControlRole.ROW,
            is_on=selected_move == Score(row.id),
            name=player_text.format_row_name(row.id, state.rules),
            value_text=str(points_by_row[row.id] or "–")
            if row.id in points_by_row
            else str(row_scores.get(row.id, "")),
            state="written" if row.id in points_by_row else "offered" if row.id in row_scores else "barred",
            is_recommended=best_move == Score(row.id),
            dice_icons=build_row_icons(row),
        )
        for row in state.rules.rows
    )
    position_view = PositionView(
        tuple(commentary),
        format_caption(state),
        _format_score_summary(state),
        tuple(die_nodes),
        tuple(row_nodes),
        state.rolls_left,
        ngettext("roll left", "rolls left", state.rolls_left),
        build_bonus_progress(state.scorecard),
    )
    departed_seats = state.seating.departed_seats
    opponent_totals = [
        total for seat, total in enumerate(state.totals) if seat != state.current_seat and seat not in departed_seats
    ]
    if not opponent_totals:
        return (position_view,)
    totals_template = _("Total") + f" {state.totals[state.current_seat]} · " + _("Best of the others: {points}")
    return position_view, build_note(totals_template.format(points=max(opponent_totals)))


def _format_score_summary(state: GameState) -> str:
    scorecard = state.scorecard
    upper_sum_text = _("Upper sum") + f" {scorecard.upper_sum} / {state.rules.bonus_threshold}"
    bonus_texts = (upper_sum_text, format_bonus_pace(scorecard)) if state.rules.bonus else ()
    return " · ".join((*bonus_texts, _("Total") + f" {scorecard.total}"))
