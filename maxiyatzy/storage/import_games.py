"""Imports the games of another save file. All copies of one game are merged together."""

import sqlite3
from dataclasses import dataclass, field, replace

from maxiyatzy.entities.import_summary import GameLabel, ImportErrorCode, ImportRejectedError, ImportSummary
from maxiyatzy.entities.people import GUEST_NAME, resolve_players
from maxiyatzy.entities.raw_game import RawGame, UnreadableGame
from maxiyatzy.entities.saved_game import SavedGame, StorageSlot
from maxiyatzy.rules.game_log import Player
from maxiyatzy.storage import attempts, daily_totals, game_copies, games, people, results
from maxiyatzy.storage.game_copies import Branch, GameCopy
from maxiyatzy.storage.import_people import PersonMapping


@dataclass
class GameImporter:
    """Merges games from `source` into `connection`, and records the changes in `summary`."""

    source: sqlite3.Connection
    connection: sqlite3.Connection
    person_mapping: PersonMapping
    summary: ImportSummary
    # The ids in `source` of copies that are stored under another local id. Their daily totals aren't imported.
    superseded_game_ids: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._people_by_id = people.read_people(self.connection)
        self._source_people_by_id = people.read_people(self.source)
        (self._max_saved_order,) = self.source.execute("SELECT max(CAST(saved_order AS INTEGER)) FROM games").fetchone()

    def import_game(self, original_id: str) -> int:
        """Merge every copy of the game `original_id`, and return the number of copies in `source`.

        Raises `ImportRejectedError` if a copy in `source` is invalid, or if the copies differ in seed or rule set.
        """
        raw_games = games.fetch_game_copies(self.source, original_id, self._source_people_by_id)
        local_raw_games = games.fetch_game_copies(self.connection, original_id, self._people_by_id)
        match raw_games, local_raw_games:
            case [RawGame() as raw_game], [] if raw_game.id == original_id and self._copy_new_game(raw_game):
                return 1
            case [RawGame() as raw_game], [RawGame() as local_game] if self._match_known_game(raw_game, local_game):
                return 1
        imported_copies = [self._read_imported_copy(raw_game.load_game()) for raw_game in raw_games]
        local_games = [raw_game.load_game() for raw_game in local_raw_games]
        local_copies = [_read_game_copy(self.connection, game) for game in local_games if isinstance(game, SavedGame)]
        setups = [game_copy.game.log.setup for game_copy in local_copies + imported_copies]
        if len({(setup.seed, setup.rules.id) for setup in setups}) > 1:
            raise ImportRejectedError(ImportErrorCode.CORRUPT, f"game {original_id} has the id of another game")
        started_copies = [game_copy for game_copy in imported_copies if game_copy.game.is_started]
        branches = game_copies.build_branches(local_copies, started_copies, self.person_mapping.deleted_person_ids)
        deleted_totals = (
            daily_totals.find_deleted_total(save_connection, original_id)
            for save_connection in (self.connection, self.source)
        )
        deleted_total = min((total for total in deleted_totals if total is not None), default=None)
        primary_branch = game_copies.choose_primary_branch(branches, deleted_total)
        self._update_summary(branches)
        slots = [_create_branch_slot(original_id, branch, branch is primary_branch, branches) for branch in branches]
        for branch, slot in zip(branches, slots, strict=True):
            self._remove_superseded_ids(branch, slot.id)
        is_primary_replay = any(game_copy.game.is_replay for branch in branches for game_copy in branch.primary_copies)
        for branch, slot in zip(branches, slots, strict=True):
            self._write_branch(branch, slot, is_replay=is_primary_replay or branch is not primary_branch)
        return len(imported_copies)

    def _copy_new_game(self, raw_game: RawGame) -> bool:
        """Copy the rows of `raw_game` if it is finished and has never been here, and return whether they were copied.

        The game is replayed only if its results aren't verified.
        """
        connection = self.connection
        players = self._map_players(raw_game.players)
        has_daily_total = connection.execute("SELECT 1 FROM days WHERE game = ?", (raw_game.id,)).fetchone()
        if has_daily_total or attempts.has_attempt(connection, raw_game) or not self._has_people(players):
            return False
        seat_results = results.read_verified_results(self.source, raw_game.id)
        if not seat_results:
            game = raw_game.load_game()
            if not isinstance(game, SavedGame) or not game.finished_at:
                return False
            seat_results = results.compute_results(game.log)
        seat_names = _read_seat_names(self.source, raw_game.id)
        stored_players = tuple(
            replace(player, name=name) if player.person and name not in (player.name, GUEST_NAME) else player
            for player, name in zip(players, seat_names, strict=True)
        )
        games.insert_raw_game(connection, RawGame(raw_game.row, stored_players))
        results.insert_results(connection, raw_game.id, seat_results)
        _add_accuracies(connection, raw_game.id, _read_accuracies(self.source, raw_game.id))
        self.summary.added_game_count += 1
        return True

    def _match_known_game(self, raw_game: RawGame, local_game: RawGame) -> bool:
        """Return whether `local_game` equals `raw_game` and has verified results. If so, add any missing accuracy."""
        is_known = (
            (raw_game.id, raw_game.row[2:]) == (local_game.id, local_game.row[2:])  # all but the revision
            and raw_game.id == games.get_original_id(raw_game.id)
            and self._map_players(raw_game.players) == local_game.players
            and results.read_verified_results(self.connection, local_game.id) is not None
        )
        if is_known:
            _add_accuracies(self.connection, local_game.id, _read_accuracies(self.source, raw_game.id))
        return is_known

    def _map_players(self, source_players: tuple[Player, ...]) -> tuple[Player, ...]:
        """Return `source_players` with their local person ids and names."""
        local_ids = self.person_mapping.local_ids
        players = tuple(
            replace(player, person=local_ids.get(player.person, player.person)) for player in source_players
        )
        return resolve_players(players, self._people_by_id)

    def _has_people(self, players: tuple[Player, ...]) -> bool:
        return all(player.person in self._people_by_id for player in players if player.person)

    def _read_imported_copy(self, game: SavedGame | UnreadableGame) -> GameCopy:
        """Return `game` as a `GameCopy` with local person ids. Raises `ImportRejectedError` if it is unreadable.

        `saved_order` is shifted below that of the local games.
        """
        if isinstance(game, UnreadableGame):
            raise ImportRejectedError(ImportErrorCode.CORRUPT, f"game {game.id}: {game.cause}")
        players = self._map_players(game.players)
        game_copy = _read_game_copy(self.source, replace(game, log=game.log.with_players(players)))
        return replace(game_copy, saved_order=game_copy.saved_order - self._max_saved_order)

    def _update_summary(self, branches: list[Branch]) -> None:
        summary = self.summary
        added_games = [branch.merged.game for branch in branches if not branch.local]
        summary.added_game_count += len(added_games)
        summary.extended_game_count += sum(
            branch.local.game.log.moves != branch.merged.game.log.moves for branch in branches if branch.local
        )
        if added_games and len(added_games) < len(branches):
            summary.diverged_games.append(GameLabel.from_game(added_games[0]))
        elif added_games and attempts.has_attempt(self.connection, added_games[0]):  # an attempt outlives its game
            summary.restored_games.append(GameLabel.from_game(added_games[0]))

    def _remove_superseded_ids(self, branch: Branch, game_id: str) -> None:
        """Record each id of a copy in `branch` that `game_id` replaces.

        An imported id is added to `superseded_game_ids`. A local id is added to `summary.new_game_ids`, and its game
        and `days` row are deleted.
        """
        if branch.imported and branch.imported.game.id != game_id:
            self.superseded_game_ids.add(branch.imported.game.id)
        if branch.local and (old_id := branch.local.game.id) != game_id:
            self.summary.new_game_ids[old_id] = game_id
            games.delete_game(self.connection, old_id)
            self.connection.execute("DELETE FROM days WHERE game = ?", (old_id,))

    def _write_branch(self, branch: Branch, slot: StorageSlot, is_replay: bool) -> None:
        """Store `branch.merged` in `slot`. If `branch.local` is up to date, it keeps its revision."""
        connection, local_copy, merged_copy = self.connection, branch.local, branch.merged
        log = merged_copy.game.log
        setup = replace(log.setup, is_replay=is_replay)
        game = replace(merged_copy.game, log=replace(log, setup=setup), slot=slot)
        if not local_copy or (local_copy.game.id, local_copy.game) != (game.id, game):
            games.delete_game(connection, game.id)
            games.upsert_game(connection, game)
            saved_order = (local_copy or merged_copy).saved_order
            connection.execute("UPDATE games SET saved_order = ? WHERE id = ?", (saved_order, game.id))
            seat_rows = [
                (name, game.id, seat) for seat, name in enumerate(merged_copy.seat_names) if name != GUEST_NAME
            ]
            connection.executemany("UPDATE seats SET name = ? WHERE game = ? AND seat = ? AND person != ''", seat_rows)
            results.write_results(connection, game)
        _add_accuracies(connection, game.id, merged_copy.accuracies)


