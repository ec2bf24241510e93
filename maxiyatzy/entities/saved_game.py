"""A game with the metadata that is stored with it."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from typing import NamedTuple

from maxiyatzy.entities.people import PeopleById, resolve_players
from maxiyatzy.rules import challenge_token
from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.game_log import Challenge, GameLog, Player
from maxiyatzy.rules.state import GameState


class GameProgress(NamedTuple):
    """A game's serialized moves and the bit mask of the seats that received advice."""

    moves: str = ""
    assisted_mask: int = 0  # one bit per seat

    def starts_with(self, other_progress: "GameProgress") -> bool:
        """Return whether `moves` equals or extends the moves of `other_progress`."""
        return not other_progress.moves or f"{self.moves}\n".startswith(f"{other_progress.moves}\n")


class HintedRoll(NamedTuple):
    """Identifies a roll for which the coach gave advice. The identity is stable across an undo."""

    seat: int
    turn: int
    roll: int

    @classmethod
    def from_state(cls, state: GameState) -> "HintedRoll":
        return cls(state.current_seat, state.turn, state.rolls_made)


class ChallengeReply(NamedTuple):
    """A friend's result on the same seed. `token` is anonymized, so that `name` can be erased separately."""

    name: str
    total: int
    token: str


@dataclass(frozen=True)
class StorageSlot:
    """A game's database id and last known revision. `SaveFile.slots` holds the last written values."""

    id: str = field(default_factory=lambda: secrets.token_hex(8))
    revision: int = 0
    progress: GameProgress = field(default_factory=GameProgress)
    is_replay: bool = False  # the save file shows that the seed was played in another game
    is_deleted: bool = False  # deleted by another process, so it is never written again
    handle: object = field(default_factory=object)  # identity that survives every write, even if `id` changes


@dataclass(frozen=True)
class SavedGame:
    """A game log and the metadata stored with it."""

    log: GameLog
    kept: tuple[bool, ...]  # retained after a row is scored, so that an undo restores it
    started_at: str
    finished_at: str | None = None
    assisted_seats: frozenset[int] = frozenset()  # seats that received the coach's advice
    slot: StorageSlot = field(default_factory=StorageSlot, compare=False)
    hinted_rolls: frozenset[HintedRoll] = frozenset()
    replies: tuple[ChallengeReply, ...] = field(default=(), compare=False)  # on its dice, when the game was read

    @property
    def id(self) -> str:
        return self.slot.id

    @property
    def players(self) -> tuple[Player, ...]:
        return self.log.setup.players

    @property
    def seed(self) -> int:
        return self.log.setup.seed

    @property
    def is_started(self) -> bool:
        return bool(self.log.moves)

    @property
    def is_replay(self) -> bool:
        """Whether the game is ineligible for records."""
        setup = self.log.setup
        return setup.is_replay or self.slot.is_replay or not setup.kind.is_record_eligible

    @property
    def progress(self) -> GameProgress:
        return GameProgress("\n".join(map(str, self.log.moves)), sum(1 << seat for seat in self.assisted_seats))

    @property
    def shareable_challenge(self) -> Challenge | None:
        """The game as a `Challenge`, or None unless it is a finished solo game with generated dice."""
        log = self.log
        if not log.state.is_finished or len(log.setup.players) > 1 or log.setup.real_dice:
            return None
        return Challenge(log, bool(self.assisted_seats or log.state.seating.assisted_seats))

    def was_hinted(self, state: GameState) -> bool:
        """Return whether the coach may have advised on the roll in `state`.

        Formats before 7 didn't store hints, so every move of an assisted seat in such a game counts as hinted.
        """
        is_hint_history_missing = state.current_seat in self.assisted_seats and all(
            hinted_roll.seat != state.current_seat for hinted_roll in self.hinted_rolls
        )
        return is_hint_history_missing or HintedRoll.from_state(state) in self.hinted_rolls

    def is_same_game(self, other_game: "SavedGame") -> bool:
        """Return whether `other_game` has the same slot handle or id, regardless of its moves."""
        return self.slot.handle is other_game.slot.handle or self.id == other_game.id

    def with_current_identities(self, people_by_id: PeopleById) -> "SavedGame":
        """Return the game with each player's current name and id from `people_by_id`."""
        players = resolve_players(self.players, people_by_id)
        return self if players == self.players else replace(self, log=self.log.with_players(players))

    def load_game(self) -> "SavedGame":
        """Return `self`, for interface compatibility with `RawGame`."""
        return self


def format_timestamp(instant: datetime) -> str:
    return instant.astimezone(timezone.utc).isoformat(timespec="microseconds")


def parse_local_time(timestamp: str) -> datetime:
    """Parse an ISO 8601 `timestamp` and convert it to local time.

    A year outside 1971 to 2999, which only a wrong clock produces, is left unconverted, because the conversion fails on
    Windows.
    """
    instant = datetime.fromisoformat(timestamp)
    return instant.astimezone() if 1970 < instant.year < 3000 else instant


def decode_reply(reply: ChallengeReply) -> Challenge | None:
    """Return the friend's game in `reply` with their name restored, or None if the token is corrupt."""
    with suppress(MalformedError):
        friend_challenge = challenge_token.decode_challenge(reply.token)
        return replace(friend_challenge, log=friend_challenge.log.with_players((Player(reply.name),)))
    return None
