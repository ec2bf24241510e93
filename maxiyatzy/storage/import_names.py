"""Merges people's names in an import: the latest rename wins, and a conflicting name gets a numeric suffix."""

import itertools
import re
import sqlite3
from collections.abc import Container, Mapping
from typing import NamedTuple

from maxiyatzy.entities.people import is_default_name, normalize_name
from maxiyatzy.rules.seating import MAX_NAME_LENGTH
from maxiyatzy.storage import people


class _VersionedName(NamedTuple):
    """A name's `text`, and its `revision`: the number of times that the person has been renamed."""

    text: str
    revision: int


def merge_names(
    source_connection: sqlite3.Connection,
    connection: sqlite3.Connection,
    local_ids: Mapping[str, str],
    added_ids: Container[str],
) -> None:
    """Rename each local person to the latest of their names in `source_connection` and `connection`.

    A name that another person has gets a numeric suffix. `local_ids` maps source person ids to local ids, and
    `added_ids` are the ids of the people that the import has created.
    """
    local_names = _read_names(connection)
    latest_names = dict(local_names)
    source_name_keys = {}
    for source_id, versioned_name in _read_names(source_connection).items():
        local_id = local_ids[source_id]
        latest_names[local_id] = max(latest_names[local_id], versioned_name, key=_compute_precedence)
        source_name_keys[local_id] = normalize_name(versioned_name.text)
    owner_ids_by_name_key = {
        normalize_name(versioned_name.text): person_id
        for person_id, versioned_name in latest_names.items()
        if person_id not in added_ids
        and normalize_name(versioned_name.text) == normalize_name(local_names[person_id].text)
    }
    for person_id, versioned_name in latest_names.items():
        name_text, name_key = versioned_name.text, normalize_name(versioned_name.text)
        if person_id in added_ids or name_key != normalize_name(local_names[person_id].text):
            owner_id = owner_ids_by_name_key.setdefault(name_key, person_id)
            # People who share a name in the source file, as an old save allows, keep that name.
            if owner_id != person_id and source_name_keys.get(owner_id) != name_key:
                latest_name_keys = {normalize_name(other_name.text) for other_name in latest_names.values()}
                name_text = _generate_unique_name(name_text, latest_name_keys | owner_ids_by_name_key.keys())
                owner_ids_by_name_key[normalize_name(name_text)] = person_id
        if (name_text, versioned_name.revision) != local_names[person_id]:
            update_statement = "UPDATE people SET name = ?, name_revision = ?, revision = revision + 1 WHERE id = ?"
            connection.execute(update_statement, (name_text, versioned_name.revision, person_id))


def _read_names(connection: sqlite3.Connection) -> dict[str, _VersionedName]:
    return {
        person.id: _VersionedName(person.name, person.name_revision) for person in people.read_active_people(connection)
    }


def _compute_precedence(versioned_name: _VersionedName) -> tuple[bool, int, int, str]:
    """Return a device-independent sort key for `versioned_name`; the greatest key takes precedence.

    A non-default name outranks a default name. `revision` is compared next, and then the numeric suffix, so adding a
    suffix never outranks a later rename.
    """
    return (
        not is_default_name(versioned_name.text),
        versioned_name.revision,
        _split_numeric_suffix(versioned_name.text)[1],
        normalize_name(versioned_name.text),
    )


def _split_numeric_suffix(name: str) -> tuple[str, int]:
    """Split `name` into its stem and numeric suffix, as in ("Bo", 2). The default suffix is 1."""
    match = re.fullmatch(r"(.*) ([0-9]{1,3})", name)
    return (match[1], int(match[2])) if match else (name, 1)


def _generate_unique_name(name: str, used_name_keys: Container[str]) -> str:
    """Return `name` with the next higher numeric suffix whose key isn't in `used_name_keys`."""
    stem, suffix_number = _split_numeric_suffix(name)
    suffixes = (f" {higher_number}" for higher_number in itertools.count(suffix_number + 1))
    candidate_names = (stem[: MAX_NAME_LENGTH - len(suffix)].rstrip() + suffix for suffix in suffixes)
    return next(candidate for candidate in candidate_names if normalize_name(candidate) not in used_name_keys)
