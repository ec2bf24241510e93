"""Generates a save file with a long synthetic game history."""

from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from pathlib import Path

from maxiyatzy.coaching.bots import Bot
from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.entities.people import generate_person_id
from maxiyatzy.entities.saved_game import SavedGame, StorageSlot
from maxiyatzy.repository.player_names import DEFAULT_NAME_TEMPLATE
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.game_log import GameLog, GameSetup, Player
from maxiyatzy.solver.solver import Solver
from maxiyatzy.storage.game_operations import AddPastGamesOperation
from maxiyatzy.storage.save_service import SaveService

_DISTINCT_GAME_COUNT = 50
_MAX_GAMES_AT_FULL_INTERVAL = 10_000  # at one game every four hours, more would be dated in the future
_FIRST_GAME_TIME = datetime(2020, 1, 1, tzinfo=timezone.utc)


def write_history(directory: Path, finished_count: int, unfinished_count: int = 0) -> None:
    """Write `finished_count` finished and `unfinished_count` unfinished games to a save file in `directory`.

    All have the same player and rule set, which is the worst case for the statistics page. An unfinished game lacks
    only its last row. Move lists repeat, but each game has a unique seed, so that none counts as a replay.
    """
    game_count = finished_count + unfinished_count
    rules = DEFAULT_RULES
    bot = Bot("medium", Solver.from_model_directory(rules, SOLVER_MODELS_DIRECTORY))
    player_name = DEFAULT_NAME_TEMPLATE.format(number=1)
    player = Player(player_name, person=generate_person_id(player_name))
    seeds = range(min(game_count, _DISTINCT_GAME_COUNT))
    finished_logs = [bot.play_remaining_moves(GameLog.from_moves(GameSetup(rules, (player,), seed))) for seed in seeds]
    unfinished_logs = [GameLog.from_moves(log.setup, log.moves[:-1]) for log in finished_logs]
    saved_games = []
    for game_index in range(game_count):
        timestamp = (
            _FIRST_GAME_TIME + timedelta(hours=4 * game_index) * min(1, _MAX_GAMES_AT_FULL_INTERVAL / game_count)
        ).isoformat()
        log = (finished_logs if game_index < finished_count else unfinished_logs)[game_index % len(finished_logs)]
        log = replace(log, setup=replace(log.setup, seed=game_index))
        finished_at = timestamp if game_index < finished_count else None
        saved_games.append(
            SavedGame(log, (False,) * rules.dice_count, timestamp, finished_at, slot=StorageSlot(revision=1))
        )
    with closing(SaveService(directory)) as save_service:
        save_service.submit_operation(AddPastGamesOperation(saved_games, accuracy=0.8))
        save_service.wait_until_idle()