def _create_branch_slot(original_id: str, branch: Branch, is_primary: bool, branches: list[Branch]) -> StorageSlot:
    """Return the `StorageSlot` for `branch`, whose id is `original_id` if `is_primary`.

    The revision exceeds that of every copy in `branches`, so that other processes detect the change.
    """
    revision = 1 + max(game_copy.game.slot.revision for other_branch in branches for game_copy in other_branch.copies)
    if is_primary:
        return StorageSlot(original_id, revision)
    if branch.local and not branch.local.is_primary:
        return StorageSlot(branch.local.game.id, revision)
    return StorageSlot(games.create_copy_id(original_id), revision)


def _read_game_copy(connection: sqlite3.Connection, game: SavedGame) -> GameCopy:
    query = "SELECT CAST(played AS TEXT), CAST(saved_order AS INTEGER) FROM games WHERE id = ?"
    last_written_at, saved_order = connection.execute(query, (game.id,)).fetchone()
    return GameCopy(
        game, last_written_at, saved_order, _read_seat_names(connection, game.id), _read_accuracies(connection, game.id)
    )


def _read_seat_names(connection: sqlite3.Connection, game_id: str) -> tuple[str, ...]:
    return tuple(
        name for (name,) in connection.execute("SELECT name FROM seats WHERE game = ? ORDER BY seat", (game_id,))
    )


def _read_accuracies(connection: sqlite3.Connection, game_id: str) -> tuple[float | None, ...]:
    query = "SELECT CASE WHEN accuracy <= 1 THEN accuracy END FROM results WHERE game = ? ORDER BY seat"
    return tuple(accuracy for (accuracy,) in connection.execute(query, (game_id,)))


def _add_accuracies(connection: sqlite3.Connection, game_id: str, accuracies: tuple[float | None, ...]) -> None:
    """Store each of `accuracies` whose seat in `game_id` has none."""
    connection.executemany(
        "UPDATE results SET accuracy = ? WHERE game = ? AND seat = ? AND accuracy IS NULL",
        [(accuracy, game_id, seat) for seat, accuracy in enumerate(accuracies)],
    )
