"""Matches the people of another save file to local people. A default name or a seat alone is never a match."""

import itertools
import sqlite3
from collections.abc import Iterable, Iterator, Sequence

from maxiyatzy.entities.people import Person, is_default_name, normalize_name
from maxiyatzy.storage import people, person_keys
from maxiyatzy.storage.people import CANONICAL_PERSON_SQL

_HUMAN_SEATS_SQL = (
    f"SELECT game, seat, {CANONICAL_PERSON_SQL}, person, name, finished FROM seats JOIN games ON id = game WHERE "
    "bot = ''"
)


def match_people_by_keys(source_connection: sqlite3.Connection, connection: sqlite3.Connection) -> dict[str, str]:
    """Map each person id in `source_connection` to the id of a local person with a common key, if any.

    Local people who match the same source person are merged, unless they have played in the same game.
    """
    source_keys = person_keys.read_person_keys(source_connection)
    local_keys = person_keys.read_person_keys(connection)
    local_ids = [person.id for person in people.read_active_people(connection)]
    local_ids_by_source_id: dict[str, str] = {}
    for person in people.read_active_people(source_connection):
        linked_ids = [local_id for local_id in local_ids if local_keys[local_id] & source_keys[person.id]]
        if set(linked_ids) & set(local_ids_by_source_id.values()):
            opponent_ids = people.read_opponent_ids(source_connection, person.id)
            local_opponent_ids = set(map(local_ids_by_source_id.get, opponent_ids))
            linked_ids = [local_id for local_id in linked_ids if local_id not in local_opponent_ids]
        if not linked_ids:
            continue
        local_ids_by_source_id[person.id] = target_id = linked_ids[0]
        for merged_id in linked_ids[1:]:
            if people.merge_person(connection, merged_id, target_id):
                local_keys[target_id] |= local_keys.pop(merged_id)
                for source_id, local_id in local_ids_by_source_id.items():
                    if local_id == merged_id:
                        local_ids_by_source_id[source_id] = target_id
    return local_ids_by_source_id


def match_people_by_seat_or_name(
    source_connection: sqlite3.Connection, connection: sqlite3.Connection, key_matches: dict[str, str]
) -> dict[str, str]:
    """Map source ids to local ids, one to one, for the people who are not in `key_matches`.

    People match by a seat from `_iter_shared_seats`, or else by a non-default name.
    """
    source_people = [person for person in people.read_active_people(source_connection) if person.id not in key_matches]
    local_people = [person for person in people.read_active_people(connection) if person.id not in key_matches.values()]
    if not source_people or not local_people:
        return {}
    source_ids, local_ids = {person.id for person in source_people}, {person.id for person in local_people}
    local_ids_by_source_id = {}
    candidate_id_pairs = itertools.chain(
        _iter_shared_seats(source_connection, connection), _find_same_name_pairs(source_people, local_people)
    )
    for source_id, local_id in candidate_id_pairs:
        if source_id in source_ids and local_id in local_ids:
            local_ids_by_source_id[source_id] = local_id
            source_ids.remove(source_id)
            local_ids.remove(local_id)
    return local_ids_by_source_id


def _iter_shared_seats(
    source_connection: sqlite3.Connection, connection: sqlite3.Connection
) -> Iterator[tuple[str, str]]:
    """Yield (source id, local id) for each human seat in both `source_connection` and `connection`.

    This matches people who were imported before format 8. A seat can be reassigned until its first move, so the two
    rows must also agree on a non-empty `person`, `name` or `finished` column.
    """
    seat_query = f"{_HUMAN_SEATS_SQL} AND game = ? AND seat = ?"
    for game_id, seat, source_id, *source_fields in source_connection.execute(_HUMAN_SEATS_SQL):
        for _, _, local_id, *local_fields in connection.execute(seat_query, (game_id, seat)):
            field_pairs = zip(source_fields, local_fields, strict=True)
            if any(source_field and source_field == local_field for source_field, local_field in field_pairs):
                yield source_id, local_id


def _find_same_name_pairs(source_people: Sequence[Person], local_people: Sequence[Person]) -> Iterable[tuple[str, str]]:
    """Return (source id, local id) pairs from `source_people` and `local_people` with equal names.

    Default names are excluded, and exact spellings come first.
    """
    same_name_pairs = [
        (imported_person, local_person)
        for imported_person, local_person in itertools.product(source_people, local_people)
        if normalize_name(imported_person.name) == normalize_name(local_person.name)
        and not is_default_name(imported_person.name)
    ]
    same_name_pairs.sort(key=lambda pair: pair[0].name != pair[1].name)
    return [(imported_person.id, local_person.id) for imported_person, local_person in same_name_pairs]
