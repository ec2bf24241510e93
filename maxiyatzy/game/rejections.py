"""Reasons for rejecting a command. `player_text.format_rejection` localizes them."""

from dataclasses import dataclass, field
from enum import Enum, auto

from maxiyatzy.rules.blunders import Blunder
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.solver.advice import Advice
from maxiyatzy.solver.choices import Choice


class RejectionCode(Enum):
    """A rejection reason that is not a rule violation."""

    DICE_IN_PLAY = auto()
    NOT_YOUR_TURN = auto()
    REMOTE_TURN = auto()
    SEAT_TAKEN = auto()
    DICE_NOT_GRABBED = auto()
    NO_SUCH_DIE = auto()
    NO_SUCH_ROW = auto()
    NOTHING_TO_UNDO = auto()
    DAILY_RESULT_IS_FINAL = auto()
    HINTS_NOT_ALLOWED = auto()
    NO_COACH = auto()
    NOT_IN_TUTORIAL_SCRIPT = auto()
    ADVICE_PENDING = auto()
    DICE_ARE_REAL = auto()
    REQUIRES_REAL_DICE = auto()
    NO_FACES_YET = auto()
    ROLL_INCOMPLETE = auto()
    NO_FACE_TO_DELETE = auto()
    SOLO_ONLY = auto()
    ALREADY_SEATED = auto()
    TOO_MANY_CHANGES = auto()
    STALE = auto()
    NOT_YOUR_SEAT = auto()
    SEAT_IS_BOT = auto()
    NAME_USED_BY_BOT = auto()
    NO_NAME = auto()
    SEAT_HAS_MOVED = auto()
    SCORECARD_IS_FULL = auto()
    GAME_NOT_OVER = auto()
    ROLL_COUNT_REQUIRED = auto()  # resend `ScoreRow` with `rolls` set


@dataclass(frozen=True)
class ConfirmationRequired:
    """The move is legal, but is applied only if the command is repeated."""

    choice: Choice
    scores_zero: bool = False
    blunder: Blunder | None = None
    advice: Advice | None = field(default=None, compare=False)  # set if the coach warns against the move


class IneligibilityCause(Enum):
    """An action that removes a scorecard from the regular records."""

    HINT = auto()
    UNDO_AFTER_REVIEW = auto()
    UNDO_AFTER_RIVAL = auto()
    LEAVING = auto()
    LEAVING_WITH_DICE = auto()
    SUBSTITUTE_BOT = auto()


@dataclass(frozen=True)
class EligibilityWarning:
    """The command is legal, but the sender must confirm its effect on the named player's record eligibility."""

    cause: IneligibilityCause
    player_name: str


RejectionReason = RuleViolation | RejectionCode | ConfirmationRequired | EligibilityWarning


@dataclass(frozen=True)
class Rejection:
    """The result of a command that was not applied."""

    reason: RejectionReason
