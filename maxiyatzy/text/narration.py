"""Describes the game state in sentences for screen readers and the web page."""

from collections.abc import Iterable, Mapping, Sequence

from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.game.events import RowScored
from maxiyatzy.game.view import GameView, SeatView
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.text import player_text, scorecard_text


def format_seat_name(seat: SeatView) -> str:
    return player_text.format_player_name(seat.player.name)


def format_faces(dice: Iterable[int]) -> str:
    return ", ".join(map(str, sorted(dice)))


def format_rolls_left(view: GameView) -> str:
    return ngettext("{count} roll left", "{count} rolls left", view.rolls_left)


def format_turn(view: GameView) -> str:
    """Return the turn announcement for a multiplayer `view`, and otherwise the round number."""
    if sum(not seat.has_departed for seat in view.seats) > 1 and view.kind.allows_joining:
        return _("{name} to play").format(name=format_seat_name(view.current_seat_view))
    return format_round(view)


def format_round(view: GameView) -> str:
    row_count = len(view.rules.rows)
    return _("Round {number} of {count}").format(number=min(view.turn + 1, row_count), count=row_count)


def format_missed_turn_notice(view: GameView) -> str:
    """Return the announcement of the current player's `missed_turn_count` in `view`, or "" if 0."""
    missed_turn_count = 0 if view.is_over else view.current_seat_view.missed_turn_count
    template = ngettext(
        "{{name}} is catching up: {count} turn to go.",
        "{{name}} is catching up: {count} turns to go.",
        missed_turn_count,
    )
    return template.format(name=format_seat_name(view.current_seat_view)) if missed_turn_count else ""


def format_unranked_note(seat: SeatView) -> str:
    return _("{name} was still catching up, and has no place in the standings.").format(name=format_seat_name(seat))


def format_scored_row(event: RowScored, view: GameView) -> str:
    template = _("{name} wrote {points} {in_row}.") if len(view.seats) > 1 else _("You wrote {points} {in_row}.")
    return template.format(
        name=format_seat_name(view.seats[event.seat]),
        points=event.points,
        in_row=player_text.format_in_row_phrase(event.row, view.rules),
    )


def format_result(view: GameView) -> str:
    if len(view.seats) == 1:
        return _("Final score") + f": {view.current_seat_view.scorecard.total}"
    return format_winner(view.seats)


def format_winner(seats: Sequence[SeatView]) -> str:
    first_winner, *tied_winners = (seat for seat in seats if seat.rank == 1)
    return _("A tie!") if tied_winners else _("{name} wins!").format(name=format_seat_name(first_winner))


def format_real_dice_prompt(view: GameView) -> tuple[str, str]:
    """Return the title and the instruction for entering the current real-dice roll."""
    title = _("Roll {number}").format(number=view.rolls_made + 1)
    missing_face_count = view.kept.count(False) - len(view.typed_faces)
    if view.typed_faces:
        return title, _("Dice still to tap in: {count}").format(count=missing_face_count)
    if not view.dice and view.rules.order.is_strict:
        template = _("{row} is next. Tap its box to write the points, or tap what your dice show.")
        return title, template.format(row=player_text.format_row_name(view.manual_score_rows[0], view.rules))
    if not view.dice:
        return title, _("Tap a box, then its points. For hints, tap in your dice instead.")
    if not view.can_throw:
        return _("Choose a row"), _("Tap a row to write it.")
    if view.kept_faces:
        return title, _("Tap in only the dice that you throw again: {count}").format(count=missing_face_count)
    return _("Choose a row, or roll again"), _("Lock the dice that you keep, and tap in only the others.")


def format_die(die_index: int, face: int) -> str:
    """Return the label of the die at the zero-based `die_index`, numbered to match its keyboard shortcut."""
    return _("Die {number}: {face}").format(number=die_index + 1, face=face)


def format_dice(view: GameView) -> str:
    """Return screen-reader text for the faces, the kept dice and the rolls left in `view`."""
    visible_faces = view.dice or (*view.kept_faces, *view.typed_faces)
    sentences = [
        _("Dice") + f": {format_faces(visible_faces)}" if visible_faces else _("The dice aren’t thrown yet"),
        _("Kept: {dice}").format(dice=format_faces(view.kept_faces)) if view.kept_faces else "",
        format_rolls_left(view),
    ]
    return ". ".join(filter(None, sentences))


def format_row(row_id: str, scorecard: Scorecard, available_points: int | None) -> str:
    points = scorecard.points_by_row.get(row_id, available_points)
    status_text = _("written") if row_id in scorecard.points_by_row else _("open")
    return (
        player_text.format_row_name(row_id, scorecard.rules)
        + ("" if points is None else f": {points}")
        + f", {status_text}"
    )


def format_scorecard(seat: SeatView, row_scores: Mapping[str, int]) -> str:
    """Return screen-reader text for the scorecard of `seat`, listing `row_scores` first."""
    scoring_row_texts = [
        f"{player_text.format_row_name(row_id, seat.scorecard.rules)} {points}"
        for row_id, points in row_scores.items()
        if points
    ]
    other_open_row_names = [
        player_text.format_row_name(open_row.id, seat.scorecard.rules)
        for open_row in seat.scorecard.open_rows
        if not row_scores.get(open_row.id)
    ]
    sentences = [
        format_seat_name(seat),
        _("These dice give") + ": " + ", ".join(scoring_row_texts) if scoring_row_texts else "",
        (_("Also open") if scoring_row_texts else _("Open rows")) + ": " + ", ".join(other_open_row_names)
        if other_open_row_names
        else "",
        _format_line_values(seat, include_open_rows=False),
        _("Bonus") + f": {scorecard_text.format_bonus_pace(seat.scorecard, seat.is_final)}",
    ]
    return ". ".join(filter(None, sentences))


def format_scorecard_narration(seat: SeatView) -> str:
    return f"{format_seat_name(seat)}. {_format_line_values(seat, include_open_rows=True)}"


def format_wrong_column_error(seat: SeatView) -> str:
    return _("That is {name}’s column. Press your own, or the row’s name.").format(name=format_seat_name(seat))


def format_standings(seats: Sequence[SeatView]) -> str:
    ranked_seats = sorted(
        (seat for seat in seats if not (seat.has_dropped_out or seat.is_unranked)), key=lambda seat: seat.rank
    )
    return _("Total") + ": " + ", ".join(f"{format_seat_name(seat)} {seat.total}" for seat in ranked_seats)


def _format_line_values(seat: SeatView, include_open_rows: bool) -> str:
    line_texts = (
        f"{title}: {scorecard_text.format_spoken_cell(line_id, seat)}"
        for line_id, title in scorecard_text.format_line_names([seat]).items()
        if include_open_rows or scorecard_text.format_cell(line_id, seat)
    )
    return ", ".join(line_texts)
