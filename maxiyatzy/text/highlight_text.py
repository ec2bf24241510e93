"""Formats a finished game's highlights as at most three lines."""

from collections.abc import Sequence

from maxiyatzy.common.i18n import _
from maxiyatzy.game import highlights
from maxiyatzy.game.view import SeatView
from maxiyatzy.rules.state import GameState
from maxiyatzy.text import player_text
from maxiyatzy.text.narration import format_seat_name


def format_highlights(final_state: GameState, seats: Sequence[SeatView]) -> list[str]:
    sentences = []
    if best_row := highlights.find_best_row(final_state):
        template = _("Best throw: {name}, with {points} {in_row}.")
        sentences.append(
            template.format(
                name=format_seat_name(seats[best_row.seat]),
                points=best_row.points,
                in_row=player_text.format_in_row_phrase(best_row.row, final_state.rules),
            )
        )
    if comeback := highlights.find_comeback(final_state):
        template = _("{name} was {points} behind after round {number}, and came back.")
        sentences.append(
            template.format(
                name=format_seat_name(seats[comeback.seat]), points=comeback.deficit, number=comeback.after_round
            )
        )
    return sentences


def format_luck_and_skill(luckiest_seat: SeatView, most_skilful_seat: SeatView | None) -> str:
    luck_text = _("{name} had the best luck.").format(name=format_seat_name(luckiest_seat))
    if most_skilful_seat is None:
        return luck_text
    if most_skilful_seat is luckiest_seat:
        return _("{name} had the best luck, and chose best too.").format(name=format_seat_name(luckiest_seat))
    return luck_text + " " + _("{name} chose best.").format(name=format_seat_name(most_skilful_seat))
