"""Per-seat status that can change during a game."""

from dataclasses import dataclass, replace

MAX_PLAYERS = 8
MAX_HEAD_START = 999
MAX_NAME_LENGTH = 20
BOT_LEVELS = ("easy", "medium", "hard", "perfect")


@dataclass(frozen=True)
class Seating:
    """The per-seat status of a game: turn order, departures, substitute bots, assistance and head starts."""

    departed_seats: frozenset[int] = frozenset()
    substitute_bots: tuple[str, ...] = ("",) * MAX_PLAYERS  # per seat: a bot level, or empty
    # Seats for which a substitute bot has moved, or that left mid-turn and could therefore see that turn's dice twice.
    assisted_seats: frozenset[int] = frozenset()
    head_starts: tuple[int, ...] = (0,) * MAX_PLAYERS  # per seat
    has_ended_early: bool = False
    # The rounds completed when a player last joined or rejoined, or after an early end, the rounds that count.
    completed_round_count: int = 0
    seat_order: tuple[int, ...] = tuple(range(MAX_PLAYERS))  # the seat at each position around the table
    opening_position: int = 0  # index in `seat_order` of the seat that plays first in each round

    def list_seats_from(self, position: int) -> tuple[int, ...]:
        """Return `seat_order` rotated to start at `position`."""
        return self.seat_order[position:] + self.seat_order[:position]

    def with_swapped_seats(self, seat: int, other_seat: int) -> "Seating":
        replacements = {seat: other_seat, other_seat: seat}
        return replace(self, seat_order=tuple(replacements.get(entry, entry) for entry in self.seat_order))

    def with_move_by(self, seat: int) -> "Seating":
        """Return the seating after a move by `seat`, which becomes assisted if it has a substitute bot."""
        return replace(self, assisted_seats=self.assisted_seats | {seat}) if self.substitute_bots[seat] else self
