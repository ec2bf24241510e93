"""Save files of the released formats, and helpers that create and restore save files."""

import shutil
import sqlite3
from contextlib import closing

from maxiyatzy.common.assets import ROOT_DIRECTORY
from maxiyatzy.storage import queries
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.save_service import SaveService
from tests.support.app_harness import build_setup, flush_storage, get_notice_codes, open_game, play_turns, run_query

SAVE_FIXTURES_DIRECTORY = ROOT_DIRECTORY / "tests" / "saves"

INVALID_DATABASE_BYTES = b"junk" * 4000
VALID_DATABASE_BYTES = (SAVE_FIXTURES_DIRECTORY / "format-2.db").read_bytes()


def restore_and_count_finished_games(save_service):
    game = open_game(save_service)
    game.save_data.restore_backup()
    flush_storage(game)
    return len(run_query(save_service, queries.PastGamesQuery()))


def finish_games(directory, game_count):
    with closing(SaveService(directory)) as save_service:
        game = open_game(save_service)
        for seed in range(game_count):
            game.lifecycle.start_game(build_setup("Åsa", rules="yatzy", seed=seed))
            play_turns(game, 15)
        return get_notice_codes(save_service)


def create_format_2_save(directory, player_name_lists):
    """Copy the format-2 fixture to `directory`, adding a finished game for each list in `player_name_lists`."""
    directory.mkdir(exist_ok=True)
    shutil.copy(SAVE_FIXTURES_DIRECTORY / "format-2.db", directory / FILE_NAME)
    with closing(sqlite3.connect(directory / FILE_NAME)) as connection, connection:
        query = "SELECT id, moves FROM games WHERE rules = 'maxi' AND finished IS NOT NULL"
        template_game_id, template_moves_text = connection.execute(query).fetchone()
        turn_texts = [turn_text + "\n" for turn_text in template_moves_text.replace("\nroll", "\0roll").split("\0")]
        for game_index, player_names in enumerate(player_name_lists):
            moves_text = "".join(turn_text * len(player_names) for turn_text in turn_texts).strip()
            timestamp = f"2027-01-01T00:00:00.{game_index:06}+00:00"
            connection.execute(
                "INSERT INTO games SELECT ?, 1, rules, seed, ?, kept, ?, ?, ?, ?, 0, NULL FROM games WHERE id = ?",
                (
                    f"g{game_index}",
                    moves_text,
                    timestamp,
                    timestamp,
                    timestamp,
                    len(player_names) == 3,
                    template_game_id,
                ),
            )
            for seat, name in enumerate(player_names):
                connection.execute("INSERT INTO seats VALUES (?, ?, ?, '', '')", (f"g{game_index}", seat, name))
                connection.execute(
                    """INSERT INTO results SELECT ?, ?, ?, rules, ?, 0, ?, 0, total, bonus, points, faces, accuracy
                       FROM results WHERE game = ?""",
                    (f"g{game_index}", seat, timestamp, name, len(player_names) == 3, template_game_id),
                )
