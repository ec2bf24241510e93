"""Migration that creates people from the player names in saves older than format 3."""

import sqlite3
from collections import Counter, defaultdict
from itertools import groupby
from operator import itemgetter

from maxiyatzy.entities.people import Person, generate_person_id
from maxiyatzy.rules.game_log import DICE_COLOURS
from maxiyatzy.storage import people

_NameKey = tuple[str, int]  # (name, number of earlier seats in the same game with exactly that name)
_HUMAN_SEATS_SQL = """SELECT game, seat, name, colour FROM seats JOIN games ON game = id
            WHERE bot = '' AND typeof(name) = 'text' AND length(name) <= ? ORDER BY started, game, seat"""


def create_people_from_names(connection: sqlite3.Connection) -> None:
    """Create one person per name. Names that differ only in case or spacing merge, unless they share a game."""
    keyed_seats: list[tuple[_NameKey, str, int, str]] = []
    co_occurrences: dict[_NameKey, set[_NameKey]] = defaultdict(set)
    for _, seat_rows in groupby(connection.execute(_HUMAN_SEATS_SQL, (people.MAX_STORED_NAME_LENGTH,)), itemgetter(0)):
        name_counts: Counter[str] = Counter()
        game_name_keys = []
        for game_id, seat, name, colour in seat_rows:
            game_name_keys.append((name, name_counts[name]))
            keyed_seats.append((game_name_keys[-1], game_id, seat, colour))
            name_counts[name] += 1
        for name_key in game_name_keys:
            co_occurrences[name_key].update(game_name_keys)

    person_ids = _assign_person_ids(co_occurrences)
    connection.executemany(
        "UPDATE seats SET person = ? WHERE game = ? AND seat = ?",
        [(person_ids[name_key], game_id, seat) for name_key, game_id, seat, _ in keyed_seats],
    )
    # The most recent spelling and colour win. A solo game stores no colour, which selects the colour in Settings.
    latest_attributes = {
        person_ids[name_key]: (name_key[0], colour if colour in DICE_COLOURS else "")
        for name_key, *_, colour in keyed_seats
    }
    started_game_people_query = "SELECT DISTINCT person FROM seats JOIN games ON game = id WHERE moves != ''"
    started_game_person_ids = {person_id for (person_id,) in connection.execute(started_game_people_query)}
    new_person_ids = (person_id for person_id in latest_attributes if person_id in started_game_person_ids)
    new_people = (Person(person_id, person_id, *latest_attributes[person_id]) for person_id in new_person_ids)
    people.insert_people(connection, new_people)


def _assign_person_ids(co_occurrences: dict[_NameKey, set[_NameKey]]) -> dict[_NameKey, str]:
    """Return a person id for each name key, distinct from those of its `co_occurrences`.

    Ids are assigned in order of first appearance, so that migrating an older backup produces the same ids.
    """
    person_ids: dict[_NameKey, str] = {}
    for name_key, opponent_keys in co_occurrences.items():
        used_ids = {person_ids[opponent_key] for opponent_key in opponent_keys if opponent_key in person_ids}
        person_ids[name_key] = generate_person_id(name_key[0], used_ids)
    return person_ids
