"""Labels and values of scorecard lines, which are the rows and the summary lines between them."""

from collections.abc import Sequence

from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.game.view import SeatView
from maxiyatzy.rules.rows import AllDiceWithGroup, AnyDice, ConsecutiveRun, FaceGroups, Row, SingleFace, Straight
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.text import player_text

# Ids of the summary lines.
UPPER_SUM_LINE = "upper sum"
BONUS_LINE = "bonus"
JOKER_BONUS_LINE = "extra"
SAVED_ROLLS_LINE = "rolls"
HEAD_START_LINE = "head start"
TOTAL_LINE = "total"


def format_line_names(seats: Sequence[SeatView]) -> dict[str, str]:
    """Return the label of each line on the score sheet of `seats`, by line id in display order."""
    rules = seats[0].scorecard.rules
    return {
        **{row.id: player_text.format_row_name(row.id, rules) for row in rules.upper_rows},
        UPPER_SUM_LINE: _("Upper sum"),
        BONUS_LINE: _("Bonus at {sum}").format(sum=rules.bonus_threshold) if rules.bonus else _("No bonus"),
        **{row.id: player_text.format_row_name(row.id, rules) for row in rules.rows if not row.is_upper},
        **({JOKER_BONUS_LINE: player_text.format_joker_bonus_name()} if rules.joker_bonus else {}),
        **({SAVED_ROLLS_LINE: _("Saved rolls")} if rules.saves_rolls else {}),
        **({HEAD_START_LINE: _("Head start")} if any(seat.player.head_start for seat in seats) else {}),
        TOTAL_LINE: _("Total"),
    }


def format_row_rule(row: Row) -> str:
    """Return sentences that describe the dice that `row` requires and the points that it scores."""
    match row.pattern:
        case SingleFace(face):
            return _("Adds up the dice that show {face}.").format(face=face)
        case AnyDice():
            return _("Adds up all the dice, whatever they show.")
        case AllDiceWithGroup(group_size):
            return _("Needs {count} dice alike.").format(count=group_size) + " " + _("Adds up all the dice.")
        case FaceGroups((group_size,)):
            requirement_text = _("Needs {count} dice alike.").format(count=group_size)
        case FaceGroups(group_sizes):
            requirement_text = _("Needs groups of dice alike: {sizes}.").format(sizes=" + ".join(map(str, group_sizes)))
        case Straight(faces):
            requirement_text = _("Needs one of each from {first} to {last}.").format(first=faces[0], last=faces[-1])
        case ConsecutiveRun(run_length):
            requirement_text = _("Needs {count} numbers in a row.").format(count=run_length)
    scoring_text = _("Pays {points}.").format(points=row.fixed_score) if row.fixed_score else _("Adds up those dice.")
    return f"{requirement_text} {scoring_text}"


def get_line_value(line_id: str, seat: SeatView) -> int | None:
    """Return the value of `line_id` for `seat`, or None for an open row or an undecided bonus."""
    scorecard = seat.scorecard
    summary_values = {
        UPPER_SUM_LINE: scorecard.upper_sum,
        BONUS_LINE: scorecard.bonus if scorecard.bonus or scorecard.is_bonus_unreachable or seat.is_final else None,
        JOKER_BONUS_LINE: scorecard.joker_bonus_total,
        SAVED_ROLLS_LINE: seat.saved_rolls,
        HEAD_START_LINE: seat.player.head_start,
        TOTAL_LINE: seat.total,
    }
    return {**summary_values, **scorecard.points_by_row}.get(line_id)


def format_cell(line_id: str, seat: SeatView) -> str:
    """Return the value of `seat` in `line_id`: empty if there is none, and in parentheses if it doesn't count."""
    if (points := get_line_value(line_id, seat)) is not None:
        return str(points)
    return next((f"({points})" for row_id, points in seat.uncounted_entries if row_id == line_id), "")


def format_spoken_cell(line_id: str, seat: SeatView) -> str:
    """Return the value of `seat` in `line_id` as text for speech."""
    if (points := get_line_value(line_id, seat)) is not None:
        return str(points)
    if (points := dict(seat.uncounted_entries).get(line_id)) is not None:
        return _("{points}, not counted").format(points=points)
    return _("not settled") if line_id == BONUS_LINE else _("open")


def format_sheet_lines(seats: Sequence[SeatView]) -> list[str]:
    """Return the finished sheet of `seats` as plain-text lines for chats, which can't align columns."""
    seats = sorted(seats, key=lambda seat: seat.column_index)
    player_names = [player_text.format_player_name(seat.player.name) for seat in seats]
    ranked_seats = sorted(zip(seats, player_names, strict=True), key=lambda seat_and_name: seat_and_name[0].rank)
    values_by_line = {
        name: " | ".join(format_cell(line_id, seat) or "–" for seat in seats)
        for line_id, name in format_line_names(seats).items()
        if line_id != SAVED_ROLLS_LINE
    }
    return [
        *(f"{'–' if seat.is_unranked else f'{seat.rank}.'} {name}: {seat.total}" for seat, name in ranked_seats),
        "",
        _("Players") + ": " + " | ".join(player_names),
        *(f"{name}: {points}" for name, points in values_by_line.items()),
    ]


def format_bonus_pace(scorecard: Scorecard, is_final: bool = False) -> str:
    """Return a phrase for the progress of `scorecard` towards the bonus.

    `is_final` is true if no more rows will be scored.
    """
    if not scorecard.rules.bonus:
        return _("not in these rules")
    if scorecard.bonus:
        return _("earned")
    if scorecard.is_bonus_unreachable or is_final:
        return _("out of reach")
    if scorecard.rules.is_bonus_threshold_divisible and not any(
        row.id in scorecard.points_by_row for row in scorecard.rules.upper_rows
    ):
        return ngettext("{count} of each", "{count} of each", scorecard.rules.bonus_dice_per_face)
    if scorecard.bonus_pace > 0:
        return ngettext("{count} ahead", "{count} ahead", scorecard.bonus_pace)
    if scorecard.bonus_pace < 0:
        return ngettext("{count} behind", "{count} behind", -scorecard.bonus_pace)
    return _("on pace")
