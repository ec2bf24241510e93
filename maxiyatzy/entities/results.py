"""The results of queries on the stored games."""

from collections.abc import Sequence
from datetime import date
from enum import Enum, auto
from typing import NamedTuple

from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.rules.game_log import Challenge, Player

FLAWLESS_ACCURACY = 0.998  # a loss of about one point in a game of Maxi Yatzy
TotalsByDay = dict[date, int | None]  # first-attempt totals; None unless finished on time and unassisted
PAST_GAMES_PER_PAGE = 200
SettingValue = str | int | bool


class SharedDice(NamedTuple):
    """The solo games on one seed and rule set."""

    finished_games: list[SavedGame]  # each local person's first
    unfinished_games: list[SavedGame]
    friend_results: list[Challenge]  # in the order pasted
    paste_timestamps: set[str]  # of the pastes that added a result


class Standing(NamedTuple):
    """One player's total, including any head start, and one-based rank."""

    player: Player
    total: int
    rank: int


class Achievement(Enum):
    """An achievement, ordered from easiest to hardest."""

    FIRST_GAME = auto()
    BONUS = auto()
    MAXI_YATZY = auto()
    MULTIPLAYER = auto()
    BEAT_EASY = auto()
    BEAT_MEDIUM = auto()
    BEAT_HARD = auto()
    BEAT_PERFECT = auto()
    HIGH_SCORE = auto()
    NO_ZERO = auto()
    WEEK_STREAK = auto()
    MANY_GAMES = auto()
    NO_MISTAKE = auto()


class DailyResult(NamedTuple):
    """One person's result for one day. `total` is None if only the puzzles were attempted."""

    total: int | None = None
    accuracy: float | None = None  # None until the game is graded
    is_late: bool = False
    puzzles_correct: int = 0
    puzzles_attempted: int = 0


class HeadToHead(NamedTuple):
    """The numbers of games in which one person ranked above, equal to and below another."""

    above: int
    level: int
    below: int


class SeriesTally(NamedTuple):
    """Cumulative wins and points of a series of games, indexed by the seats of its latest game."""

    game_count: int
    wins: list[int]
    points: list[int]


class PersonUsage(NamedTuple):
    """The games and opponents that a person has in the save file."""

    own_game_count: int  # solo, or with only bots and guests
    shared_game_count: int
    opponent_ids: set[str]


class ScoreCategory(NamedTuple):
    """The key by which results are grouped for comparison: rule set, dice type and assistance."""

    rules: str
    real_dice: bool = False
    is_assisted: bool = False


class BestScore(NamedTuple):
    """One entry in a list of best scores."""

    game_id: str
    seat: int
    name: str
    total: int
    day: str  # ISO 8601 date


class PlayerResult(NamedTuple):
    """One player's result in one game."""

    total: int
    bonus: int
    points: tuple[int, ...]  # per row, in scorecard order
    accuracy: float | None


class PastGameSummary(NamedTuple):
    """A summary of a finished game. On shared dice, `standings` includes the friends' results."""

    game_id: str
    rules: str
    day: str  # in ISO 8601: a daily game's date, or else the local date on which the game ended
    standings: list[Standing]
    is_assisted: bool = False
    is_replay: bool = False
    real_dice: bool = False
    is_daily: bool = False
    has_ended_early: bool = False
    is_entered: bool = False


def rank_totals(totals: Sequence[int]) -> list[int]:
    """Return the one-based rank of each of `totals`. Equal totals share a rank."""
    descending_totals = sorted(totals, reverse=True)
    return [1 + descending_totals.index(total) for total in totals]
