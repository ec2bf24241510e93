"""Builders of the `ScoreSheet` node. The play screen's scorecard is drawn from the same cells."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from maxiyatzy.common.i18n import _
from maxiyatzy.game.view import SeatView, list_seats_by_column
from maxiyatzy.pages.components import bot_avatars
from maxiyatzy.pages.components.row_examples import build_row_icons
from maxiyatzy.pages.core.builders import build_note
from maxiyatzy.pages.core.nodes import Action, ControlRole, ScoreSheet, SheetCell, SheetColumn, SheetLine, Text
from maxiyatzy.rules.state import GameState
from maxiyatzy.text import narration
from maxiyatzy.text.column_headings import format_column_headings
from maxiyatzy.text.scorecard_text import (
    BONUS_LINE,
    SAVED_ROLLS_LINE,
    TOTAL_LINE,
    format_cell,
    format_line_names,
    format_spoken_cell,
    get_line_value,
)

_build_anonymous_cell = partial(SheetCell, "", None, "", role=ControlRole.LINE)


def build_score_sheet(
    seats: Sequence[SeatView],
    current_seat: int | None = None,
    make_cell_action: Callable[[int, str], Action | None] = lambda _seat, _line: None,
) -> ScoreSheet:
    """Build the score sheet of `seats`, in column order. `current_seat` is None if the game is over.

    `make_cell_action(seat, line_id)` returns a cell's action.
    """
    column_seats = list_seats_by_column(seats)
    lines = [
        _populate_line(line, {seat: seats[seat] for seat in column_seats}, make_cell_action)
        for line in build_blank_lines(seats)
        if not (line.id == SAVED_ROLLS_LINE and current_seat is None)
    ]
    columns = build_columns(seats, current_seat if len(seats) > 1 else None)
    narrated_columns = (
        replace(columns[seat], spoken_text=narration.format_scorecard_narration(seats[seat])) for seat in column_seats
    )
    return ScoreSheet(tuple(narrated_columns), tuple(lines), compute_split_index(lines))


def get_cell_id(seat: int, line_id: str) -> str:
    return f"cell {seat} {line_id}"


def format_headings(seats: Sequence[SeatView]) -> list[tuple[str, ...]]:
    return format_column_headings([seat.player.name for seat in seats])


def build_blank_lines(seats: Sequence[SeatView]) -> list[SheetLine]:
    icons_by_row = {row.id: build_row_icons(row) for row in seats[0].scorecard.rules.rows}
    return [
        SheetLine(
            line_id,
            name,
            "row" if line_id in icons_by_row else "total" if line_id == TOTAL_LINE else "sum",
            icons_by_row.get(line_id, ()),
        )
        for line_id, name in format_line_names(seats).items()
    ]


def compute_split_index(lines: Sequence[SheetLine]) -> int:
    """Return the index at which to split `lines` in two, after the bonus and before the total."""
    upper_line_count = [line.id for line in lines].index(BONUS_LINE) + 1
    return min(max(-(-len(lines) // 2), upper_line_count), len(lines) - 1)


def build_columns(seats: Sequence[SeatView], current_seat: int | None) -> list[SheetColumn]:
    """Return the header of each of `seats`, indexed by seat."""
    return [
        SheetColumn(
            headings,
            seat.player.colour,
            seat_index == current_seat,
            seat.has_dropped_out or seat.is_unranked,
            bot_avatars.AVATAR_BY_LEVEL.get(seat.player.bot),
        )
        for seat_index, (seat, headings) in enumerate(zip(seats, format_headings(seats), strict=True))
    ]


def build_cell(line_id: str, seat: SeatView) -> SheetCell:
    scorecard = seat.scorecard
    if line_id in scorecard.points_by_row:
        points = scorecard.points_by_row[line_id]
        return _build_anonymous_cell(
            value_text=str(points),
            style="points" if points else "struck",
            is_corrected=line_id in scorecard.corrected_rows,
            is_latest=line_id == seat.latest_row,
        )
    if line_id in dict(seat.uncounted_entries):
        return _build_anonymous_cell(value_text=format_cell(line_id, seat))
    if line_id == BONUS_LINE:
        return _build_bonus_cell(seat)
    if line_id == TOTAL_LINE:
        return _build_anonymous_cell(
            value_text=str(seat.total), style="leader" if seat.rank == 1 and seat.total else "total"
        )
    shows_zero = line_id == SAVED_ROLLS_LINE and scorecard.entries and not scorecard.is_full  # it can be corrected
    return _build_anonymous_cell(value_text=str(get_line_value(line_id, seat) or ("0" if shows_zero else "")))


def build_footnotes(seats: Sequence[SeatView], state: GameState, is_centred: bool = False) -> Text | None:
    """Build the footnotes for the marked columns and cells of `seats`, or return None if there are none."""
    footnote_texts = []
    if state.has_ended_early:
        template = _("The game was ended after round {number} of {count}, and sets no record.")
        footnote_texts.append(template.format(number=state.completed_rounds, count=len(state.rules.rows)))
    if any(seat.uncounted_entries for seat in seats):
        footnote_texts.append(_("Scores in brackets came after that round, and don’t count."))
    for seat_index, seat in enumerate(seats):
        if seat.has_dropped_out:
            footnote_texts.append(_("{name} has left.").format(name=narration.format_seat_name(seat)))
        elif seat.is_unranked:
            footnote_texts.append(narration.format_unranked_note(seat))
        elif seat_index in state.seating.assisted_seats:
            footnote_texts.append(_("{name}’s card sets no record.").format(name=narration.format_seat_name(seat)))
    if any(scorecard.corrected_rows for scorecard in state.scorecards):
        footnote_texts.append(_("Scores in red, with a diamond, have been corrected."))
    return build_note(" ".join(footnote_texts), is_centred) if footnote_texts else None


def _build_bonus_cell(seat: SeatView) -> SheetCell:
    """Build the bonus cell of `seat`.

    Until the bonus is won or lost, it shows `Scorecard.bonus_pace`: the upper rows' surplus or deficit in points.
    """
    scorecard = seat.scorecard
    if get_line_value(BONUS_LINE, seat) is not None:
        return _build_anonymous_cell(
            value_text=str(scorecard.bonus or "–"), style="points" if scorecard.bonus else "struck"
        )
    if not any(row.id in scorecard.points_by_row for row in scorecard.rules.upper_rows):
        return _build_anonymous_cell()
    bonus_pace = scorecard.bonus_pace
    pace_text = f"−{-bonus_pace}" if bonus_pace < 0 else f"+{bonus_pace}" if bonus_pace else "±0"
    return _build_anonymous_cell(
        value_text=pace_text,
        style="behind" if bonus_pace < 0 else "ahead",
        bonus_progress=scorecard.upper_sum / scorecard.rules.bonus_threshold,
    )


def _populate_line(
    line: SheetLine, seats_by_index: Mapping[int, SeatView], make_cell_action: Callable[[int, str], Action | None]
) -> SheetLine:
    """Return `line` with a cell for each of `seats_by_index`, and with its screen-reader labels."""
    cells, spoken_scores = [], []
    for seat_index, seat in seats_by_index.items():
        name, spoken_score = narration.format_seat_name(seat), format_spoken_cell(line.id, seat)
        spoken_scores.append(f"{name} {spoken_score}")
        cells.append(
            replace(
                build_cell(line.id, seat),
                id=get_cell_id(seat_index, line.id),
                action=make_cell_action(seat_index, line.id),
                label=f"{name}, {line.name}: {spoken_score}",
            )
        )
    help_label = _("What does {row} need?").format(row=line.name) if line.section == "row" else ""
    return replace(
        line, cells=tuple(cells), spoken_text=f"{line.name}: {', '.join(spoken_scores)}", help_label=help_label
    )
