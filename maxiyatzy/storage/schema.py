"""The save file's schema as a list of migrations. A file of format N applies `_MIGRATIONS[N:]`."""

import sqlite3
from contextlib import suppress
from datetime import date, datetime, timezone

from maxiyatzy.entities.people import FIRST_DEFAULT_NAME, Person
from maxiyatzy.entities.raw_game import RawGame
from maxiyatzy.entities.saved_game import SavedGame, format_timestamp
from maxiyatzy.rules import dice_rng, ruleset_text
from maxiyatzy.rules.game_log import GameLog, GameSetup
from maxiyatzy.rules.moves import EndEarly, parse_move
from maxiyatzy.storage import attempts, games, people, people_migration, person_keys, results, shared_results

_MIGRATIONS = (
    (
        """CREATE TABLE games (
            id TEXT PRIMARY KEY,
            revision INTEGER NOT NULL,
            rules TEXT NOT NULL,
            seed INTEGER NOT NULL,
            moves TEXT NOT NULL,
            kept TEXT NOT NULL,
            started TEXT NOT NULL,
            finished TEXT
        )""",
        "CREATE INDEX unfinished_games ON games (started) WHERE finished IS NULL",
        """CREATE TABLE players (
            game TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE,
            seat INTEGER NOT NULL,
            name TEXT NOT NULL,
            total INTEGER NOT NULL,
            PRIMARY KEY (game, seat)
        )""",
        "CREATE INDEX best_totals ON players (total)",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ),
    (
        "ALTER TABLE games ADD played TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE games ADD assisted INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE games ADD replayed INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE games ADD day TEXT",
        """CREATE TABLE seats (
            game TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE,
            seat INTEGER NOT NULL,
            name TEXT NOT NULL,
            colour TEXT NOT NULL,
            bot TEXT NOT NULL,
            PRIMARY KEY (game, seat)
        )""",
        "INSERT INTO seats SELECT game, seat, name, '', '' FROM players WHERE game IN (SELECT id FROM games)",
        "DROP TABLE players",
        """CREATE TABLE results (
            game TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE,
            seat INTEGER NOT NULL,
            finished TEXT NOT NULL,
            rules TEXT NOT NULL,
            name TEXT NOT NULL,
            bot INTEGER NOT NULL,
            assisted INTEGER NOT NULL,
            replayed INTEGER NOT NULL,
            total INTEGER NOT NULL,
            bonus INTEGER NOT NULL,
            points BLOB NOT NULL,
            faces BLOB NOT NULL,
            accuracy REAL,
            PRIMARY KEY (game, seat)
        )""",
        "CREATE INDEX best_results ON results (rules, assisted, total) WHERE NOT bot AND NOT replayed",
        "CREATE TABLE days (day TEXT PRIMARY KEY, game TEXT NOT NULL, total INTEGER)",
    ),
    (
        """CREATE TABLE people (
            id TEXT PRIMARY KEY,
            revision INTEGER NOT NULL,
            same_as TEXT NOT NULL,
            name TEXT NOT NULL,
            colour TEXT NOT NULL,
            hints TEXT NOT NULL
        )""",
        "ALTER TABLE games ADD real_dice INTEGER NOT NULL DEFAULT 0",
        # `assisted` becomes a per-seat bitmask. The hinted seat wasn't stored, so every seat stays marked.
        "UPDATE games SET assisted = (1 << (SELECT count(*) FROM seats WHERE game = id)) - 1 WHERE assisted",
        "ALTER TABLE seats ADD person TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE results ADD person TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE results ADD real_dice INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE results ADD off_record INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE results ADD rank INTEGER NOT NULL DEFAULT 1",
        """UPDATE results SET rank = 1 + (
            SELECT count(*) FROM results AS other WHERE other.game = results.game AND other.total > results.total
        )""",
        "ALTER TABLE days RENAME TO old_days",
        """CREATE TABLE days (
            day TEXT NOT NULL,
            person TEXT NOT NULL,
            game TEXT NOT NULL,
            total INTEGER,
            PRIMARY KEY (day, person)
        )""",
        "INSERT OR IGNORE INTO days SELECT day, '', game, total FROM old_days",
        "DROP TABLE old_days",
    ),
    (
        """CREATE TABLE answers (
            person TEXT NOT NULL,
            puzzle TEXT NOT NULL,
            is_right INTEGER NOT NULL,
            PRIMARY KEY (person, puzzle)
        )""",
    ),
    ("ALTER TABLE games ADD challenge TEXT NOT NULL DEFAULT ''",),
    (
        """CREATE TABLE tries (
            seed INTEGER NOT NULL,
            person TEXT NOT NULL,
            game TEXT NOT NULL,
            had TEXT NOT NULL,
            PRIMARY KEY (seed, person, game)
        )""",
        "ALTER TABLE games ADD saved_order INTEGER NOT NULL DEFAULT 0",
        "DROP INDEX IF EXISTS unfinished_games",
        "CREATE INDEX unfinished_games ON games (saved_order) WHERE finished IS NULL",
    ),
    (
        "ALTER TABLE people ADD head_start INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE seats ADD head_start INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE results ADD head_start INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE results ADD ended_early INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE games ADD hinted TEXT NOT NULL DEFAULT ''",
        """CREATE TABLE replies (
            game TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE,
            token TEXT NOT NULL,
            name TEXT NOT NULL,
            total INTEGER NOT NULL,
            added TEXT NOT NULL,
            PRIMARY KEY (game, token, name)
        )""",
    ),
    (
        "CREATE TABLE person_keys (key TEXT PRIMARY KEY, person TEXT NOT NULL)",
        "ALTER TABLE people ADD name_revision INTEGER NOT NULL DEFAULT 0",
        "UPDATE people SET name_revision = CAST(revision AS INTEGER)",
        "ALTER TABLE answers ADD answered TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE days ADD accuracy REAL",
        "CREATE INDEX days_by_game ON days (game)",
        "ALTER TABLE results ADD unranked INTEGER NOT NULL DEFAULT 0",
    ),
    (
        """CREATE TABLE entered_results (
            game TEXT NOT NULL,
            seat INTEGER NOT NULL,
            started TEXT NOT NULL,
            rules TEXT NOT NULL,
            ended_early INTEGER NOT NULL,
            name TEXT NOT NULL,
            bot TEXT NOT NULL,
            person TEXT NOT NULL,
            head_start INTEGER NOT NULL,
            total INTEGER NOT NULL,
            PRIMARY KEY (game, seat)
        )""",
        """CREATE TABLE shared_results (
            seed INTEGER NOT NULL,
            rules TEXT NOT NULL,
            token TEXT NOT NULL,
            name TEXT NOT NULL,
            total INTEGER NOT NULL,
            added TEXT NOT NULL,
            PRIMARY KEY (seed, rules, token, name)
        )""",
        """INSERT OR IGNORE INTO shared_results
           SELECT seed, rules, token, name, total, added FROM replies JOIN games ON id = game ORDER BY added""",
        "DROP TABLE replies",
        "ALTER TABLE games ADD checksum INTEGER",
        "CREATE INDEX games_by_seed ON games (seed)",
        "CREATE INDEX challenge_games ON games (seed, rules) WHERE challenge != ''",
        "CREATE INDEX seats_by_person ON seats (person)",
        "CREATE INDEX multiplayer_games ON seats (game) WHERE seat = 1",
        "CREATE INDEX results_by_finish ON results (finished, game)",
        "CREATE INDEX results_by_seat ON results (seat, finished)",
    ),
)
FORMAT_VERSION = len(_MIGRATIONS)
_RESULTS_TABLE_VERSION = 2
_PEOPLE_TABLE_VERSION = 3
_ATTEMPTS_TABLE_VERSION = 6
_PERSON_KEYS_TABLE_VERSION = 8
_SHARED_RESULTS_TABLE_VERSION = 9
_PERSON_BACKFILL_STATEMENTS = (
    """UPDATE results SET person = coalesce(
        (SELECT person FROM seats WHERE seats.game = results.game AND seats.seat = results.seat), '')""",
    "UPDATE days SET person = coalesce((SELECT person FROM seats WHERE seats.game = days.game), '')",
    # A first attempt whose game was deleted is assigned to the person with the most daily games.
    """UPDATE days SET person = coalesce(
        (SELECT person FROM days WHERE person != '' GROUP BY person ORDER BY count(*) DESC), '')
       WHERE person = '' AND game != ''""",
)


