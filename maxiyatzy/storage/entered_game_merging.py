"""Adds entered games to a save file. A game that the file has already, entered or played, isn't added again."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from maxiyatzy.entities.entered_game import EnteredGame
from maxiyatzy.entities.import_summary import (
    ImportErrorCode,
    ImportRejectedError,
    ImportSummary,
    ProgressCallback,
    ignore_progress,
)
from maxiyatzy.entities.people import (
    GUEST_NAME,
    PeopleById,
    Person,
    find_unused_colour,
    generate_person_id,
    normalize_name,
    resolve_player,
    resolve_players,
)
from maxiyatzy.rules.game_log import Player
from maxiyatzy.storage import entered_games, people
from maxiyatzy.storage.results import VALID_RESULT_SQL

_Seat = tuple[Player, int]  # a player as stored, and their total


class _StoredGame(NamedTuple):
    """A finished game that a new one may duplicate. `entered_id` is empty for a played game."""

    entered_id: str
    seats: list[_Seat]


class _DuplicateFinder:
    """Finds the stored game with the same date, players and totals. Each stored game is found only once."""

    def __init__(self, people_by_id: PeopleById) -> None:
        self._people_by_id = people_by_id
        self._games_by_key: dict[tuple[object, ...], list[_StoredGame]] = defaultdict(list)

    def add_played_games(self, connection: sqlite3.Connection) -> None:
        query = f"""SELECT game, (SELECT date(started, 'localtime') FROM games WHERE id = game), name, person, total
                    FROM results WHERE {VALID_RESULT_SQL} ORDER BY game, seat"""
        for (_, iso_date), rows in groupby(connection.execute(query), itemgetter(0, 1)):
            seats = [(Player(name, person=person_id), total) for *_, name, person_id, total in rows]
            game_key = (iso_date, *sorted(total for _, total in seats))
            self._games_by_key[game_key].append(_StoredGame("", seats))

    def add_entered_games(self, games: Iterable[EnteredGame]) -> None:
        for game in games:
            seats = list(zip(game.players, game.totals, strict=True))
            self._games_by_key[_build_key(game)].append(_StoredGame(game.id, seats))

    def pop_duplicate(self, game: EnteredGame) -> _StoredGame | None:
        candidates = self._games_by_key.get(_build_key(game), [])
        for index, candidate in enumerate(candidates):
            if all(self._has_seat(candidate, *seat) for seat in zip(game.players, game.totals, strict=True)):
                return candidates.pop(index)
        return None

    def _has_seat(self, game: _StoredGame, player: Player, total: int) -> bool:
        return any(self._is_same_player(player, other) for other, other_total in game.seats if other_total == total)

    def _is_same_player(self, *players: Player) -> bool:
        """Return whether the two `players` have a stored or current name in common. A guest may have been anyone."""
        first_names, second_names = (
            {normalize_name(player.name), normalize_name(resolve_player(player, self._people_by_id).name)}
            for player in players
        )
        return normalize_name(GUEST_NAME) in first_names | second_names or bool(first_names & second_names)


def add_games(
    connection: sqlite3.Connection,
    games: Sequence[EnteredGame],
    summary: ImportSummary,
    on_progress: ProgressCallback = ignore_progress,
) -> None:
    """Add the new ones of `games`, whose players are identified by name, and create a person for each new name.

    Raises `ImportRejectedError` if a new game has one person in two seats.
    """
    people_by_id = people.read_people(connection)
    finder = _DuplicateFinder(people_by_id)
    finder.add_played_games(connection)
    finder.add_entered_games(entered_games.iter_stored_games(connection))
    ids_by_name = {normalize_name(person.name): person.id for person in people_by_id.values() if person.is_active}
    for game_index, game in enumerate(games):
        on_progress(game_index + 1, len(games))
        if finder.pop_duplicate(game):
            summary.known_game_count += 1
            continue
        players: list[Player] = []
        for player in game.players:
            name_key = normalize_name(player.name)
            if player.bot or player.name == GUEST_NAME:
                players.append(player)
                continue
            if name_key not in ids_by_name:
                ids_by_name[name_key] = _create_person(connection, player.name)
                summary.added_person_count += 1
            if any(other.person == ids_by_name[name_key] for other in players):
                raise ImportRejectedError(ImportErrorCode.DUPLICATE_NAME, f"{player.name}, {game.started_at.date()}")
            players.append(replace(player, person=ids_by_name[name_key]))
        entered_games.insert_game(connection, replace(game, players=tuple(players)))
        summary.added_game_count += 1


def merge_games(
    source_connection: sqlite3.Connection, connection: sqlite3.Connection, local_ids: Mapping[str, str]
) -> int:
    """Add the entered games of `source_connection`, and return the number added.

    `local_ids` maps the source's person ids to local ids. A local guest's seat goes back to the person who has it in
    the source. An entered game that duplicates a played game, from either file, is dropped.
    """
    source_games = [
        replace(game, players=tuple(_map_player(player, local_ids) for player in game.players))
        for game in entered_games.iter_stored_games(source_connection)
    ]
    local_games = {game.id: game for game in entered_games.iter_stored_games(connection)}
    if not source_games and not local_games:
        return 0
    people_by_id = people.read_people(connection)
    played_finder, entered_finder = _DuplicateFinder(people_by_id), _DuplicateFinder(people_by_id)
    played_finder.add_played_games(connection)
    for game in local_games.values():
        if played_finder.pop_duplicate(game):
            entered_games.delete_game(connection, game.id)
    source_ids = {game.id for game in source_games}
    entered_finder.add_entered_games(game for game in local_games.values() if game.id not in source_ids)
    added_game_count = 0
    for game in source_games:
        if local_game := local_games.get(game.id):
            _restore_guests(connection, local_game, game, people_by_id)
        elif duplicate := entered_finder.pop_duplicate(game):
            _restore_guests(connection, local_games[duplicate.entered_id], game, people_by_id)
        elif not played_finder.pop_duplicate(game):
            entered_games.insert_game(connection, game)
            added_game_count += 1
    return added_game_count


def _map_player(player: Player, local_ids: Mapping[str, str]) -> Player:
    person_id = local_ids.get(player.person, "")
    return replace(player, person=person_id, name=player.name if person_id or player.bot else GUEST_NAME)


def _restore_guests(
    connection: sqlite3.Connection, local_game: EnteredGame, source_game: EnteredGame, people_by_id: PeopleById
) -> None:
    """Seat each person of `source_game` whom `local_game` lacks in a guest's seat with the same total."""
    local_players = resolve_players(local_game.players, people_by_id)
    guest_seats = [seat for seat, player in enumerate(local_players) if not (player.person or player.bot)]
    for player, total in zip(source_game.players, source_game.totals, strict=True):
        seat = next((seat for seat in guest_seats if local_game.totals[seat] == total), None)
        if seat is not None and player.person and all(player.person != other.person for other in local_players):
            guest_seats.remove(seat)
            entered_games.restore_seat(connection, local_game.id, seat, player)


def _build_key(game: EnteredGame) -> tuple[object, ...]:
    return game.started_at.date().isoformat(), *sorted(game.totals)


def _create_person(connection: sqlite3.Connection, name: str) -> str:
    """Insert a person called `name`, with an unused dice colour if there is one, and return their id."""
    people_by_id = people.read_people(connection)
    person_id = generate_person_id(name, people_by_id)
    people.insert_people(connection, [Person(person_id, person_id, name, find_unused_colour(people_by_id.values()))])
    return person_id
