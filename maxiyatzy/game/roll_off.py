"""Chooses the starting player by a roll-off: each seat rolls one die, and tied leaders roll again."""

from itertools import count

from maxiyatzy.rules import dice_rng
from maxiyatzy.rules.rows import Dice


def simulate_roll_off(seed: int, player_count: int) -> tuple[Dice, ...]:
    """Return the faces that `seed` generates for each of `player_count` seats.

    The seat with the lexicographically greatest sequence starts.
    """
    rolls_by_seat: list[Dice] = [()] * player_count
    for attempt_index in count():
        leading_seats = [seat for seat, seat_rolls in enumerate(rolls_by_seat) if seat_rolls == max(rolls_by_seat)]
        if len(leading_seats) == 1 and attempt_index:
            break
        for seat in leading_seats:
            rolls_by_seat[seat] += (dice_rng.derive_face(seed, seat, 0, attempt_index, 0),)
    return tuple(rolls_by_seat)
