"""Reconciles the local and the imported copies of one game.

A copy replaces another only if its moves extend the other copy's moves. The primary copy has the game's original id,
and is the only copy that can count for the records; the other copies are replays. Every choice is symmetric in the
local and the imported file, so that two devices converge.
"""

import itertools
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.moves import ManualScore, Score
from maxiyatzy.storage import games


@dataclass(frozen=True)
class GameCopy:
    """One stored copy of a game, with the columns that `SavedGame` omits."""

    game: SavedGame
    last_written: str  # ISO 8601 timestamp
    saved_order: int
    seat_names: tuple[str, ...]  # as they were when the game was played
    accuracies: tuple[float | None, ...]  # by seat; empty while the game is unfinished

    @property
    def is_primary(self) -> bool:
        return self.game.id == games.get_original_id(self.game.id)


@dataclass(frozen=True)
class Branch:
    """One move history of a game: its `local` and `imported` copies, and their `merged` result."""

    merged: GameCopy
    local: GameCopy | None = None
    imported: GameCopy | None = None

    @property
    def copies(self) -> list[GameCopy]:
        return [game_copy for game_copy in (self.local, self.imported) if game_copy]

    @property
    def primary_copies(self) -> list[GameCopy]:
        return [game_copy for game_copy in self.copies if game_copy.is_primary]


def build_branches(
    local_copies: Sequence[GameCopy], imported_copies: Sequence[GameCopy], deleted_person_ids: Container[str]
) -> list[Branch]:
    """Pair `local_copies` with `imported_copies` one to one, and return a `Branch` for each pair.

    Two copies can pair if `_merge_copies` merges them. An unpaired copy gets its own branch. `deleted_person_ids` are
    the people who were deleted from the local or the imported file, where their seats became guests.
    """
    paired_branches = [
        Branch(merged_copy, local_copy, imported_copy)
        for local_copy, imported_copy in itertools.product(local_copies, imported_copies)
        if (merged_copy := _merge_copies(local_copy, imported_copy, deleted_person_ids))
    ]
    unpaired_branches = [Branch(game_copy, local=game_copy) for game_copy in local_copies]
    unpaired_branches += [Branch(game_copy, imported=game_copy) for game_copy in imported_copies]
    branches: list[Branch] = []
    for candidate_branch in (*sorted(paired_branches, key=_compute_pair_priority), *unpaired_branches):
        assigned_copy_ids = {id(game_copy) for branch in branches for game_copy in branch.copies}
        if assigned_copy_ids.isdisjoint(map(id, candidate_branch.copies)):
            branches.append(candidate_branch)
    return branches


def choose_primary_branch(branches: Sequence[Branch], deleted_total: int | None) -> Branch | None:
    """Return the element of `branches` that keeps the original id, or None if none qualifies.

    A branch qualifies if it has a primary copy. The earliest `finished_at` takes precedence, or else the most scored
    rows. A branch that was ended early has the lowest priority, since it sets no record. `deleted_total` is the daily
    total of a deleted copy, or None. That total is final, so a branch must also have finished with `deleted_total` to
    qualify.
    """

    def compute_priority(branch: Branch) -> tuple[bool, bool, str, int]:
        game = branch.merged.game
        has_ended_early = game.log.state.has_ended_early
        scored_row_count = sum(isinstance(move, Score | ManualScore) for move in game.log.moves)
        completed_at = "" if has_ended_early else game.finished_at or ""
        return has_ended_early, not game.finished_at, completed_at, -scored_row_count

    def has_deleted_total(game: SavedGame) -> bool:
        return bool(game.finished_at) and game.log.state.scorecard.total == deleted_total

    candidate_branches = [branch for branch in branches if branch.primary_copies]
    if deleted_total is not None:
        candidate_branches = [branch for branch in candidate_branches if has_deleted_total(branch.merged.game)]
    candidate_branches.sort(key=lambda branch: branch.primary_copies[0].last_written, reverse=True)  # the tie-breaker
    return min(candidate_branches, key=compute_priority, default=None)


