"""Compares a finished game with earlier results."""

from dataclasses import dataclass, field

from maxiyatzy.entities.results import SeriesTally
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.game import daily
from maxiyatzy.repository.query_cache import QueryCache
from maxiyatzy.storage.multiplayer_queries import SeriesTallyQuery
from maxiyatzy.storage.queries import DailyTotalsQuery, PreviousBestQuery


@dataclass(frozen=True)
class ResultSummary:
    """Personal bests, daily streak and series tally for a finished game. Empty if the save file is unreadable."""

    previous_bests: dict[int, int | None] = field(default_factory=dict)  # by seat, for record-eligible seats
    new_best_seats: tuple[int, ...] = ()  # seats that beat their previous best
    streak: int = 0  # 0 unless this game extended the streak
    series: SeriesTally | None = None  # set from the second game of a series


def build_result_summary(game: SavedGame, query_cache: QueryCache) -> ResultSummary:
    """Return the summary for `game`. Propagates the exceptions of `query_cache.get_result`."""
    setup = game.log.setup
    state = game.log.state
    human_seats = (seat for seat, player in enumerate(setup.players) if player.person and not game.is_replay)
    previous_bests = {
        seat: query_cache.get_result(PreviousBestQuery(game, seat))
        for seat in human_seats
        if state.is_record_eligible(seat)
    }
    new_best_seats = tuple(
        seat
        for seat, previous_best in previous_bests.items()
        if previous_best is not None and state.scorecards[seat].total > previous_best
    )
    streak_days = 0
    if setup.day and not game.is_replay:
        totals_by_day = query_cache.get_result(DailyTotalsQuery(setup.players[0].person))
        streak_days = (
            daily.count_streak_days(setup.day, totals_by_day) if totals_by_day.get(setup.day) is not None else 0
        )
    series_tally = query_cache.get_result(SeriesTallyQuery(game)) if len(setup.players) > 1 else None
    return ResultSummary(
        previous_bests,
        new_best_seats,
        streak_days,
        series_tally if series_tally and series_tally.game_count > 1 else None,
    )
