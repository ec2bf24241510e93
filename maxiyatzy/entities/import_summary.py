"""The limits, the progress and the result of an import."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from enum import Enum
from typing import NamedTuple

from maxiyatzy.entities.saved_game import SavedGame, parse_local_time

EXPORT_SUFFIX = ".maxiyatzy"
MAX_IMPORT_SIZE_MB = 500
MAX_CSV_SIZE_MB = 20
MAX_CSV_NAMES = 200
ProgressCallback = Callable[[int, int], object]  # receives the counts of processed games and of all games


def ignore_progress(_processed_count: int, _total_count: int) -> None:
    return


class ImportErrorCode(Enum):
    """The reason why an import file is rejected."""

    INACCESSIBLE = "it can't be read"
    TOO_LARGE = f"it is over {MAX_IMPORT_SIZE_MB} MB"
    NOT_A_SAVE_FILE = "it is not a Maxi Yatzy export or save, nor a CSV file with the columns date, name and total"
    CORRUPT = "it is damaged or cut short"
    UNSUPPORTED_VERSION = "it needs a newer version of the game"
    CSV_TOO_LARGE = f"it is not a Maxi Yatzy export or save, and a CSV file may have {MAX_CSV_SIZE_MB} MB at most"
    NOT_UTF_8 = "it is not a Maxi Yatzy export or save, nor UTF-8 text; save a spreadsheet as CSV UTF-8"
    TOO_MANY_NAMES = f"it has more than {MAX_CSV_NAMES} different names"
    INVALID_DATE = "the date is not a past day such as 2019-12-24"
    AMBIGUOUS_DATE = "the day and the month can't be told apart; write the dates as 2019-12-24"
    INVALID_NUMBER = "the points are not a whole number such as 312"
    INVALID_VALUE = "there is no such rule set or bot"
    MISSING_NAME = "the name is missing"
    AMBIGUOUS_GAME = "the rows of this date don't divide into games; number the games in a column called game"
    DUPLICATE_NAME = "one game has the same name twice"


class ImportRejectedError(Exception):
    """Raised when an import file is rejected. No data has been imported."""

    def __init__(self, error_code: ImportErrorCode, detail: str = "", line_number: int = 0) -> None:
        """`line_number` is that of a CSV file's invalid row, whose value is then in `detail`."""
        location = f"line {line_number}: " if line_number else ""
        super().__init__(location + (f"{error_code.value} ({detail})" if detail else error_code.value))
        self.error_code = error_code
        self.detail = detail
        self.line_number = line_number


class GameLabel(NamedTuple):
    """The date and player names that identify a game in the import summary."""

    day: date
    player_names: tuple[str, ...]

    @classmethod
    def from_game(cls, game: SavedGame) -> "GameLabel":
        day = game.log.setup.day or parse_local_time(game.started_at).date()
        return cls(day, tuple(player.name for player in game.players))


class NameChange(NamedTuple):
    """A change of a person's name, caused by a rename, a disambiguating suffix or a merge."""

    person_id: str
    old_name: str
    new_name: str
    is_imported: bool  # the import has added the person


class IdentityQuestion(NamedTuple):
    """An unmatched person with a default name, who may be one of `candidate_ids` from the other save file."""

    person_id: str
    name: str  # before the import
    is_imported: bool
    candidate_ids: tuple[str, ...]


@dataclass
class ImportSummary:
    """The games and people that an import added or modified."""

    added_game_count: int = 0
    known_game_count: int = 0  # games in a CSV file that the save has already
    extended_game_count: int = 0  # local games to which the import added moves
    diverged_games: list[GameLabel] = field(default_factory=list)  # games of which both copies were kept
    restored_games: list[GameLabel] = field(default_factory=list)  # games that had been deleted locally
    new_game_ids: dict[str, str] = field(default_factory=dict)  # by old id, for local copies whose id has changed
    added_person_count: int = 0
    restored_person_names: list[str] = field(default_factory=list)  # people who had been deleted locally
    name_changes: list[NameChange] = field(default_factory=list)
    identity_questions: list[IdentityQuestion] = field(default_factory=list)


@dataclass
class ImportReport:
    """The progress and result of an import. The writer thread updates it while other threads read it."""

    processed_game_count: int = 0
    total_game_count: int = 0
    summary: ImportSummary = field(default_factory=ImportSummary)
    error: ImportRejectedError | None = None
