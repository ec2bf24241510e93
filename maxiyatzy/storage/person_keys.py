"""Keys that identify a person across devices.

A person id is unsuitable, since it is a hash of the original name. A person gets a random key on creation. An import
that matches the person adds their keys from the source file.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable

from maxiyatzy.storage.people import CANONICAL_PERSON_SQL


def read_person_keys(connection: sqlite3.Connection) -> dict[str, set[str]]:
    """Map each canonical person id to its keys. The keys of deleted people are under the id `""`."""
    keys_by_person = defaultdict(set)
    for person_id, key in connection.execute(f"SELECT {CANONICAL_PERSON_SQL}, CAST(key AS TEXT) FROM person_keys"):
        keys_by_person[person_id].add(key)
    return keys_by_person


def assign_person_keys(
    connection: sqlite3.Connection, person_id: str, keys: Iterable[str], should_overwrite: bool
) -> None:
    """Assign `keys` to `person_id`. An active person's key is reassigned only if `should_overwrite`."""
    connection.executemany(
        f"""INSERT INTO person_keys VALUES (?, ?)
            ON CONFLICT (key) DO UPDATE SET person = excluded.person WHERE ? OR {CANONICAL_PERSON_SQL} = ''""",
        [(key, person_id, should_overwrite) for key in sorted(keys)],
    )


def derive_person_keys(connection: sqlite3.Connection) -> None:
    """Create a key for each person in a file older than format 8.

    The key combines the person's id and their first game's id, so that a save and its earlier exports get the same key.
    """
    connection.execute("DELETE FROM person_keys")
    connection.execute(
        """INSERT INTO person_keys
           SELECT id || '/' || coalesce(game, (SELECT value FROM settings WHERE name = 'file_id'), ''), id FROM people
           LEFT JOIN (SELECT person, game, min(rowid) FROM tries GROUP BY person) ON person = id WHERE id IS NOT NULL"""
    )