def migrate_schema(connection: sqlite3.Connection, from_version: int) -> None:
    apply_migrations(connection, from_version, FORMAT_VERSION)
    if from_version < _PEOPLE_TABLE_VERSION:
        people_migration.create_people_from_names(connection)
        for statement in _PERSON_BACKFILL_STATEMENTS:
            connection.execute(statement)
    if from_version < _RESULTS_TABLE_VERSION:
        for (game_id,) in connection.execute("SELECT id FROM games").fetchall():
            game = games.read_game(connection, game_id)
            if isinstance(game, SavedGame):
                results.write_results(connection, game)
    if from_version < _ATTEMPTS_TABLE_VERSION:
        _assign_saved_order(connection)
        people.replace_duplicate_players(connection)
        _recompute_departed_ranks(connection)
        _populate_attempts(connection)
    if from_version < _PERSON_KEYS_TABLE_VERSION:
        _create_people_from_answers(connection)
        person_keys.derive_person_keys(connection)
        _rerank_games_with_late_joiners(connection)
    if from_version < _SHARED_RESULTS_TABLE_VERSION:
        for game in games.load_games(connection, "challenge != ''"):
            shared_results.add_results(connection, filter(None, [game.log.setup.challenge]), game.started_at)
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def add_missing_checksums(connection: sqlite3.Connection) -> None:
    """Replay each finished game that has no checksum, and store one if its results are right.

    This is not part of `migrate_schema`, since a temporary copy that is read only once would gain nothing.
    """
    query = "SELECT id FROM games WHERE finished IS NOT NULL AND checksum IS NULL"
    for (game_id,) in connection.execute(query).fetchall():
        for game in games.load_games(connection, "id = ?", game_id):
            results.verify_results(connection, game)


