"""Game events, which drive animation, sound and celebrations."""

from dataclasses import dataclass

from maxiyatzy.common.geometry import Point
from maxiyatzy.rules.rows import Dice


@dataclass(frozen=True)
class DiceGrabbed:
    """The player has picked up the unkept dice."""


@dataclass(frozen=True)
class GrabCancelled:
    """The player has released the dice without throwing."""


@dataclass(frozen=True)
class DiceThrown:
    """The unkept dice have been thrown. `faces` is provided only so that the animation can land on them."""

    faces: Dice
    velocity: Point | None


@dataclass(frozen=True)
class DiceLanded:
    """The dice are at rest, and the roll is committed."""

    dice: Dice


@dataclass(frozen=True)
class FacesTyped:
    """The faces entered so far for a real-dice roll have changed. `faces` is empty if all were deleted."""

    faces: Dice


@dataclass(frozen=True)
class KeepToggled:
    """A die has been kept or released."""

    die: int
    is_kept: bool


@dataclass(frozen=True)
class RowScored:
    """A row has been scored."""

    seat: int
    row: str
    points: int
    is_manual: bool = False  # entered as points, without dice


@dataclass(frozen=True)
class RivalScored:
    """Reports the row that the challenge's sender scored in the turn that has just ended."""

    row_scored: RowScored


@dataclass(frozen=True)
class SavedRollsCorrected:
    """The saved rolls of `seat` have been corrected."""

    seat: int


@dataclass(frozen=True)
class ScoreCorrected:
    """A scored row has been corrected."""

    seat: int
    row: str
    points: int


@dataclass(frozen=True)
class SeatsChanged:
    """A player has joined, left, moved or been renamed, or a substitute bot has been assigned or removed."""


@dataclass(frozen=True)
class BonusEarned:
    """The row just scored has raised the upper sum to the bonus threshold."""

    seat: int
    points: int


@dataclass(frozen=True)
class JokerBonusEarned:
    """The row just scored was a joker that earned the joker bonus."""

    seat: int
    points: int


@dataclass(frozen=True)
class TurnStarted:
    """A new turn has started. In a solo game `seat` is unchanged."""

    seat: int


@dataclass(frozen=True)
class GameFinished:
    """The game has finished."""


@dataclass(frozen=True)
class ScoreUndone:
    """A human's row has been reopened, by an erasure or by an undo, which also restores its dice."""

    seat: int
    row: str


@dataclass(frozen=True)
class CorrectionUndone:
    """The latest correction has been removed."""


@dataclass(frozen=True)
class GameReplaced:
    """A different game has become the active game."""


@dataclass(frozen=True)
class SeatReclaimed:
    """The seat of `person` has returned from remote to local control."""

    person: str


@dataclass(frozen=True)
class EraseStarted:
    """All games and people are about to be erased."""


Event = (
    DiceGrabbed
    | GrabCancelled
    | DiceThrown
    | DiceLanded
    | FacesTyped
    | KeepToggled
    | RowScored
    | RivalScored
    | ScoreCorrected
    | SavedRollsCorrected
    | SeatsChanged
    | BonusEarned
    | JokerBonusEarned
    | TurnStarted
    | GameFinished
    | ScoreUndone
    | CorrectionUndone
    | GameReplaced
    | SeatReclaimed
    | EraseStarted
)
