"""The phases of a turn."""

from enum import Enum, auto


class Phase(Enum):
    """The stage of the current roll, which determines the commands that are accepted."""

    CHOOSING = auto()  # the player can grab, keep, score or undo
    SHAKING = auto()  # the dice are grabbed
    ROLLING = auto()  # the roll is determined and saved, but the dice are still moving
    OVER = auto()

    @property
    def has_moving_dice(self) -> bool:
        return self in (Phase.SHAKING, Phase.ROLLING)
