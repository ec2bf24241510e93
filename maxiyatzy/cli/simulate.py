"""`maxiyatzy simulate`: play many games with a bot, without a window."""

import argparse
import json
import random
import statistics
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from tqdm import trange

from maxiyatzy.coaching.bots import Bot
from maxiyatzy.common import assets
from maxiyatzy.rules import dice_rng
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.game_log import GameLog, GameSetup, Player
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.solver.solver import Solver


def run_command(options: argparse.Namespace) -> None:
    seed = dice_rng.generate_seed() if options.seed is None else options.seed
    summary = simulate_games(options.bot, options.games, options.rules or DEFAULT_RULES, seed)
    print(_format_report(summary, options.json))


def simulate_games(bot_level: str, game_count: int, rules: Ruleset, seed: int) -> dict[str, Any]:
    return summarize_scorecards(iter_final_scorecards(bot_level, game_count, rules, seed), bot_level, rules, seed)


def iter_final_scorecards(bot_level: str, game_count: int, rules: Ruleset, seed: int) -> Iterator[Scorecard]:
    bot = Bot(bot_level, Solver.from_model_directory(rules, assets.SOLVER_MODELS_DIRECTORY))
    seed_rng = random.Random(seed)
    for _ in trange(game_count, unit="game", leave=False, mininterval=0.5, disable=sys.stderr is None):
        setup = GameSetup(rules, (Player(bot_level, bot=bot_level),), seed_rng.getrandbits(dice_rng.SEED_BITS))
        yield bot.play_remaining_moves(GameLog.from_moves(setup)).state.scorecard


def summarize_scorecards(scorecards: Iterable[Scorecard], bot_level: str, rules: Ruleset, seed: int) -> dict[str, Any]:
    final_scores = []
    bonus_count = 0
    row_totals: Counter[str] = Counter()
    for scorecard in scorecards:
        final_scores.append(scorecard.total)
        bonus_count += bool(scorecard.bonus)
        row_totals.update(scorecard.points_by_row)
    game_count = len(final_scores)
    return {
        "bot": bot_level,
        "rules": rules.id,
        "games": game_count,
        "seed": seed,
        "mean": round(statistics.fmean(final_scores), 2),
        "deviation": round(statistics.stdev(final_scores), 2) if game_count > 1 else 0.0,
        "bonus_rate": round(bonus_count / game_count, 4),
        "rows": {row.id: round(row_totals[row.id] / game_count, 2) for row in rules.rows},
    }


def _format_report(summary: dict[str, Any], as_json: bool) -> str:
    if as_json:
        return json.dumps(summary)
    return "\n".join(f"{name.replace('_', ' '):12}{value}" for name, value in summary.items() if name != "rows")
