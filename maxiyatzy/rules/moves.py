"""Move types and their one-line text form in the save file."""

import re
from dataclasses import dataclass
from functools import lru_cache

from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.rows import Dice


@dataclass(frozen=True)
class Roll:
    """Rolls every die that isn't `kept`. `faces` holds the results of the rolled dice, left to right."""

    kept: tuple[bool, ...]
    faces: Dice

    def __str__(self) -> str:
        rolled_faces = iter(self.faces)
        return "roll " + "".join("-" if is_kept else str(next(rolled_faces)) for is_kept in self.kept)


@dataclass(frozen=True)
class Score:
    """Scores the current dice in `row` and ends the turn."""

    row: str
    unrecorded_rolls: int = 0  # real dice only: rolls used in the turn whose faces were not entered

    def __str__(self) -> str:
        return f"score {self.row}" + (f" {self.unrecorded_rolls}" if self.unrecorded_rolls else "")


@dataclass(frozen=True)
class ManualScore:
    """Records a whole real-dice turn by its row, points and roll count, without faces.

    `seat` takes the turn from the current seat. If it is None, the move is the current seat's.
    """

    row: str
    points: int
    rolls: int = 1
    is_joker: bool = False
    seat: int | None = None

    def __str__(self) -> str:
        seat_suffix = "" if self.seat is None else f" seat {self.seat}"
        return f"give {self.row} {self.points} {self.rolls}" + " joker" * self.is_joker + seat_suffix


@dataclass(frozen=True)
class CorrectScore:
    """Replaces the entry in `old_row` with `points` in `row`, which is the same row or an open one."""

    seat: int
    old_row: str
    row: str
    points: int
    is_joker: bool = False

    def __str__(self) -> str:
        return f"correct {self.seat} {self.old_row} {self.row} {self.points}" + " joker" * self.is_joker


@dataclass(frozen=True)
class EraseScore:
    """Reopens `row`, which a `ManualScore` of `rolls` rolls filled, and takes that turn out of the saved rolls."""

    seat: int
    row: str
    rolls: int = 0  # 0 in a command, until the validator has looked it up

    def __str__(self) -> str:
        return f"erase {self.seat} {self.row} {self.rolls}"


@dataclass(frozen=True)
class CorrectRollCount:
    """Corrects the roll count of the turn that scored `row`, which changes the saved rolls.

    Only games stored in save formats before 9 contain it.
    """

    seat: int
    row: str
    old_rolls: int
    rolls: int

    @property
    def saved_roll_change(self) -> int:
        return self.old_rolls - self.rolls

    def __str__(self) -> str:
        return f"recount {self.seat} {self.row} {self.old_rolls} {self.rolls}"


@dataclass(frozen=True)
class CorrectSavedRolls:
    """Corrects the saved rolls of `seat` by the difference between `count` and `old_count`."""

    seat: int
    old_count: int
    count: int

    @property
    def saved_roll_change(self) -> int:
        return self.count - self.old_count

    def __str__(self) -> str:
        return f"saved {self.seat} {self.old_count} {self.count}"


@dataclass(frozen=True)
class SwapSeats:
    """Exchanges the positions of two seats in the turn order. Their seat numbers, and so their dice, don't change."""

    seat: int
    other_seat: int

    def __str__(self) -> str:
        return f"swap {self.seat} {self.other_seat}"


@dataclass(frozen=True)
class EndEarly:
    """Ends the game early. The standings are those after `round_count` rounds, by default all completed rounds."""

    round_count: int = 0

    def __str__(self) -> str:
        return f"end {self.round_count}" if self.round_count else "end"


@dataclass(frozen=True)
class Join:
    """A move that adds the next player in `GameSetup.players`, with an empty scorecard."""

    def __str__(self) -> str:
        return "join"


@dataclass(frozen=True)
class Leave:
    """Removes `seat` from the turn order. Its scorecard is retained."""

    seat: int

    def __str__(self) -> str:
        return f"leave {self.seat}"


@dataclass(frozen=True)
class Rejoin:
    """Returns a departed `seat` to the turn order with its existing scorecard."""

    seat: int

    def __str__(self) -> str:
        return f"back {self.seat}"


@dataclass(frozen=True)
class SetSubstitute:
    """Assigns a substitute bot of level `bot` to a human's seat. An empty `bot` restores human control."""

    seat: int
    bot: str = ""

    def __str__(self) -> str:
        return f"hand {self.seat} {self.bot}".rstrip()


TurnMove = Roll | Score | ManualScore
SeatChange = Join | Leave | Rejoin | SetSubstitute | SwapSeats
Correction = CorrectScore | EraseScore | CorrectRollCount | CorrectSavedRolls
AdminMove = Correction | EndEarly | SeatChange  # allowed during any turn
Move = TurnMove | AdminMove


@lru_cache(1 << 14)  # listing all games parses about a million moves, mostly duplicates
def parse_move(move_text: str) -> Move:
    """Parse `move_text`, the `str` form of a move. Raises `MalformedError` if it is invalid."""
    if match := re.fullmatch(r"roll ([1-6-]+)", move_text):
        return Roll(tuple([character == "-" for character in match[1]]), tuple(map(int, match[1].replace("-", ""))))
    if match := re.fullmatch(r"score (\w+)(?: ([0-9]{1,2}))?", move_text):
        return Score(match[1], int(match[2] or 0))
    if match := re.fullmatch(r"give (\w+) ([0-9]{1,3}) ([0-9]{1,2})( joker)?(?: seat ([0-7]))?", move_text):
        return ManualScore(match[1], int(match[2]), int(match[3]), bool(match[4]), int(match[5]) if match[5] else None)
    if match := re.fullmatch(r"correct ([0-7]) (\w+) (\w+) ([0-9]{1,3})( joker)?", move_text):
        return CorrectScore(int(match[1]), match[2], match[3], int(match[4]), bool(match[5]))
    if match := re.fullmatch(r"erase ([0-7]) (\w+) ([0-9]{1,2})", move_text):
        return EraseScore(int(match[1]), match[2], int(match[3]))
    if match := re.fullmatch(r"(leave|back) ([0-7])", move_text):
        return Leave(int(match[2])) if match[1] == "leave" else Rejoin(int(match[2]))
    if match := re.fullmatch(r"hand ([0-7])(?: (\w+))?", move_text):
        return SetSubstitute(int(match[1]), match[2] or "")
    if match := re.fullmatch(r"recount ([0-7]) (\w+) ([0-9]{1,2}) ([0-9]{1,2})", move_text):
        return CorrectRollCount(int(match[1]), match[2], int(match[3]), int(match[4]))
    if match := re.fullmatch(r"saved ([0-7]) ([0-9]{1,2}) ([0-9]{1,2})", move_text):
        return CorrectSavedRolls(*map(int, match.groups()))
    if match := re.fullmatch(r"swap ([0-7]) ([0-7])", move_text):
        return SwapSeats(*map(int, match.groups()))
    if match := re.fullmatch(r"end(?: ([0-9]{1,2}))?", move_text):
        return EndEarly(int(match[1] or 0))
    if move_text == str(Join()):
        return Join()
    raise MalformedError(f"not a move: {move_text[:40]!r}")