def apply_migrations(connection: sqlite3.Connection, from_version: int, to_version: int) -> None:
    for migration in _MIGRATIONS[from_version:to_version]:
        for statement in migration:
            connection.execute(statement)


def _assign_saved_order(connection: sqlite3.Connection) -> None:
    """Number the unfinished games' `saved_order` by ascending `played` timestamp.

    A future timestamp comes from a wrong clock, and is sorted as oldest.
    """
    query = "SELECT id FROM games WHERE finished IS NULL ORDER BY played <= ?, played, started"
    ordered_rows = connection.execute(query, (format_timestamp(datetime.now(timezone.utc)),)).fetchall()
    for saved_order, (game_id,) in enumerate(ordered_rows, start=1):
        connection.execute("UPDATE games SET saved_order = ? WHERE id = ?", (saved_order, game_id))


def _recompute_departed_ranks(connection: sqlite3.Connection) -> None:
    """Recompute `rank` and `off_record` in the results of finished games with a `leave` move.

    Formats before 6 penalized players who left with a full scorecard.
    """
    for game in games.load_games(connection, "finished IS NOT NULL AND instr(moves, 'leave')"):
        final_state = game.log.state
        for seat, rank in enumerate(final_state.ranks):
            connection.execute(
                "UPDATE results SET rank = ?, off_record = ? WHERE game = ? AND seat = ?",
                (rank, not final_state.is_record_eligible(seat), game.id, seat),
            )


def _populate_attempts(connection: sqlite3.Connection) -> None:
    """Fill `tries` from the started games. A `days` row whose game was deleted is a first attempt too."""
    query = """SELECT date(day, '+0 days') AS valid_day, person, game FROM days
               WHERE valid_day BETWEEN '0002' AND '9998' AND game NOT IN (SELECT id FROM games)"""
    deleted_attempts = [
        (dice_rng.derive_daily_seed(date.fromisoformat(day)), *other_columns)
        for day, *other_columns in connection.execute(query)
    ]
    connection.executemany("INSERT OR IGNORE INTO tries VALUES (?, ?, ?, '')", deleted_attempts)
    connection.execute(
        """INSERT OR IGNORE INTO tries SELECT seed, person, id, started FROM games JOIN seats ON game = id
           WHERE moves != '' AND person != '' ORDER BY replayed, games.rowid"""
    )
    attempts.resolve_first_attempts(connection)
    attempts.invalidate_later_finishes(connection)


def _create_people_from_answers(connection: sqlite3.Connection) -> None:
    """Create a person for each id in `answers` that is missing from `people`.

    Before format 8, answering a puzzle didn't create a person.
    """
    query = "SELECT DISTINCT person FROM answers WHERE person != '' AND person NOT IN (SELECT id FROM people)"
    person_ids = [person_id for (person_id,) in connection.execute(query)]
    people.insert_people(connection, (Person(person_id, person_id, FIRST_DEFAULT_NAME) for person_id in person_ids))


def _rerank_games_with_late_joiners(connection: sqlite3.Connection) -> None:
    """Recompute the results of the games that ended early after a player joined or rejoined.

    Before format 8, an early end truncated every scorecard to the length of the late joiner's scorecard. A game whose
    score was then corrected into a truncated row is valid only with that truncation, so its `EndEarly` move gets the
    shortest active scorecard's length as `round_count`.
    """
    sql_condition = (
        "id IN (SELECT game FROM results WHERE ended_early) AND (instr(moves, 'join') OR instr(moves, 'back'))"
    )
    for raw_game in games.fetch_games(connection, sql_condition):
        game = raw_game.load_game()
        if isinstance(game, SavedGame):
            results.write_results(connection, game)
            games.increment_revision(connection, game.id)
        elif isinstance(raw_game, RawGame):
            _store_legacy_round_count(connection, raw_game)


def _store_legacy_round_count(connection: sqlite3.Connection, raw_game: RawGame) -> None:
    query = "SELECT rules, moves FROM games WHERE id = ?"
    rules_text, moves_text = connection.execute(query, (raw_game.id,)).fetchone()
    with suppress(ValueError):  # the game is unreadable for another reason
        moves = [parse_move(line) for line in moves_text.splitlines()]
        end_index = moves.index(EndEarly())
        setup = GameSetup(ruleset_text.parse_ruleset(rules_text), raw_game.players, raw_game.seed)
        state = GameLog.from_moves(setup, tuple(moves[:end_index])).state
        active_seats = set(range(len(state.scorecards))) - state.seating.departed_seats
        moves[end_index] = EndEarly(min(len(state.scorecards[seat].entries) for seat in active_seats))
        connection.execute("UPDATE games SET moves = ? WHERE id = ?", ("\n".join(map(str, moves)), raw_game.id))
