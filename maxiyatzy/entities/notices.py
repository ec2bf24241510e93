"""The storage conditions that are reported to the player."""

from dataclasses import dataclass
from enum import Enum, auto


class NoticeCode(Enum):
    """The kind of storage condition that a notice reports."""

    CANNOT_SAVE = auto()
    CANNOT_READ = auto()
    DELETE_DELAYED = auto()
    RESTORE_DELAYED = auto()
    SAVING_RESUMED = auto()
    NEWER_FORMAT = auto()
    FILE_QUARANTINED = auto()
    FILE_MISSING = auto()
    UNREADABLE_GAME = auto()
    GAME_FORKED = auto()
    ENDED_IN_OTHER_WINDOW = auto()
    SEED_ALREADY_PLAYED = auto()
    FIRST_ATTEMPT_INVALIDATED = auto()
    CORRECTION_FAILED = auto()
    MERGE_FAILED = auto()
    BACKUP_FAILED = auto()
    BACKUP_ARCHIVED = auto()


@dataclass(frozen=True)
class Notice:
    """A notice code with its detail, which is a system error message or a file name."""

    code: NoticeCode
    detail: str = ""


class StorageError(Exception):
    """Raised when the save file is unusable. The message gives the cause."""