def _compute_pair_priority(paired_branch: Branch) -> tuple[object, ...]:
    """Return the sort key of `paired_branch`.

    Equal move histories sort first, then equal ids, then the longest shared history.
    """
    local_game, imported_game = (game_copy.game for game_copy in paired_branch.copies)
    move_counts = sorted(len(game.log.moves) for game in (local_game, imported_game))
    move_texts = sorted(game.slot.progress.moves for game in (local_game, imported_game))
    return move_counts[0] != move_counts[1], local_game.id != imported_game.id, -move_counts[0], move_texts


def _merge_copies(local_copy: GameCopy, imported_copy: GameCopy, deleted_person_ids: Container[str]) -> GameCopy | None:
    """Merge `local_copy` and `imported_copy`, or return None if their moves or players diverge.

    The result is the copy with more moves, plus the other copy's hints and person ids.
    """

    def compute_recency(game_copy: GameCopy) -> tuple[int, str]:
        return len(game_copy.game.log.moves), "" if game_copy.game.finished_at else game_copy.last_written

    older_copy, newer_copy = sorted((imported_copy, local_copy), key=compute_recency)
    old_game, new_game = older_copy.game, newer_copy.game
    if not new_game.progress.starts_with(old_game.progress):
        return None
    players = _merge_players(old_game, new_game, deleted_person_ids)
    if players is None:
        return None
    # Removing a seat renumbers the later seats, but none that had moved in the shared history.
    unchanged_seats = range(len(players)) if len(players) == len(old_game.players) else old_game.log.move_seats
    setup = new_game.log.setup
    setup = replace(setup, players=players, challenge=setup.challenge or old_game.log.setup.challenge)
    is_same_history = old_game.log.moves == new_game.log.moves
    merged_game = replace(
        new_game,
        log=replace(new_game.log, setup=setup),
        finished_at=min(new_game.finished_at, old_game.finished_at or "")
        if is_same_history and new_game.finished_at
        else new_game.finished_at,
        assisted_seats=new_game.assisted_seats | {seat for seat in old_game.assisted_seats if seat in unchanged_seats},
        hinted_rolls=new_game.hinted_rolls
        | {hinted_roll for hinted_roll in old_game.hinted_rolls if hinted_roll.seat in unchanged_seats},
    )
    is_only_older_graded = is_same_history and not any(newer_copy.accuracies)
    return replace(
        newer_copy,
        game=merged_game,
        accuracies=older_copy.accuracies if is_only_older_graded else newer_copy.accuracies,
    )


def _merge_players(
    old_game: SavedGame, new_game: SavedGame, deleted_person_ids: Container[str]
) -> tuple[Player, ...] | None:
    """Return the players of `new_game`, restoring each guest from the same seat of `old_game`.

    A guest is restored only if the games have the same moves, the seat has moved in `old_game`, or its person is in
    `deleted_person_ids`. Returns None if the games have different players in a seat, unless both have the same
    `finished_at`, or `new_game` has more moves and reassigned the seat before its first move.
    """
    is_same_history = len(old_game.log.moves) == len(new_game.log.moves)
    old_identities, new_identities = (
        [(player.person, player.bot) for player in game.players] for game in (old_game, new_game)
    )
    if is_same_history and old_identities == new_identities:
        return new_game.players
    old_move_seats = old_game.log.move_seats
    if new_game.log.move_seats[: len(old_move_seats)] != old_move_seats or (
        is_same_history and len(old_game.players) != len(new_game.players)
    ):
        return None
    # Copies with the same finish timestamp can differ only in the people that each device has merged.
    is_same_finish = bool(old_game.finished_at) and old_game.finished_at == new_game.finished_at
    merged_players = list(new_game.players)
    for seat, (old_player, new_player) in enumerate(zip(old_game.players, new_game.players, strict=False)):
        if _is_guest(new_player):
            is_same_person = is_same_history or seat in old_move_seats or old_player.person in deleted_person_ids
            if old_player.person and is_same_person and old_identities[seat] not in new_identities:
                merged_players[seat] = replace(new_player, name=old_player.name, person=old_player.person)
            continue
        is_other_player = old_identities[seat] != new_identities[seat] and not _is_guest(old_player)
        if is_other_player and not is_same_finish and (is_same_history or seat in old_move_seats):
            return None
    return tuple(merged_players)


def _is_guest(player: Player) -> bool:
    return not (player.person or player.bot)
