"""Imports the people of another save file."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from maxiyatzy.entities.import_summary import IdentityQuestion, ImportSummary, NameChange
from maxiyatzy.entities.people import (
    FIRST_DEFAULT_NAME,
    PeopleById,
    Person,
    generate_person_id,
    is_default_name,
    normalize_name,
    resolve_player,
)
from maxiyatzy.storage import import_names, people, person_keys, person_matching


class PersonMapping(NamedTuple):
    """Maps the source file's person ids to local ids, and lists the people deleted from either file."""

    local_ids: dict[str, str]  # keyed by id in the source file, including merged people's ids
    deleted_person_ids: set[str]  # local ids of the people who had been deleted from one of the two files


def import_people(
    source_connection: sqlite3.Connection, connection: sqlite3.Connection, summary: ImportSummary
) -> PersonMapping:
    """Import the people of `source_connection` into `connection`, and return the id mapping.

    People are matched, added or renamed, and the changes are recorded in `summary`.
    """
    people_before_import, source_people = people.read_people(connection), people.read_people(source_connection)
    source_keys, local_keys = person_keys.read_person_keys(source_connection), person_keys.read_person_keys(connection)
    key_matches = person_matching.match_people_by_keys(source_connection, connection)
    local_ids = key_matches | person_matching.match_people_by_seat_or_name(source_connection, connection, key_matches)
    unmatched_people = [
        person for person in people.read_active_people(connection) if person.id not in local_ids.values()
    ]
    added_people, restored_ids = [], []
    for person in people.read_active_people(source_connection):
        is_restored = person.id not in key_matches and bool(source_keys[person.id] & local_keys[""])
        if person.id not in local_ids:
            is_restored |= _has_deleted_person_with_same_name(person, people_before_import)
            added_people.append(_add_person(connection, person, source_people))
            local_ids[person.id] = added_people[-1].id
        if is_restored:
            restored_ids.append(local_ids[person.id])
        person_keys.assign_person_keys(
            connection, local_ids[person.id], source_keys[person.id], person.id not in key_matches
        )
    import_names.merge_names(source_connection, connection, local_ids, {person.id for person in added_people})
    _alias_unstarted_players(connection, people_before_import)

    people_after_import = people.read_people(connection)
    summary.added_person_count = len(added_people)
    summary.restored_person_names = [people_after_import[person_id].name for person_id in restored_ids]
    summary.name_changes = [
        *_iter_name_changes(list(people_before_import.values()), people_after_import, is_imported=False),
        *_iter_name_changes(added_people, people_after_import, is_imported=True),
    ]
    summary.identity_questions = list(_iter_identity_questions(added_people, unmatched_people))
    ids_deleted_in_source = {
        person_id for person_id, keys in local_keys.items() if person_id and keys & source_keys[""]
    }
    matched_people = (person for person in source_people.values() if person.canonical_id in local_ids)
    local_ids_with_aliases = {person.id: local_ids[person.canonical_id] for person in matched_people}
    return PersonMapping(local_ids_with_aliases, {*restored_ids, *ids_deleted_in_source})


def _has_deleted_person_with_same_name(person: Person, local_people: PeopleById) -> bool:
    """Return whether `local_people` has a deleted person with the non-default name `person.name`.

    The lookup is by id, a hash of the name, because a deletion retains only the id.
    """
    same_name_person = local_people.get(generate_person_id(person.name))
    return same_name_person is not None and not same_name_person.canonical_id and not is_default_name(person.name)


def _add_person(connection: sqlite3.Connection, person: Person, source_people: PeopleById) -> Person:
    """Insert `person` and return the inserted copy, with a new id if `person.id` is taken locally.

    The source id is otherwise kept, so that restoring an export preserves the ids.
    """
    local_people = people.read_people(connection)
    person_id = (
        generate_person_id(person.name, {*local_people, *source_people}) if person.id in local_people else person.id
    )
    added_person = replace(person, id=person_id, canonical_id=person_id)
    people.insert_people(connection, [added_person])
    return added_person


def _alias_unstarted_players(connection: sqlite3.Connection, people_before_import: PeopleById) -> None:
    """Make each player id that has no `people` row yet an alias of the matching imported person.

    A player in an unstarted game matches the active person with the same non-default name. If `people_before_import`
    has no active person, the id of `FIRST_DEFAULT_NAME` becomes an alias of the first active person.
    """
    active_people = people.read_active_people(connection)
    ids_by_name = {
        normalize_name(person.name): person.id for person in active_people if not is_default_name(person.name)
    }
    query = "SELECT person, name FROM seats WHERE person != '' AND game IN (SELECT id FROM games WHERE moves = '')"
    target_ids_by_alias = {
        person_id: ids_by_name.get(normalize_name(str(name))) for person_id, name in connection.execute(query)
    }
    if active_people and not any(person.is_active for person in people_before_import.values()):
        target_ids_by_alias[generate_person_id(FIRST_DEFAULT_NAME, people_before_import)] = active_people[0].id
    aliases = (Person(alias_id, target_id, "") for alias_id, target_id in target_ids_by_alias.items() if target_id)
    people.insert_people(connection, aliases)


def _iter_name_changes(
    people_before_import: Sequence[Person], people_after_import: PeopleById, is_imported: bool
) -> Iterator[NameChange]:
    for person in people_before_import:
        if person.is_active:
            new_name = resolve_player(person.player, people_after_import).name
            if new_name != person.name:
                yield NameChange(people_after_import[person.id].canonical_id, person.name, new_name, is_imported)


def _iter_identity_questions(
    added_people: Sequence[Person], unmatched_local_people: Sequence[Person]
) -> Iterator[IdentityQuestion]:
    """Yield an `IdentityQuestion` for each unmatched person who has a default name and a candidate.

    The candidates for a person in `added_people` are all of `unmatched_local_people`. The candidates for an unmatched
    local person are the `added_people` with a non-default name.
    """
    unmatched_ids = tuple(person.id for person in unmatched_local_people)
    for person in added_people:
        if is_default_name(person.name) and unmatched_ids:
            yield IdentityQuestion(person.id, person.name, True, unmatched_ids)
    non_default_name_ids = tuple(person.id for person in added_people if not is_default_name(person.name))
    for person in unmatched_local_people:
        if is_default_name(person.name) and non_default_name_ids:
            yield IdentityQuestion(person.id, person.name, False, non_default_name_ids)
