"""The daily game, whose seed is derived from the date and shared by all players."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta

from maxiyatzy.entities.raw_game import AnyGame
from maxiyatzy.entities.results import TotalsByDay
from maxiyatzy.entities.saved_game import SavedGame, parse_local_time
from maxiyatzy.repository.settings import Settings
from maxiyatzy.rules import dice_rng
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.game_log import GameSetup, Player

# From tomorrow, for friends in later time zones, to ten years ago.
_DAY_OFFSETS = range(-1, dice_rng.MAX_DAILY_AGE_DAYS)


def build_daily_setup(day: date, player: Player) -> GameSetup:
    """Return the setup of the daily game on `day`. Storage marks it as a replay if the seed was played before."""
    return GameSetup(DEFAULT_RULES, (player,), dice_rng.derive_daily_seed(day), day)


def find_day_for_seed(seed: int, today: date) -> date | None:
    """Return the date whose daily seed is `seed`, or None."""
    candidate_days = (today - timedelta(day_offset) for day_offset in _DAY_OFFSETS)
    return next((day for day in candidate_days if dice_rng.derive_daily_seed(day) == seed), None)


def classify_known_seed(setup: GameSetup, today: date) -> GameSetup:
    """Return `setup` marked as a daily game if its seed is a daily seed, and otherwise as a replay.

    `setup` comes from a seed, code or challenge. `today` determines the range of dates that is searched.
    """
    player, *other_players = setup.players
    could_be_daily = setup.rules == DEFAULT_RULES and not (other_players or player.bot or setup.real_dice)
    day = find_day_for_seed(setup.seed, today) if could_be_daily else None
    return replace(setup, day=day, is_replay=day is None)


def iter_games_in_progress(requested_setup: GameSetup, games: Iterable[AnyGame]) -> Iterator[SavedGame]:
    """Yield the started, unfinished `games` that have the seed and first player of `requested_setup`."""
    person_id = requested_setup.players[0].person
    same_seed_games = (game.load_game() for game in games if game.seed == requested_setup.seed and game.is_started)
    readable_games = (game for game in same_seed_games if isinstance(game, SavedGame))
    return (game for game in readable_games if game.players[0].person == person_id and not game.finished_at)


def find_started_daily_attempt(requested_setup: GameSetup, games: Iterable[AnyGame]) -> SavedGame | None:
    """Return the unfinished daily game in `games` that matches `requested_setup`, or None.

    A first attempt takes precedence over a replay.
    """
    if not requested_setup.day:
        return None
    daily_games = (game for game in iter_games_in_progress(requested_setup, games) if game.log.setup.day)
    matching_games = (
        game for game in daily_games if not game.is_replay or game.log.setup.challenge == requested_setup.challenge
    )
    return min(matching_games, key=lambda game: game.is_replay, default=None)


def attach_challenge(started_game: SavedGame, requested_setup: GameSetup) -> SavedGame:
    """Return `started_game` with its challenge replaced by that of `requested_setup`, if there is one."""
    if requested_setup.challenge in (None, started_game.log.setup.challenge):
        return started_game
    merged_setup = replace(started_game.log.setup, players=requested_setup.players, challenge=requested_setup.challenge)
    return replace(started_game, log=replace(started_game.log, setup=merged_setup))


def has_daily_game_expired(game: SavedGame, get_today: Callable[[], date]) -> bool:
    """Return whether `game` is an unstarted daily game whose date is before `get_today()`.

    A game that was created after its date never expires.
    """
    day = game.log.setup.day
    return day is not None and not game.is_started and parse_local_time(game.started_at).date() <= day < get_today()


def count_streak_days(today: date, totals_by_day: TotalsByDay) -> int:
    """Return the number of consecutive days up to `today` that have a total in `totals_by_day`.

    If `today` has no total, counting starts from the previous day.
    """
    last_day = today if totals_by_day.get(today) is not None else today - timedelta(1)
    day_count = 0
    while totals_by_day.get(last_day - timedelta(day_count)) is not None:
        day_count += 1
    return day_count


def compute_longest_streak(totals_by_day: TotalsByDay) -> int:
    streak_end_days = (
        day
        for day, total in totals_by_day.items()
        if total is not None and totals_by_day.get(day + timedelta(1)) is None
    )
    return max((count_streak_days(day, totals_by_day) for day in streak_end_days), default=0)


def has_unseen_daily_game(settings: Settings, today: date) -> bool:
    """Return whether the Today page hasn't been opened on `today`.

    Returns False until `settings.knows_write` is set by the player's first scored row.
    """
    return settings.knows_write and settings.today_seen != today.isoformat()
