"""Commands to the game. Mouse, touch, keyboard, gamepad and bots all send the same commands.

Moves that involve no dice are also used as commands.
"""

from dataclasses import dataclass

from maxiyatzy.common.geometry import Point
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.moves import (
    CorrectSavedRolls,
    CorrectScore,
    EndEarly,
    EraseScore,
    Leave,
    ManualScore,
    Rejoin,
    SetSubstitute,
    SwapSeats,
)


@dataclass(frozen=True)
class GrabDice:
    """Picks up the unkept dice for shaking."""


@dataclass(frozen=True)
class CancelGrab:
    """Releases the grabbed dice without throwing them."""


@dataclass(frozen=True)
class ThrowDice:
    """Throws the unkept dice."""

    velocity: Point | None = None  # in die widths per second; it never affects the faces


@dataclass(frozen=True)
class ToggleKeep:
    """Keeps or releases the die at index `die`."""

    die: int


@dataclass(frozen=True)
class ScoreRow:
    """Scores the current dice in `row`. A score of 0 must be confirmed by repeating the command."""

    row: str
    rolls: int | None = None  # real dice only: the turn's roll count, if only one roll was entered


@dataclass(frozen=True)
class RequestHint:
    """Requests the coach's advice on the current dice."""


@dataclass(frozen=True)
class Undo:
    """Reverts the last row scored by a human, and any bot turns after it."""


@dataclass(frozen=True)
class TypeFace:
    """Enters the face of one real die. The last face completes the roll."""

    face: int


@dataclass(frozen=True)
class DeleteLastFace:
    """Deletes the last entered face, even if it completed a roll."""


@dataclass(frozen=True)
class AddPlayer:
    """Adds `player` to the active game."""

    player: Player


@dataclass(frozen=True)
class ReplacePlayer:
    """Assigns `seat`, which must not have moved, to `player`."""

    seat: int
    player: Player


@dataclass(frozen=True)
class RemoveSeat:
    """Removes `seat`, which must not have moved."""

    seat: int


@dataclass(frozen=True)
class PlayAgain:
    """Requests a rematch after the game ends.

    From a remote player it counts as a vote, so that the result stays visible until everyone agrees.
    """


TurnCommand = (
    GrabDice | CancelGrab | ThrowDice | ToggleKeep | ScoreRow | RequestHint | TypeFace | DeleteLastFace | ManualScore
)
CorrectionCommand = CorrectScore | EraseScore | CorrectSavedRolls
SeatCommand = Leave | Rejoin | SetSubstitute | SwapSeats | CorrectionCommand | ReplacePlayer | RemoveSeat
AdminCommand = Undo | EndEarly | AddPlayer | SeatCommand  # allowed during any player's turn
Command = TurnCommand | AdminCommand | PlayAgain
