"""A stored game whose moves haven't been replayed yet."""

import re
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

from maxiyatzy.entities.people import PeopleById, resolve_players
from maxiyatzy.entities.saved_game import (
    ChallengeReply,
    GameProgress,
    HintedRoll,
    SavedGame,
    StorageSlot,
)
from maxiyatzy.rules import challenge_token, ruleset_text
from maxiyatzy.rules.game_log import GameLog, GameSetup, Player
from maxiyatzy.rules.moves import parse_move


@dataclass(frozen=True)
class UnreadableGame:
    """A stored game that fails validation or replay. Its rows are left unchanged in the file."""

    id: str
    cause: str

    def load_game(self) -> "UnreadableGame":
        return self


@dataclass(frozen=True, eq=False)
class RawGame:
    """A game's database rows, validated except for the moves. Replaying is slow, so `load_game` does it lazily."""

    row: tuple[Any, ...]
    players: tuple[Player, ...]
    replies: tuple[ChallengeReply, ...] = ()

    @property
    def id(self) -> str:
        return str(self.row[0])

    @property
    def seed(self) -> int:
        return int(self.row[3])

    @property
    def is_started(self) -> bool:
        return bool(self.row[4])

    def with_current_identities(self, people_by_id: PeopleById) -> "RawGame":
        players = resolve_players(self.players, people_by_id)
        return self if players == self.players else replace(self, players=players)

    def load_game(self) -> SavedGame | UnreadableGame:
        return self._loaded_game

    @cached_property
    def _loaded_game(self) -> SavedGame | UnreadableGame:
        try:
            return _parse_game(self.row, self.players, self.replies)
        except (ValueError, OverflowError) as error:
            return build_unreadable_game(self.row, error)


AnyGame = SavedGame | RawGame


def build_unreadable_game(game_row: tuple[Any, ...], error: Exception) -> UnreadableGame:
    return UnreadableGame(str(game_row[0])[:40], str(error)[:120])


def _parse_game(
    game_row: tuple[Any, ...], players: tuple[Player, ...], replies: tuple[ChallengeReply, ...]
) -> SavedGame:
    game_id, revision, rules_id, seed, moves_text, keep_mask_text, started_at, finished_at, *other_columns = game_row
    day_text, assisted_mask, is_replay, uses_real_dice, token, hinted_rolls_text = other_columns
    daily_date = date.fromisoformat(day_text) if day_text else None
    rules = ruleset_text.parse_ruleset(rules_id)
    received_challenge = challenge_token.decode_challenge(token) if token else None
    if received_challenge:
        challenge_setup = received_challenge.log.setup
        if (challenge_setup.rules, challenge_setup.seed) != (rules, seed) or len(players) != 1:
            raise ValueError("its challenge is of another game")
    setup = GameSetup(rules, players, seed, daily_date, bool(is_replay), bool(uses_real_dice), received_challenge)
    log = GameLog.from_moves(setup, tuple(map(parse_move, moves_text.splitlines())))
    if log.state.is_finished != bool(finished_at):
        raise ValueError("its moves don't end where the game did")
    slot = StorageSlot(game_id, revision, GameProgress(moves_text, assisted_mask))
    assisted_seats = frozenset(seat for seat in range(len(players)) if assisted_mask >> seat & 1)
    hinted_rolls = frozenset(
        HintedRoll(*map(int, match_groups)) for match_groups in re.findall(r"(\d):(\d\d?):(\d\d?)", hinted_rolls_text)
    )
    keep_mask = tuple(digit == "1" for digit in keep_mask_text)
    return SavedGame(log, keep_mask, started_at, finished_at, assisted_seats, slot, hinted_rolls, replies)
