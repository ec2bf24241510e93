"""Stores each setting as one JSON value per row. `repository.settings` defines their meaning."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import suppress

from maxiyatzy.entities.results import SettingValue

_MAX_VALUE_LENGTH = 4096


def read_settings(connection: sqlite3.Connection) -> dict[str, SettingValue]:
    """Return the stored settings by key, skipping rows that can't be parsed."""
    values_by_name = {}
    query = "SELECT name, value FROM settings WHERE typeof(name) = 'text' AND length(value) <= ?"
    for name, json_value in connection.execute(query, (_MAX_VALUE_LENGTH,)):
        with suppress(TypeError, ValueError, RecursionError):
            values_by_name[name] = json.loads(json_value)
    return {name: value for name, value in values_by_name.items() if isinstance(value, SettingValue)}


def write_settings(
    connection: sqlite3.Connection, values_by_name: Mapping[str, SettingValue], should_overwrite: bool = True
) -> None:
    connection.executemany(
        f"INSERT OR {'REPLACE' if should_overwrite else 'IGNORE'} INTO settings (name, value) VALUES (?, ?)",
        [(name, json.dumps(value)) for name, value in values_by_name.items()],
    )
