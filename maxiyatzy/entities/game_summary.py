"""The fields of a game that the text and CSV listings show. They can be built without replaying the moves."""

from datetime import date, datetime
from typing import NamedTuple

from maxiyatzy.entities.entered_game import EnteredGame
from maxiyatzy.entities.saved_game import SavedGame, parse_local_time
from maxiyatzy.rules.game_log import Player


class SeatSummary(NamedTuple):
    """One player's scores. An entered game has None for `bonus` and `joker_bonus`."""

    player: Player
    rank: int
    total: int  # without the head start
    bonus: int | None
    joker_bonus: int | None
    points_by_row: dict[str, int]


class GameSummary(NamedTuple):
    """A played or entered game, without its moves."""

    started_at: datetime  # local time
    rules: str
    seats: list[SeatSummary]
    is_finished: bool = True
    has_ended_early: bool = False
    is_assisted: bool = False
    day: date | None = None
    is_replay: bool = False
    real_dice: bool = True
    is_entered: bool = False


def summarize_game(game: SavedGame | EnteredGame) -> GameSummary:
    if isinstance(game, EnteredGame):
        seats = [
            SeatSummary(standing.player, standing.rank, total, None, None, {})
            for standing, total in zip(game.standings, game.totals, strict=True)
        ]
        return GameSummary(game.started_at, game.rules, seats, has_ended_early=game.has_ended_early, is_entered=True)
    setup, state = game.log.setup, game.log.state
    seats = [
        SeatSummary(
            player, rank, scorecard.total, scorecard.bonus, scorecard.joker_bonus_total, scorecard.points_by_row
        )
        for player, scorecard, rank in zip(setup.players, state.scorecards, state.ranks, strict=True)
    ]
    return GameSummary(
        parse_local_time(game.started_at),
        setup.rules.id,
        seats,
        state.is_finished,
        state.has_ended_early,
        bool(game.assisted_seats),
        setup.day,
        game.is_replay,
        setup.real_dice,
    )
